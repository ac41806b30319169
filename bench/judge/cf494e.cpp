// Sharti: a sweep down the rows, with a cover count and one word of parities in each tree node.
#include <algorithm>

#include "input.h"

struct Event {
    int row, left, right, change;
};

static Event events[100000];
static int columns[100000], covers[1 << 18], word[1 << 18];

// The node spans columns[low] + 1 to columns[high].
static void update(int node, int low, int high, const Event &event) {
    if (event.left <= low && high <= event.right) {
        covers[node] += event.change;
    } else {
        int middle = (low + high) / 2;
        if (event.left < middle) update(2 * node, low, middle, event);
        if (event.right > middle) update(2 * node + 1, middle, high, event);
    }
    if (covers[node]) word[node] = columns[low] ^ columns[high];
    else word[node] = high - low == 1 ? 0 : word[2 * node] ^ word[2 * node + 1];
}

int main() {
    next_int();
    int m = next_int(), k = next_int();
    for (int i = 0; i < m; i++) {
        int a = next_int(), b = next_int(), c = next_int(), d = next_int();
        events[2 * i] = {a - 1, b - 1, d, 1};
        events[2 * i + 1] = {c, b - 1, d, -1};
        columns[2 * i] = b - 1, columns[2 * i + 1] = d;
    }
    std::sort(columns, columns + 2 * m);
    int size = std::unique(columns, columns + 2 * m) - columns;
    for (int i = 0; i < 2 * m; i += 2) {
        events[i].left = events[i + 1].left = std::lower_bound(columns, columns + size, events[i].left) - columns;
        events[i].right = events[i + 1].right = std::lower_bound(columns, columns + size, events[i].right) - columns;
    }
    std::sort(events, events + 2 * m, [](const Event &a, const Event &b) { return a.row < b.row; });
    int parities = 0, last = 0;
    for (int i = 0; i < 2 * m; i++) {
        parities ^= (events[i].row ^ last) & word[1];
        last = events[i].row;
        update(1, 0, size - 1, events[i]);
    }
    puts(parities & (~0u >> __builtin_clz(k)) ? "Hamed" : "Malek");
}
