// Sums up the nimbers of the rows 0 to N. The splits of each total are scanned once, and serve both kinds of move.
// usage: skittles [N]
#include <bits/stdc++.h>
using namespace std;

int main(int argc, char** argv) {
    int last = argc > 1 ? atoi(argv[1]) : 48000, bound = 2;  // A power of two above every value so far.
    vector<uint16_t> g(last + 1);
    vector<uint8_t> two(1 << 16), three(1 << 16);  // The values of two non-empty rows, after taking two or three.
    const uint16_t* values = g.data();
    if (last >= 1) g[1] = 1;
    for (int n = 3; n <= last; n++) {
        two.swap(three);
        uint8_t* mark = two.data();
        memset(mark, 0, bound);
        int rest = n - 2, value = 0;
#pragma GCC unroll 8
        for (int left = 1; left <= rest / 2; left++) mark[values[left] ^ values[rest - left]] = 1;
        while (two[value] || three[value] || value == g[rest]) value++;
        g[n] = value;
        if (value >= bound) bound *= 2;
    }
    printf("{\"count\": %zu, \"zeros\": %td, \"max\": %d, \"sum\": %lld}\n", g.size(), count(g.begin(), g.end(), 0),
           int(*max_element(g.begin(), g.end())), accumulate(g.begin(), g.end(), 0LL));
}
