// Nimber of a board of up to 30 cells whose first HOLES cells are empty. The pegs are a bit mask, which indexes an array.
// usage: peg_jumps [HEIGHT WIDTH HOLES]
#include <bits/stdc++.h>
using namespace std;

static int width;
static uint32_t across, down;  // The cells where a line of three starts.
static vector<uint8_t> memo;   // The nimber plus one, or zero if it is not known yet.

static int search(uint32_t pegs);
static inline int nimber(uint32_t pegs) { return memo[pegs] ? memo[pegs] - 1 : search(pegs); }

static int search(uint32_t pegs) {
    uint64_t seen = 0;
    auto jumps = [&](int step, uint32_t starts) {
        uint32_t line = 1 | 1u << step | 1u << 2 * step;
        for (uint32_t m = starts & pegs >> step & (pegs ^ pegs >> 2 * step); m; m &= m - 1)
            seen |= 1ull << nimber(pegs ^ line * (m & -m));
    };
    jumps(1, across), jumps(width, down);
    int value = __builtin_ctzll(~seen);
    memo[pegs] = value + 1;
    return value;
}

int main(int argc, char** argv) {
    int height = argc > 3 ? atoi(argv[1]) : 4, holes = argc > 3 ? atoi(argv[3]) : 3;
    width = argc > 3 ? atoi(argv[2]) : 7;
    int cells = height * width;
    for (int i = 0; i < cells; i++) across |= (i % width + 2 < width) << i, down |= (i / width + 2 < height) << i;
    memo.resize(1u << cells);
    printf("{\"nimber\": %d}\n", nimber((1u << cells) - (1u << holes)));
}
