// Gurdurr: a table of every run of full and two-block layers, by length and mask.
#include <string>

#include "input.h"

static unsigned char table[1 << 21];

static inline int run(int length, int mask) { return table[1 << length | (mask & ((1 << length) - 1))]; }

int main() {
    for (int length = 1; length <= 20; length++)
        for (int mask = 0; mask < 1 << length; mask++) {
            unsigned seen = 0;
            for (int i = 0; i < length; i++) {
                if (mask >> i & 1) {
                    seen |= 1u << run(length, mask ^ 1 << i);
                    seen |= 1u << (run(i, mask) ^ run(length - 1 - i, mask >> (i + 1)));
                } else {
                    int value = 0;
                    if (i > 0) value ^= (mask >> (i - 1) & 1) ^ run(i - 1, mask);
                    if (i + 1 < length) value ^= (mask >> (i + 1) & 1) ^ run(length - 2 - i, mask >> (i + 2));
                    seen |= 1u << value;
                }
            }
            table[1 << length | mask] = __builtin_ctz(~seen);
        }
    std::string output;
    for (int cases = next_int(); cases--;) {
        int n = next_int(), layer[22] = {};
        for (int i = 1; i <= n; i++)
            for (int block = 0; block < 3; block++) layer[i] = layer[i] * 2 + (next_letter() == 'I');
        int sum = 0, length = 0, mask = 0;
        for (int i = 1; i <= n; i++) {
            if (layer[i] == 5 || layer[i] == 2 || layer[i - 1] == 2 || layer[i + 1] == 2) {
                sum ^= run(length, mask) ^ (layer[i] == 7);
                length = mask = 0;
            } else {
                mask |= (layer[i] == 7) << length++;
            }
        }
        output += sum ^ run(length, mask) ? "First\n" : "Second\n";
    }
    fputs(output.c_str(), stdout);
}
