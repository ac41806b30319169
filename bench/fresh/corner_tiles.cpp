// Nimber of a board with (HEIGHT * (WIDTH + 1)) at most 64. Each area is a bit mask, moved to the corner and solved once.
// usage: corner_tiles [HEIGHT WIDTH]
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
static int stride;
static uint64_t first_column;

static int nimber(uint64_t area);

static int sum_of_areas(uint64_t cells) {
    int total = 0;
    while (cells) {
        uint64_t area = cells & -cells, before;
        do {
            before = area;
            area |= cells & (area << 1 | area >> 1 | area << stride | area >> stride);
        } while (area != before);
        cells ^= area;
        if (__builtin_popcountll(area) < 3) continue;
        while (!(area & ((1ull << stride) - 1))) area >>= stride;
        while (!(area & first_column)) area >>= 1;
        total ^= nimber(area);
    }
    return total;
}

static int nimber(uint64_t area) {
    if (int known = memo.get(area); known >= 0) return known;
    uint64_t seen = 0, square = 3 | 3ull << stride;
    const int offsets[4] = {0, 1, stride, stride + 1};
    for (int missing : offsets) {
        uint64_t fits = ~0ull, tile = square ^ 1ull << missing;
        for (int offset : offsets)
            if (offset != missing) fits &= area >> offset;
        for (; fits; fits &= fits - 1) seen |= 1ull << sum_of_areas(area ^ tile * (fits & -fits));
    }
    return memo.put(area, __builtin_ctzll(~seen));
}

int main(int argc, char** argv) {
    int height = argc > 2 ? atoi(argv[1]) : 3, width = argc > 2 ? atoi(argv[2]) : 12;
    stride = width + 1;
    for (int r = 0; r < height; r++) first_column |= 1ull << r * stride;
    printf("{\"nimber\": %d}\n", nimber(first_column * ((1ull << width) - 1)));
}
