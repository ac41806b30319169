// World of Darkraft: memoised search over the rectangles of the board turned by 45 degrees.
#include <cstring>

#include "input.h"

static int n, m, colour;
static char turned[2][21][21];
static short memo[22][22][22][22];

// The rectangle of u in [u0, u1) and v in [v0, v1).
static int solve(int u0, int u1, int v0, int v1) {
    if (u0 >= u1 || v0 >= v1) return 0;
    short &known = memo[u0][u1][v0][v1];
    if (known >= 0) return known;
    bool seen[256] = {};
    for (int u = u0; u < u1; u++)
        for (int v = v0; v < v1; v++) {
            char letter = turned[colour][u][v];
            if (letter == 'L') seen[solve(u0, u, v0, v1) ^ solve(u + 1, u1, v0, v1)] = true;
            if (letter == 'R') seen[solve(u0, u1, v0, v) ^ solve(u0, u1, v + 1, v1)] = true;
            if (letter == 'X')
                seen[solve(u0, u, v0, v) ^ solve(u0, u, v + 1, v1) ^ solve(u + 1, u1, v0, v) ^
                     solve(u + 1, u1, v + 1, v1)] = true;
        }
    int mex = 0;
    while (seen[mex]) mex++;
    return known = mex;
}

int main() {
    n = next_int(), m = next_int();
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) turned[(i + j) & 1][(i + j) / 2][(i - j + m) / 2] = next_letter();
    int sum = 0, side = (n + m + 1) / 2;
    for (colour = 0; colour < 2; colour++) {
        memset(memo, -1, sizeof memo);
        sum ^= solve(0, side, 0, side);
    }
    puts(sum ? "WIN" : "LOSE");
}
