// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Draws and wipes the progress line. */
#include <signal.h>
#include <unistd.h>

#include "output.h"
#include "progress.h"

#define WIPE "\r\033[K"
#define REDRAW_US (G_USEC_PER_SEC / 10)

static gint64 next_draw;
static bool shown;
static char stage[32];

static void __attribute__((__constructor__)) progress_start(void)
{
	next_draw = isatty(STDERR_FILENO) ? g_get_monotonic_time() + G_USEC_PER_SEC : 0;
}

static void wipe_and_die(int signo)
{
	(void)!write(STDERR_FILENO, WIPE, sizeof(WIPE) - 1);
	raise(signo);
}

static void wipe_on_interrupt(void)
{
	struct sigaction action;

	if (sigaction(SIGINT, NULL, &action) || action.sa_handler != SIG_DFL)
		return;
	action.sa_handler = wipe_and_die;
	action.sa_flags = SA_RESETHAND;
	sigaction(SIGINT, &action, NULL);
}

void progress(const char *fmt, ...)
{
	g_autofree char *safe = NULL;
	char text[80];
	va_list args;
	int length;

	if (!next_draw || g_get_monotonic_time() < next_draw)
		return;
	next_draw = g_get_monotonic_time() + REDRAW_US;
	wipe_on_interrupt();

	va_start(args, fmt);
	length = g_snprintf(text, sizeof(text), "%s%s", stage, *stage ? ": " : "");
	vsnprintf(text + length, sizeof(text) - length, fmt, args);
	va_end(args);
	safe = text_safe(text);
	fflush(stdout);
	fprintf(stderr, WIPE "%s", safe);
	shown = true;
}

void progress_stage(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(stage, sizeof(stage), fmt, args);
	va_end(args);
	progress("starting");
}

void progress_clear(void)
{
	if (shown)
		fputs(WIPE, stderr);
	shown = false;
}

bool progress_percent(unsigned int percent, void *label)
{
	progress("%s: %u%%", (const char *)label, percent);
	return true;
}
