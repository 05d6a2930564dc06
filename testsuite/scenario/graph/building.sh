# Ordering edges, names, misuse, large graphs, and a lack of memory.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export DAVIT_FORCE=1 DAVIT_THREADS=3
davit_cc -O2 "$INPUTS/building.c" -o davit-app
# shellcheck disable=SC2086
plain_cc -O2 "$INPUTS/building.c" $DAVIT_LIBS -o plain-app

# A search that recursed would overflow this.
ulimit -s 1024
for name in ordering cycles names misuse from_inside long_chain long_cycle dense_edges; do
  check "$name" ./davit-app $name
  check "... without the plugin" ./plain-app $name
done
check "an edge against the data is refused" ./davit-app against_data

with_failing_allocator davit_cc -O2 "$INPUTS/shortage.c" -o shortage
check "each allocation may fail" ./shortage
