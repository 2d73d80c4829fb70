/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Put before every file of the fuzzers' build. A few bytes such as n[1-999999] ask for
 * a million nodes; with low limits that is quick, and the refusals get fuzzed too.
 */
#include <acctopo.h>

#undef ACCTOPO_MAX_NODES
#undef ACCTOPO_MAX_LINKS
#undef ACCTOPO_MAX_PORTS
#define ACCTOPO_MAX_NODES 48U
#define ACCTOPO_MAX_LINKS 128U
#define ACCTOPO_MAX_PORTS 128U
