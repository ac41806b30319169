// Tricolore: for each nimber, a bit set of the heaps that can move to it.
#include <bitset>

#include "input.h"

const int HEAPS = 200000;
static std::bitset<HEAPS> steps, reaches[100];
static int factors[HEAPS], nimber[HEAPS];

int main() {
    int n = next_int(), banned = next_int();
    for (int p = 2; p < HEAPS; p++)
        if (!factors[p])
            for (long long power = p; power < HEAPS; power *= p)
                for (int k = power; k < HEAPS; k += power) factors[k]++;
    for (int k = 2; k < HEAPS; k++) steps[k] = factors[k] <= 2 && k != banned;
    for (int heap = 0; heap < HEAPS; heap++) {
        while (reaches[nimber[heap]][heap]) nimber[heap]++;
        reaches[nimber[heap]] |= steps << heap;
    }
    int sum = 0;
    while (n--) {
        int blue = next_int(), white = next_int(), red = next_int();
        sum ^= nimber[white - blue - 1] ^ nimber[red - white - 1];
    }
    puts(sum ? "Alice\nBob" : "Bob\nAlice");
}
