// Nimber of a strip of up to 16 points. The matches left are a bit mask, which indexes an array.
// usage: matchsticks [POINTS]
#include <bits/stdc++.h>
using namespace std;

static vector<uint32_t> at;
static vector<uint8_t> memo;  // The nimber plus one, or zero if it is not known yet.

static int search(uint32_t matches);
static inline int nimber(uint32_t matches) { return memo[matches] ? memo[matches] - 1 : search(matches); }

static int search(uint32_t matches) {
    uint64_t seen = 0;
    for (uint32_t all : at) {
        uint32_t meeting = matches & all;
        for (uint32_t a = meeting; a; a &= a - 1)
            for (uint32_t b = a & (a - 1); b; b &= b - 1) seen |= 1ull << nimber(matches ^ (a & -a) ^ (b & -b));
        if (__builtin_popcount(meeting) >= 3) seen |= 1ull << nimber(matches ^ meeting);
    }
    int value = __builtin_ctzll(~seen);
    memo[matches] = value + 1;
    return value;
}

int main(int argc, char** argv) {
    int points = argc > 1 ? atoi(argv[1]) : 13, edges = 0;
    at.resize(points);
    for (int v = 0; v < points; v++)
        for (int u : {v - 1, v - 2})
            if (u >= 0) at[u] |= 1u << edges, at[v] |= 1u << edges, edges++;
    memo.resize(1u << edges);
    printf("{\"nimber\": %d}\n", nimber((1u << edges) - 1));
}
