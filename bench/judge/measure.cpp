// Runs a command, and writes its CPU seconds and peak KiB to standard error.
// A child's peak includes that of the process that forked it, so that process must be small.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

int main(int, char **words) {
    if (fork() == 0) _exit(execv(words[1], words + 1));
    int status;
    rusage used;
    if (wait4(-1, &status, 0, &used) < 0) return 1;
    double seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec + (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
    fprintf(stderr, "%f %ld\n", seconds, used.ru_maxrss);
    return status != 0;
}
