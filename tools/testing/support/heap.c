// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The linker's wrappers of calloc() and free(). */
#include <malloc.h>

#include "heap.h"

void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void __real_free(void *memory);
void __wrap_free(void *memory);

struct heap heap;

void *__wrap_calloc(size_t count, size_t size)
{
	void *memory = ++heap.calls == heap.failing_call ? NULL : __real_calloc(count, size);

	heap.bytes += malloc_usable_size(memory);
	if (heap.bytes > heap.peak)
		heap.peak = heap.bytes;
	return memory;
}

void __wrap_free(void *memory)
{
	heap.bytes -= malloc_usable_size(memory);
	__real_free(memory);
}
