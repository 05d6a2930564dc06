# Fails each allocation on the paths that faults.sh does not take.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

[ "${INSTRUMENTED:-}" != coverage ] || skip "libgcov crashes if an allocation of its own fails"

export DAVIT_FORCE=1 LD_LIBRARY_PATH=$CUDA_SIM
plain_cc -O2 -D_GNU_SOURCE -c "$INPUTS/shortage.c" -o shortage.o
with_failing_allocator build app shortage.o

# borrow FOLDER/PROGRAM FILE...: builds another scenario's program.
borrow() {
  with_failing_allocator davit_cc -O2 -D_GNU_SOURCE -pthread "$TEST_FOLDER/../${1%/*}/inputs/${1#*/}.c" \
    shortage.o "${@:2}" -o "${1#*/}"
}
borrow cuda/failures
borrow grid/tuned
borrow graph/devices "$TEST_FOLDER/../graph/inputs/meet.c" "$CUDA_SIM/libcuda.so.1"
operators=$TEST_FOLDER/../select/inputs
davit_cc -O2 -fplugin-arg-davit-trace "$operators"/{library,far}.c -c
with_failing_allocator davit_cc -O2 "$operators/caller.c" library.o far.o shortage.o -o traced

# Runs some operators, whose trace must be the file $1, or be said to have failed.
trace() {
  rm -f trace.yaml
  DAVIT_TRACE=trace.yaml ./traced nn::calls_far nn::typed 2>complaint &&
    { grep -q 'cannot write the trace' complaint || cmp trace.yaml "$1"; }
}
export -f trace
traced_output=$(DAVIT_TRACE=whole.yaml ./traced nn::calls_far nn::typed)

# sweep REGEXP [NAME=VALUE]... COMMAND...: whichever allocation fails, COMMAND
# succeeds, and its whole output matches.
sweep() {
  local n output
  for ((n = 1; ; n++)); do
    rm -f fired
    if ! output=$(env FAIL_AT=$n "${@:2}" 2>&1) || [[ ! $output =~ ^$1$ ]]; then
      echo "at allocation $n: $output"
      return 1
    fi
    [ -e fired ] || break
  done
  echo "$n runs"
  [ $n -gt 5 ]
}

for failing in FAIL_ONCE=1 FAIL_ALWAYS=1; do
  check "$failing: on a GPU" sweep '' $failing DAVIT_DEVICE=cuda ./failures host
  check "... which the last run used" reports bump cuda
  check "... with a resident array" sweep '' $failing DAVIT_DEVICE=cuda ./failures resident
  check "... in a verified call" sweep '' $failing DAVIT_VERIFY=1 ./app 3000 2
  check "... which the last run made" reports step verified==2 differences==0
  check "... in a verified call on a GPU" \
    sweep '' $failing DAVIT_VERIFY=1 DAVIT_DEVICE=cuda ./failures resident
  check "... in a graph on a GPU" sweep '' $failing DAVIT_DEVICE=cuda ./devices short_of_memory
  check "... which the last run used" reports accumulate cuda
  check "... while tuning" sweep '([0-9]+ ){11}ran 11' $failing ./tuned 32 11
  check "... while tracing" sweep "$traced_output" $failing bash -c 'trace whole.yaml'
done
