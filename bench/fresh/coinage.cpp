// Who wins after coins that pay every amount from 128 on. The unpaid amounts are a bit mask.
// The search tries small coins first and stops at the first winning move.
// usage: coinage [COIN...]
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
using Amounts = unsigned __int128;
static Table<Amounts> memo;

static Amounts mint(Amounts unpaid, int coin) {
    Amounts paid = ~unpaid;
    for (int step = coin; step < 128; step *= 2) paid |= paid << step;
    return ~paid;
}

static bool wins(Amounts unpaid) {
    if (int known = memo.get(unpaid); known >= 0) return known;
    for (int half : {0, 64})
        for (uint64_t left = (unpaid & ~Amounts(2)) >> half; left; left &= left - 1)
            if (!wins(mint(unpaid, half + __builtin_ctzll(left)))) return memo.put(unpaid, true);
    return memo.put(unpaid, false);
}

int main(int argc, char** argv) {
    Amounts unpaid = ~Amounts(1);
    for (int i = 1; i < argc; i++) unpaid = mint(unpaid, atoi(argv[i]));
    if (argc == 1)
        for (int coin : {24, 26, 29, 31, 35, 38}) unpaid = mint(unpaid, coin);
    printf("{\"outcome\": \"%c\"}\n", wins(unpaid) ? 'N' : 'P');
}
