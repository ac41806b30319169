// Nimber of up to 16 numbers from 1 to 255. The sorted numbers, a byte each, are the key of a hash table.
// usage: blackboard [NUMBER...]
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
using Board = unsigned __int128;
static Table<Board> memo;

static Board below(int i) { return (Board(1) << 8 * i) - 1; }
static Board erase(Board b, int i) { return (b & below(i)) | (b >> 8 & ~below(i)); }
static Board insert(Board b, int x) {
    if (!x) return b;
    int i = 0;
    for (Board rest = b; uint8_t(rest) > x; rest >>= 8) i++;
    return (b & below(i)) | Board(x) << 8 * i | (b & ~below(i)) << 8;
}

static int nimber(Board board) {
    if (board < 256) return 0;
    if (int known = memo.get(board); known >= 0) return known;
    int v[16], n = 0;
    for (Board rest = board; rest; rest >>= 8) v[n++] = uint8_t(rest);
    uint64_t seen = 0;
    for (int i = 0; i < n; i++) {
        if (i && v[i] == v[i - 1]) continue;
        for (int j = i + 1; j < n; j++) {
            if (j > i + 1 && v[j] == v[j - 1]) continue;
            Board rest = erase(erase(board, j), i);
            seen |= 1ull << nimber(insert(rest, v[i] - v[j]));
            if ((v[i] + v[j]) % 2 == 0) seen |= 1ull << nimber(insert(rest, (v[i] + v[j]) / 2));
        }
    }
    return memo.put(board, __builtin_ctzll(~seen));
}

int main(int argc, char** argv) {
    Board board = 0;
    for (int i = 1; i < argc; i++) board = insert(board, atoi(argv[i]));
    if (argc == 1)
        for (int x : {2, 5, 9, 14, 20, 27, 31, 35, 40, 44}) board = insert(board, x);
    printf("{\"nimber\": %d}\n", nimber(board));
}
