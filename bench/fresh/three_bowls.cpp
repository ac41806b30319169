// Counts the losing positions, by working back from the ends with a count of moves left for each position.
// usage: three_bowls [CAPACITY]
#include <bits/stdc++.h>
using namespace std;

int main(int argc, char** argv) {
    int cap = argc > 1 ? atoi(argv[1]) : 270, n = cap + 1, stride[3] = {n * n, n, 1};
    vector<uint8_t> left(n * n * n);  // Zero once the position is settled.
    vector<uint32_t> settled;         // Ten bits for each bowl, above a bit that is set for a loss.
    settled.reserve(left.size());
    auto options = [&](int x, int next) { return (x >= 2) + (x >= 7) + (x % 2 == 0 && next < x && next + x / 2 <= cap); };
    for (int a = 0, at = 0; a < n; a++)
        for (int b = 0; b < n; b++)
            for (int c = 0; c < n; c++, at++)
                if ((a * b + c) % 11 == 0 || !(left[at] = options(a, b) + options(b, c) + options(c, a)))
                    settled.push_back(a << 21 | b << 11 | c << 1 | 1);
    const int unit[3] = {1 << 21, 1 << 11, 1 << 1};
    int zeros = 0;
    for (size_t head = 0; head < settled.size(); head++) {
        int code = settled[head], lost = code & 1, v[3] = {code >> 21, code >> 11 & 1023, code >> 1 & 1023};
        int at = v[0] * stride[0] + v[1] * n + v[2];
        zeros += lost;
        auto reach = [&](int offset, int change) {
            uint8_t& moves = left[at + offset];
            if (moves && !(moves = lost ? 0 : moves - 1)) settled.push_back((code ^ 1) + change);
        };
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            int j = (i + 1) % 3, x = v[i];
            for (int eaten : {2, 7})
                if (x + eaten <= cap) reach(eaten * stride[i], eaten * unit[i]);
            if (2 * x <= cap && x <= v[j] && v[j] < 3 * x) reach(x * (stride[i] - stride[j]), x * (unit[i] - unit[j]));
        }
    }
    printf("{\"count\": %zu, \"zeros\": %d}\n", left.size(), zeros);
}
