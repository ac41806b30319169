// Sums up the nimbers of the heaps 0 to N, below a million, by marking the value after each move.
// usage: two_cubes [N]
#include <bits/stdc++.h>
using namespace std;

int main(int argc, char** argv) {
    int last = argc > 1 ? atoi(argv[1]) : 330000;
    set<int> sums;
    for (int a = 1; a < 100; a++)
        for (int b = 0; b <= a; b++)
            if (int sum = a * a * a + b * b * b; sum <= last) sums.insert(sum);
    vector<int> amounts(sums.begin(), sums.end());
    vector<uint16_t> g(last + 1);
    vector<uint8_t> seen(amounts.size() + 2);
    uint8_t* mark = seen.data();
    const int* take = amounts.data();
    size_t usable = 0;
    for (int n = 0, top = 0; n <= last; n++) {
        if (usable < amounts.size() && take[usable] == n) usable++;
        memset(mark, 0, top + 2);
        const uint16_t* here = &g[n];
#pragma GCC unroll 8
        for (size_t i = 0; i < usable; i++) mark[*(here - take[i])] = 1;
        g[n] = (uint8_t*)memchr(mark, 0, top + 2) - mark;
        top = max<int>(top, g[n]);
    }
    printf("{\"count\": %zu, \"zeros\": %td, \"max\": %d, \"sum\": %lld}\n", g.size(), count(g.begin(), g.end(), 0),
           int(*max_element(g.begin(), g.end())), accumulate(g.begin(), g.end(), 0LL));
}
