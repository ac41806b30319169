// Nimber of a word of up to 29 letters a and b. A bit for each letter, under a leading 1, indexes an array.
// usage: rewriting [WORD]
#include <bits/stdc++.h>
using namespace std;

static vector<uint8_t> memo;  // The nimber plus one, or zero if it is not known yet.

static int search(uint32_t word);
static inline int nimber(uint32_t word) { return memo[word] ? memo[word] - 1 : search(word); }

static int search(uint32_t word) {
    uint32_t letters = (1u << __lg(word)) - 1, b = word & letters, a = ~word & letters;
    uint64_t seen = 0;
    for (uint32_t m = b >> 1 & a; m; m &= m - 1) seen |= 1ull << nimber(word ^ 3 * (m & -m));
    for (uint32_t m = a >> 1 & a; m; m &= m - 1) {
        uint32_t bit = m & -m;
        seen |= 1ull << nimber((word >> 1 & -bit) | bit | (word & (bit - 1)));
    }
    for (uint32_t m = b >> 2 & b >> 1 & b; m; m &= m - 1) {
        uint32_t bit = m & -m;
        seen |= 1ull << nimber((word >> 2 & -(2 * bit)) | (word & (bit - 1)));
    }
    int value = __builtin_ctzll(~seen);
    memo[word] = value + 1;
    return value;
}

int main(int argc, char** argv) {
    string text = argc > 1 ? argv[1] : "bbababbaabbbabaabbababaa";
    uint32_t word = 1;
    for (char letter : text) word = word << 1 | (letter == 'b');
    memo.resize(2u << text.size());
    printf("{\"nimber\": %d}\n", nimber(word));
}
