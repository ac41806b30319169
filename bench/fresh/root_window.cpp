// Sums up the nimbers of the heaps 0 to N, by marking the values in each heap's window.
// usage: root_window [N]
#include <bits/stdc++.h>
using namespace std;

int main(int argc, char** argv) {
    int last = argc > 1 ? atoi(argv[1]) : 800000;
    vector<uint16_t> g(last + 1);
    vector<uint8_t> seen(3 * int(sqrt(last)) + 2);
    uint8_t* mark = seen.data();
    const uint16_t* values = g.data();
    for (int n = 1; n <= last; n++) {
        int least = __builtin_popcount(n), most = min(n, 3 * int(sqrt(n)));
        memset(mark, 0, most + 2);
#pragma GCC unroll 8
        for (int to = n - most; to <= n - least; to++) mark[values[to]] = 1;
        g[n] = (uint8_t*)memchr(mark, 0, most + 2) - mark;
    }
    printf("{\"count\": %zu, \"zeros\": %td, \"max\": %d, \"sum\": %lld}\n", g.size(), count(g.begin(), g.end(), 0),
           int(*max_element(g.begin(), g.end())), accumulate(g.begin(), g.end(), 0LL));
}
