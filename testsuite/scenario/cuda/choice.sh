# The cost model's choice of a device.  Each timed call takes $CLOCK_TICK ns.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/cuda/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

# The sizes here go by the speed of such a card.
export CUDA_SIM_CAPABILITY=75

build choice

# No outcome is to depend on when a compile ends.  By this clock a variant would
# be no faster than the original loops, and the pool's readings would add to it.
export DAVIT_DISABLE=race DAVIT_THREADS=1
for case in heavy huge deep relaxed bound_by_copies lasting resident; do
  DAVIT_FORCE=1 DAVIT_DEVICE=cpu ./choice $case
  DAVIT_FORCE=1 DAVIT_DEVICE=cuda CUDA_SIM_DEVICES=0 ./choice $case
done
DAVIT_FORCE=1 ./choice resident

check "a small call" runs 'churn calls.cuda==0 cuda_reason==too-small' ./choice small
check "... even if the GPU is preferred" \
  runs 'churn calls.cuda==0 cuda_reason==too-small' DAVIT_DEVICE=cuda ./choice small
check "... but not a larger one" runs 'churn cuda' DAVIT_DEVICE=cuda ./choice heavy

check "calls that the CPU does quickly" \
  runs 'churn cpu cuda_reason==cold variants!~cuda' CLOCK_TICK=1000000 ./choice heavy
check "slower ones, which would not pay for the driver's start" \
  runs 'churn cpu cuda_reason==gpu-slower' CLOCK_TICK=20000000 ./choice heavy
check "... do not start it" never_started
check "slower ones still try the GPU, and leave it if it is no faster" \
  runs 'churn calls.cuda==2 cuda_reason==gpu-slower' CLOCK_TICK=200000000 ./choice heavy
check "one slow call on the CPU does not decide for good" \
  runs 'churn calls.cuda>2 calls.cpu>40 cuda_reason==gpu-slower' CLOCK_TICK=200000000 ./choice cold_start

check "a huge call goes at once" runs 'churn cuda' ./choice huge
check "... and keeps its memory for the next" counted '.live_bytes > 0'
check "... or, with no GPU, to the CPU" runs 'churn cpu cuda_reason==no-gpu' CUDA_SIM_DEVICES=0 ./choice huge
check "a few long chains stay" runs 'churn cpu cuda_reason==gpu-slower' ./choice deep
check "so does a sum that would mostly be copying" \
  runs 'sum_sparsely cpu cuda_reason==gpu-slower' CLOCK_TICK=15000000 ./choice bound_by_copies
check "... and starts no driver" never_started
check "a near miss is tried after all, once that costs little" \
  runs 'sum_sparsely calls.cuda==2 cuda_reason==gpu-slower' CLOCK_TICK=6000000 ./choice lasting
check "... but not a hopeless case" runs 'churn cpu cuda_reason==gpu-slower' CLOCK_TICK=4000000000 ./choice deep
check "a small call follows a large resident array" runs 'churn cuda' ./choice resident

davit_cc -shared -fPIC "$INPUTS/own-start.c" "$CUDA_SIM/libcuda.so.1" -o own-start.so
davit_cc -shared -xc /dev/null -o libcudart.so.13
check "a program that has loaded the driver is left to start it" \
  runs 'churn cpu cuda_reason==gpu-shared' LD_PRELOAD="$CUDA_SIM/libcuda.so.1" ./choice huge
check "... as is one with the CUDA runtime" \
  runs 'churn cpu cuda_reason==gpu-shared' LD_PRELOAD="$PWD/libcudart.so.13" ./choice huge
check "... so its children can" never_started
check "once it has, the GPU is used" runs 'churn cuda' LD_PRELOAD="$PWD/own-start.so" ./choice huge
check "... and all its memory is given back" counted '.live_bytes == 0'

check "a relaxed kernel moves once that has paid for the start" \
  runs 'churn_floats calls.cpu>0 calls.cuda>0' CLOCK_TICK=1 ./choice relaxed
alike="churn_floats calls.cuda==$(jq '.regions[0].calls.cuda' "$DAVIT_REPORT")"
check "... whatever the clock says" runs "$alike" CLOCK_TICK=2000000000 ./choice relaxed
check "... or the cache holds" runs "$alike" DAVIT_CACHE="$PWD/empty" ./choice relaxed

many=(DAVIT_THREADS=64 CLOCK_TICK=1)
check "beside many cores, it goes to a large card" \
  runs 'churn_floats cuda' "${many[@]}" CUDA_SIM_MULTIPROCESSORS=260 ./choice relaxed_huge
check "... but not to a small one" \
  runs 'churn_floats cpu cuda_reason==gpu-slower' "${many[@]}" ./choice relaxed_huge
check "... which gets no data" counted '.bytes_up == 0'
check "doubles stay off a card that is slow at them" runs 'churn_doubles cpu cuda_reason==gpu-slower' \
  "${many[@]}" CUDA_SIM_MULTIPROCESSORS=260 ./choice doubles
