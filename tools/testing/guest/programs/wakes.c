// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Usage: wakes FILE COMMAND
 * Checks that poll() on a sysfs file sleeps until a shell command runs, and then wakes.
 */
#include <poll.h>
#include <sys/wait.h>

#include "../support/guest.h"

int main(int argc, char **argv)
{
	struct pollfd file = { .events = POLLPRI };
	char before[32] = "", after[32] = "";
	int status;

	check_equal(argc, 3);
	file.fd = open(argv[1], O_RDONLY);
	check(read(file.fd, before, sizeof(before) - 1) > 0);
	check_equal(poll(&file, 1, 200), 0);
	if (!fork()) {
		usleep(100000);
		execl("/bin/sh", "sh", "-c", argv[2], NULL);
		exit(127);
	}
	check(poll(&file, 1, 120000) == 1 && file.revents & POLLPRI);
	check(pread(file.fd, after, sizeof(after) - 1, 0) > 0);
	check(atoll(after) > atoll(before));
	check(wait(&status) > 0 && !status);
	return 0;
}
