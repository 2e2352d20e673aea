/* Preloaded into a process, this sets its wall clock ahead by the seconds in the file that
   CLOCK_SHIFT_FILE names. The file is read each time, so a test can move the clock of a server. */

#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock, struct timespec *time) {
    int failed = syscall(SYS_clock_gettime, clock, time);
    if (failed || clock != CLOCK_REALTIME) {
        return failed;
    }
    char seconds[32] = {0};
    int file = open(getenv("CLOCK_SHIFT_FILE"), O_RDONLY);
    if (file >= 0) {
        if (read(file, seconds, sizeof seconds - 1) > 0) {
            time->tv_sec += atol(seconds);
        }
        close(file);
    }
    return 0;
}
