// Who wins on a board of up to 128 squares. The safe squares are a bit mask; the search stops at the first winning move.
// usage: queens [HEIGHT WIDTH [REACH]]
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
using Squares = unsigned __int128;
static Table<Squares> memo;
static Squares spared[128];

static bool wins(Squares safe) {
    if (!safe) return false;
    if (int known = memo.get(safe); known >= 0) return known;
    for (int half : {0, 64})
        for (uint64_t left = safe >> half; left; left &= left - 1)
            if (!wins(safe & spared[half + __builtin_ctzll(left)])) return memo.put(safe, true);
    return memo.put(safe, false);
}

int main(int argc, char** argv) {
    int height = argc > 2 ? atoi(argv[1]) : 10, width = argc > 2 ? atoi(argv[2]) : 10;
    int reach = argc > 3 ? atoi(argv[3]) : 6;
    Squares board = 0;
    for (int p = 0; p < height * width; p++) {
        board |= Squares(1) << p;
        for (int q = 0; q < height * width; q++) {
            int dr = abs(p / width - q / width), dc = abs(p % width - q % width);
            if (max(dr, dc) > reach || (dr && dc && dr != dc)) spared[p] |= Squares(1) << q;
        }
    }
    printf("{\"outcome\": \"%c\"}\n", wins(board) ? 'N' : 'P');
}
