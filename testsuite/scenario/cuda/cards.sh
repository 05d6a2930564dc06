# Cards that are old, busy or drive a display, and drivers that refuse code.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/cuda/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

export DAVIT_DEVICE=cuda DAVIT_FORCE=1
build cards "$CUDA_SIM/libcuda.so.1"

check "an old card is left alone" runs 'bump cpu cuda_reason==gpu-old' CUDA_SIM_OLD=1 ./cards repeated
check "... with no context" counted '.contexts == 0'
check "a busy one too" \
  runs 'bump cpu cuda_reason==gpu-failed cuda_error~UNAVAILABLE' CUDA_SIM_BUSY=1 ./cards repeated
check "... after one try" counted '.refused_contexts == 1'
check "another takes their place" \
  runs 'bump cuda calls.cuda==20' CUDA_SIM_DEVICES=3 CUDA_SIM_BUSY=1 CUDA_SIM_OLD=2 ./cards repeated
check "... the third" counted '.launch_devices == 4 and .refused_contexts == 1'

for error in 214 218 221 222 223; do
  check "a module that is refused with $error" runs "bump cpu cuda_error~$error" \
    CUDA_SIM_FAIL_IN=cuModuleLoad CUDA_SIM_FAIL_WITH=$error CUDA_SIM_FAIL_ALWAYS=1 ./cards repeated
  check "... gets its data once" counted '.uploads <= 1 and .injected == 1'
done

watchdog=CUDA_SIM_WATCHDOG=20000
check "a watchdog allows short launches" runs 'bump cuda' $watchdog ./cards repeated
check "... but no long one" runs 'churn cpu cuda_reason==gpu-watchdog' $watchdog ./cards long_launch
check "... nor one of unknown length" \
  runs 'collatz cpu cuda_reason==gpu-watchdog' $watchdog ./cards open_ended
check "... which another card takes" runs 'collatz cuda' ./cards open_ended

check "another thread's capture is not spoilt" runs 'bump cuda calls.cuda==21' ./cards capturing

check "a hull may reach addresses that are not mapped" runs 'two_nests cuda' ./cards past_the_mapping
check "a call is taken back in every mapped piece" \
  runs 'two_nests cuda reason==overlap variants~serial' ./cards across_pieces
