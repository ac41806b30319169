// Nimber for the numbers 1 to N, below 64. The picked numbers are a bit mask, and so are those still allowed.
// usage: no_progression [N]
#include <bits/stdc++.h>
using namespace std;

// Open addressing on non-zero keys, kept at most half full.
template <class Key> struct Table {
    struct __attribute__((packed)) Entry { Key key; uint8_t value; };
    vector<Entry> slots = vector<Entry>(1 << 12);
    int shift = 52;
    size_t size = 0;
    Entry& find(Key key) {
        uint64_t h = key;
        if constexpr (sizeof(Key) > 8) h += uint64_t(key >> 64) * 0xD6E8FEB86659FD93;
        size_t i = (h ^ h >> 29) * 0x9E3779B97F4A7C15 >> shift;
        while (slots[i].key && slots[i].key != key) i = (i + 1) & (slots.size() - 1);
        return slots[i];
    }
    int get(Key key) {
        Entry& e = find(key);
        return e.key ? e.value : -1;
    }
    int put(Key key, int value) {
        if (2 * ++size > slots.size()) {
            vector<Entry> old(2 * slots.size());
            old.swap(slots), shift--;
            for (Entry& e : old)
                if (e.key) find(e.key) = e;
        }
        find(key) = {key, uint8_t(value)};
        return value;
    }
};
static Table<uint64_t> memo;
static uint64_t spoiled[64][64];  // The numbers that are evenly spaced with a given pair.

// Bit 0 of `picked` is always set, so that no key is zero.
static int search(uint64_t picked, uint64_t open) {
    uint64_t seen = 0;
    for (uint64_t left = open; left; left &= left - 1) {
        int x = __builtin_ctzll(left);
        uint64_t after = picked | 1ull << x;
        int value = memo.get(after);
        if (value < 0) {
            uint64_t still = open & ~after;
            for (uint64_t ys = picked - 1; ys; ys &= ys - 1) still &= ~spoiled[x][__builtin_ctzll(ys)];
            value = search(after, still);
        }
        seen |= 1ull << value;
    }
    return memo.put(picked, __builtin_ctzll(~seen));
}

int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 32;
    for (int x = 1; x <= n; x++)
        for (int y = 1; y <= n; y++)
            for (int z : {2 * x - y, 2 * y - x, (x + y) % 2 ? 0 : (x + y) / 2})
                if (1 <= z && z <= n) spoiled[x][y] |= 1ull << z;
    printf("{\"nimber\": %d}\n", search(1, (2ull << n) - 2));
}
