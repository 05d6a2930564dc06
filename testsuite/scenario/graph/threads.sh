# Which threads run a graph's nodes.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export DAVIT_FORCE=1 DAVIT_THREADS=3
davit_cc -O2 -pthread "$INPUTS/threads.c" -o app

check "independent nodes run at once, on no more than the pool" ./app side_by_side
check "... and their loops are offered to it" reports thirds cpu threads==3
check "a thread with no node helps another" ./app helping
check "a function that may do anything runs alone, on the caller's thread" ./app host_function
check "workers round as the caller does" ./app rounding
check "a node may run another graph" ./app nested
if [ "${INSTRUMENTED:-}" = address ]; then
  unsupported "a child of fork" "it may inherit a lock that ASan took for a starting thread"
else
  check "a graph runs in a child of fork" ./app after_fork
fi
check "a small one starts a few of 256 threads" \
  env -u DAVIT_FORCE DAVIT_THREADS=256 ./app small
