// Nimber of a left comb of up to 16 nodes. The key is the tree in preorder from bit 0: 1 for a node, 0 for no tree.
// usage: tree_rotations [NODES]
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
static Table<uint32_t> memo;

static int nimber(uint32_t tree) {
    if (!tree) return 0;
    if (int known = memo.get(tree); known >= 0) return known;
    uint8_t end[36];  // Where the subtree that starts at each bit ends.
    for (int i = 2 * __builtin_popcount(tree); i >= 0; i--) end[i] = uint64_t(tree) >> i & 1 ? end[end[i + 1]] : i + 1;
    uint64_t seen = 0;
    for (uint32_t nodes = tree; nodes; nodes &= nodes - 1) {
        int i = __builtin_ctz(nodes);
        uint32_t before = (1u << i) - 1;
        if ((tree >> i & 7) == 1) seen |= 1ull << nimber((tree & before) | (tree >> 2 & ~before));
        if (tree >> i & 2) {  // 1 1 A B C becomes 1 A 1 B C.
            int e = end[i + 2];
            uint32_t span = (1ull << e) - (2ull << i);
            seen |= 1ull << nimber((tree & ~span) | (tree >> 1 & span) | 1u << (e - 1));
        }
    }
    return memo.put(tree, __builtin_ctzll(~seen));
}

int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 13;
    printf("{\"nimber\": %d}\n", nimber((1u << n) - 1));
}
