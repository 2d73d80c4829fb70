/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Events in words. */
#ifndef ACCTOPO_WATCH_DESCRIBE_H
#define ACCTOPO_WATCH_DESCRIBE_H

#include "common/names.h"

/* The word for the state or health in a node, port or link event. */
const char *describe_state(const struct acctopo_event *event, unsigned int state);

/* These return strings to g_free(). */

/* A node, port or link event, given the names of its id.a and id.b with their ports. */
char *describe_event(const struct acctopo_event *event, const char *a, const char *b);

/* What the struct acctopo_component_event of one generation amount to. */
char *describe_effect(const GArray *changes);

#endif
