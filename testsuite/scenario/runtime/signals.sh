# A signal handler finds a kernel as it would find the original loops.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

[ "${INSTRUMENTED:-}" != thread ] || skip "TSan runs handlers at moments of its own"
export DAVIT_FORCE=1
build handlers
build app "$INPUTS/reporter.c"

export KERNEL=churn
check "a handler jumps out, and the workers stop" \
  runs 'cpu threads reason==null' ./handlers jumps_out
check "it frees the array and exits" runs 'cpu threads' ./handlers frees_and_exits
check "nothing moves while it runs, and all goes on after" \
  runs 'cpu threads' ./handlers looks_and_returns
check "a thread that may be cancelled at once works alone" \
  runs 'cpu serial reason==own-handler' ./handlers may_be_cancelled
KERNEL=tally check "after hundreds of jumps there are still threads and buffers" \
  runs 'cpu threads reason==null' ./handlers jumps_at_random
unset KERNEL

check "a handler that repairs faults sees them in order, on its own thread" \
  runs 'cpu reason==own-handler' ./handlers repairs_faults
check "so does one that jumps from them" \
  runs 'cpu reason==own-handler' ./handlers jumps_from_faults
check "... and the GPU is not used" runs 'cuda_reason==own-handler' \
  DAVIT_DEVICE=cuda LD_LIBRARY_PATH="$CUDA_SIM" ./handlers repairs_faults
check "one that only reports them costs no thread" runs 'cpu threads' ./app

for case in calls_in_handler calls_with_nothing_blocked calls_on_other_stack; do
  check "a program ${case//_/ }: nothing is loaded" \
    runs 'original reason==in-handler cache_hits==0' ./handlers $case
done
check "... but what is loaded already runs there" \
  runs 'calls.original==1 calls.cpu==2 threads' ./handlers calls_outside_and_in
check "blocked signals are not taken for a handler" \
  runs 'cpu threads' ./handlers calls_with_signals_blocked

with_failing_allocator build watchful
for setting in DAVIT_FORCE= DAVIT_FORCE=1 DAVIT_VERIFY=1 DAVIT_DEVICE=cuda; do
  check "with $setting, a call from a handler never allocates" runs original \
    DAVIT_FORCE= LD_LIBRARY_PATH="$CUDA_SIM" $setting ./watchful
done

if is_sanitized || ! command -v python3 >/dev/null; then
  unsupported "a Python extension" "it takes python3, and no sanitizer"
else
  davit_cc -shared step.o -o extension.so
  check "a Python extension has its threads" \
    cold runs 'cpu threads' python3 "$INPUTS/extension.py"
fi
