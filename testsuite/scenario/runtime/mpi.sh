# The MPI example gives the same bits on any number of ranks.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

command -v mpicc >/dev/null || skip "it needs libopenmpi-dev and openmpi-bin"
read -ra flags <<<"$(mpicc --showme:compile) $(mpicc --showme:link)"
davit_cc -O2 "$SOURCE/examples/mpi/heat.c" "${flags[@]}" -o heat
plain_cc -O2 "$SOURCE/examples/mpi/heat.c" "${flags[@]}" -o reference
unset DAVIT_THREADS TMPDIR
export DAVIT_FORCE=1 DAVIT_REPORT=rank-%p.json
# Open MPI leaks, in modules that it unloads, so no suppression can name them.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0

launch() {
  mpirun --allow-run-as-root --oversubscribe --mca btl self,vader \
    --mca pml ob1 --mca mpi_yield_when_idle 1 "$@" 20
}
expected=$(launch -n 1 ./reference)

# on_ranks COUNT BINDING: together the ranks use no more threads than cores.
on_ranks() {
  rm -f rank-*.json
  [ "$(launch -n "$1" --bind-to "$2" ./heat)" = "$expected" ] &&
    jq -es --argjson ranks "$1" --argjson cores "$(nproc --all)" '
      [.[].regions[0]] | length == $ranks and all(.calls.cpu == 20)
      and (map(.threads) | add) <= ([$ranks, $cores] | max)' rank-*.json
}
check "1 rank" on_ranks 1 none
check "2 ranks, each bound to a core" on_ranks 2 hwthread:overload-allowed
check "4 ranks, unbound" on_ranks 4 none
