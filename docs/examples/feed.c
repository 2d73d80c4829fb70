// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A driver in userspace, with nothing but acctopo.h. It takes lines such as "0 1 up" and
 * "0 1 down" where a real one would listen to its hardware, and feeds them to a fabric.
 *
 *   cc -I ../../uapi -o feed feed.c && echo 0 1 up | sudo ./feed
 */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>

#include <acctopo.h>

#define FABRIC "default"

/* Returns the first generation that shows it. */
static uint64_t push_link(int fd, uint32_t a, uint32_t b, enum acctopo_link_state state)
{
	struct acctopo_update updates[3];
	struct acctopo_batch_args batch = {
		.size = sizeof(batch),
		.fabric = FABRIC,
		.failed_update = ACCTOPO_NO_UPDATE,
		.updates = { (uintptr_t)updates, 3, sizeof(updates[0]) },
	};

	/* What a record leaves unused of the union must be zero too. */
	memset(updates, 0, sizeof(updates));

	/* With no member set, these make the nodes and leave existing ones as they are. */
	updates[0].op = ACCTOPO_OP_NODE_SET;
	updates[0].node.id = a;
	updates[1].op = ACCTOPO_OP_NODE_SET;
	updates[1].node.id = b;

	updates[2].op = ACCTOPO_OP_LINK_SET;
	updates[2].set = ACCTOPO_SET_STATE;
	updates[2].link.id = (struct acctopo_link_id){ a, ACCTOPO_NO_PORT, b, ACCTOPO_NO_PORT, 0 };
	updates[2].link.state = state;

	if (ioctl(fd, ACCTOPO_BATCH, &batch))
		err(1, "update %u refused: %s", batch.failed_update, batch.reason);
	return batch.generation;
}

int main(void)
{
	struct acctopo_wait_args wait = {
		.size = sizeof(wait),
		.fabric = FABRIC,
		.timeout_ms = ACCTOPO_WAIT_FOREVER,
	};
	int fd = open("/dev/acctopo", O_RDWR);
	char line[64], word[8];
	uint32_t a, b;

	if (fd < 0)
		err(1, "/dev/acctopo");
	while (fgets(line, sizeof(line), stdin)) {
		if (sscanf(line, "%u %u %7s", &a, &b, word) != 3 ||
		    (strcmp(word, "up") && strcmp(word, "down")))
			errx(1, "a line is 'A B up' or 'A B down'");
		wait.generation = push_link(
			fd, a, b, strcmp(word, "up") ? ACCTOPO_LINK_DOWN : ACCTOPO_LINK_UP);
	}

	/* Only a driver that wants to read its own changes needs to wait. */
	if (ioctl(fd, ACCTOPO_WAIT, &wait))
		err(1, "wait");
	return 0;
}
