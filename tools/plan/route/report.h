/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* All that route audit has found, and its two forms. */
#ifndef ACCTOPO_PLAN_ROUTE_REPORT_H
#define ACCTOPO_PLAN_ROUTE_REPORT_H

#include "audit.h"
#include "subject.h"

struct route_report {
	const struct subject *subject;
	/* How many rows a list has at most. */
	uint32_t top;
	struct audit audit;
	/* The uint32_t channels with most routes. */
	GArray *busiest;
	/* Each struct loop_step, or NULL. */
	GArray *loop;

	/* The rest is NULL without traffic, and @reroutes also with a loop. */
	double *loads;
	double lost;
	GArray *hottest;
	struct herd *herds;
	GArray *reroutes;
};

void route_report_text(const struct route_report *report);
void route_report_json(const struct route_report *report);

#endif
