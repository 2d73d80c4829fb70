/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A line on the terminal while long work goes on. */
#ifndef ACCTOPO_PROGRESS_H
#define ACCTOPO_PROGRESS_H

#include "lib/internal.h"

/*
 * Cheap enough to call every few microseconds of work. It shows nothing in a
 * program's first second, or unless standard error is a terminal. Ctrl-C wipes the
 * line and ends the program, unless the command handles SIGINT itself.
 */
__printf(1, 2) void progress(const char *fmt, ...);

/* Name the step of a longer job, which the line then starts with. */
__printf(1, 2) void progress_stage(const char *fmt, ...);

/* The calls of output.h do this first. */
void progress_clear(void);

/* An acctopo_progress_fn whose data is a label. */
bool progress_percent(unsigned int percent, void *label);

#endif
