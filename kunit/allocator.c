// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Counts blocks, fails them on request, and can reuse them. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "allocator.h"

#define RECYCLED_BELOW 2048

struct block {
	size_t size;
	struct block *next;
	u8 data[];
};

static struct block *spare[RECYCLED_BELOW];
static unsigned int countdown;
static bool recycling;
static size_t used;

void allocator_fail_nth(unsigned int n)
{
	countdown = n;
}

void allocator_recycle(bool on)
{
	recycling = on;
	for (size_t size = 0; size < RECYCLED_BELOW; size++)
		while (spare[size])
			kvfree(xchg(&spare[size], spare[size]->next));
}

void *acctopo_alloc(size_t count, size_t size)
{
	struct block *block;

	if (countdown && !--countdown)
		return NULL;
	size *= count;
	block = size < RECYCLED_BELOW ? spare[size] : NULL;
	if (block)
		spare[size] = block->next;
	else
		block = kvmalloc(struct_size(block, data, size), GFP_KERNEL);
	if (!block)
		return NULL;
	block->size = size;
	used += size;
	return memset(block->data, 0, size);
}

void acctopo_free(const void *ptr)
{
	struct block *block;

	if (!ptr)
		return;
	block = (void *)ptr - sizeof(*block);
	used -= block->size;
	if (recycling && block->size < RECYCLED_BELOW)
		block->next = xchg(&spare[block->size], block);
	else
		kvfree(block);
}

size_t acctopo_memory_cap(void)
{
	return SIZE_MAX;
}

size_t acctopo_memory_used(void)
{
	return used;
}
