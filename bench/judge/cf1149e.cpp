// Election Promises: levels by mex in topological order, then one move on the highest spoilt level.
#include <charconv>

#include "input.h"

const int MAX = 200001;
static int tax[MAX], first[MAX], next_[MAX], head[MAX], entries[MAX], order[MAX], level[MAX], seen_by[MAX], sum[MAX];
static char output[11 * MAX];

int main() {
    int n = next_int(), m = next_int(), ordered = 0, top = -1;
    for (int city = 1; city <= n; city++) tax[city] = next_int();
    for (int road = 1; road <= m; road++) {
        int from = next_int();
        entries[head[road] = next_int()]++;
        next_[road] = first[from], first[from] = road;
    }
    for (int city = 1; city <= n; city++)
        if (!entries[city]) order[ordered++] = city;
    for (int i = 0; i < ordered; i++)
        for (int road = first[order[i]]; road; road = next_[road])
            if (!--entries[head[road]]) order[ordered++] = head[road];
    while (ordered--) {
        int city = order[ordered];
        for (int road = first[city]; road; road = next_[road]) seen_by[level[head[road]]] = city;
        while (seen_by[level[city]] == city) level[city]++;
        sum[level[city]] ^= tax[city];
    }
    for (int l = 0; l < n; l++)
        if (sum[l]) top = l;
    if (top < 0) return puts("LOSE"), 0;
    int city = 1;
    while (level[city] != top || (tax[city] ^ sum[top]) > tax[city]) city++;
    tax[city] ^= sum[top];
    for (int road = first[city]; road; road = next_[road]) {
        tax[head[road]] ^= sum[level[head[road]]];
        sum[level[head[road]]] = 0;
    }
    char *out = output;
    for (int c = 1; c <= n; c++) {
        out = std::to_chars(out, out + 11, tax[c]).ptr;
        *out++ = c < n ? ' ' : '\n';
    }
    puts("WIN");
    fwrite(output, 1, out - output, stdout);
}
