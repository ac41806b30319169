// Nimber from town 0 of up to 58 towns. The key is the town and a bit mask of the towns visited.
// usage: one_way_roads [TOWNS]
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
static uint64_t roads[58];

static int nimber(int town, uint64_t visited) {
    uint64_t open = roads[town] & ~visited, key = visited << 6 | town;
    if (!open) return 0;
    if (int known = memo.get(key); known >= 0) return known;
    unsigned seen = 0;
    for (; open; open &= open - 1) seen |= 1u << nimber(__builtin_ctzll(open), visited | (open & -open));
    return memo.put(key, __builtin_ctz(~seen));
}

int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 31;
    for (int v = 0; v < n; v++)
        for (int u : {v + 1, 3 * v + 2, v * v + 7}) roads[v] |= 1ull << u % n;
    printf("{\"nimber\": %d}\n", nimber(0, 1));
}
