/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The tiers of a layered fabric, however irregular it is. */
#ifndef ACCTOPO_PLAN_ROUTE_TIERS_H
#define ACCTOPO_PLAN_ROUTE_TIERS_H

#include "network.h"

/*
 * For each router its distance from the leaves, or NET_NONE; to g_free(). NULL unless most
 * endpoints are on leaves and most links join two tiers.
 */
uint32_t *tiers_find(const struct network *network);

#endif
