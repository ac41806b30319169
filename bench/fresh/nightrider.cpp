// Sums up the nimbers for 0..N by 0..N. It solves one half of the table, and keeps each line's values side by side.
// usage: nightrider [N]
#include <bits/stdc++.h>
using namespace std;

int main(int argc, char** argv) {
    int n = (argc > 1 ? atoi(argv[1]) : 1000) + 1;
    vector<uint16_t> g(n * n);
    vector<vector<uint16_t>> lines(3 * n);  // The values so far on each line of (1, 2) leaps, by 2x - y.
    vector<vector<uint16_t>> diagonals(n);  // And on each diagonal, by x - y.
    vector<uint8_t> seen(4 * n);
    for (int x = 0; x < n; x++)
        for (int y = 0; y <= x; y++) {
            uint8_t* mark = seen.data();
            auto scan = [&](const uint16_t* values, int count) {
#pragma GCC unroll 8
                for (int i = 0; i < count; i++) mark[values[i]] = 1;
            };
            auto &steep = lines[2 * x - y + n], &shallow = lines[2 * y - x + n];
            memset(mark, 0, seen.size());
            scan(&g[x * n], y), scan(&g[y * n], x), scan(diagonals[x - y].data(), y);
            scan(steep.data(), min(x, y / 2)), scan(shallow.data(), min(y, x / 2));
            int value = (uint8_t*)memchr(mark, 0, seen.size()) - mark;
            g[x * n + y] = g[y * n + x] = value;
            diagonals[x - y].push_back(value), steep.push_back(value);
            if (x != y) shallow.push_back(value);
        }
    printf("{\"count\": %zu, \"zeros\": %td, \"max\": %d, \"sum\": %lld}\n", g.size(), count(g.begin(), g.end(), 0),
           int(*max_element(g.begin(), g.end())), accumulate(g.begin(), g.end(), 0LL));
}
