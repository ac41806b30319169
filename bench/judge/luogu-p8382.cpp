// Gra: staircase Nim on the runs of pawns, keeping only the occupied steps.
#include "input.h"

static int pawn[1000001], step[1000001], count_[1000001];

int main() {
    int m = next_int(), n = next_int();
    for (int i = 0; i < n; i++) pawn[i] = next_int();
    int wins = 0;
    if (pawn[n - 1] == m - 1) {
        while (wins < n && pawn[n - 1 - wins] == m - 1 - wins) wins++;
        return printf("%d\n", wins), 0;
    }
    int runs = 0, sum = 0;
    step[0] = -2;
    for (int i = n - 1; i >= 0; i--) {
        int free_squares = m - 2 - pawn[i] - (n - 1 - i);
        if (free_squares != step[runs]) step[++runs] = free_squares;
        count_[runs]++;
    }
    for (int r = 1; r <= runs; r++)
        if (step[r] & 1) sum ^= count_[r];
    for (int r = 1; r <= runs; r++) {
        if (step[r] & 1) {
            wins += (count_[r] ^ sum) < count_[r];
        } else if (step[r] > 0) {
            int below = step[r - 1] == step[r] - 1 ? count_[r - 1] : 0;
            int moved = (below ^ sum) - below;
            wins += moved > 0 && moved <= count_[r];
        }
    }
    printf("%d\n", wins);
}
