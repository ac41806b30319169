// Buffered input, as contestants paste it in.
#include <cstdio>

static char buffer[1 << 16], *at = buffer, *end_ = buffer;

static inline int next_byte() {
    if (at == end_) {
        end_ = (at = buffer) + fread(buffer, 1, sizeof buffer, stdin);
        if (at == end_) return EOF;
    }
    return *at++;
}

// The next byte that is not whitespace.
static inline int next_letter() {
    int c = next_byte();
    while (c != EOF && c <= ' ') c = next_byte();
    return c;
}

static inline int next_int() {
    int c = next_letter(), value = 0;
    bool negative = c == '-';
    if (negative) c = next_byte();
    for (; c >= '0'; c = next_byte()) value = value * 10 + (c - '0');
    return negative ? -value : value;
}
