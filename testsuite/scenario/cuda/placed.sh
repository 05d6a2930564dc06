# Data that lives on the GPU: the caller's device pointers, and resident arrays.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/cuda/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

build placed "$CUDA_SIM/libcuda.so.1"

# The simulator's device memory faults if the host reads it.
check "the smallest calls go to their data" runs 'add cuda calls.cuda==10' ./placed tiny
check "... and copy nothing" counted '.bytes_up == 8000 and .bytes_down == 4000 and .bytes_across == 0'
check "... with no report too" env -u DAVIT_REPORT ./placed tiny
check "host arrays can be mixed in" runs 'look_up cuda' ./placed mixed
check "the default stream is waited for" runs 'add cuda' ./placed ordered
check "pointers in structs" runs 'bump_vector cuda calls.cuda==2' ./placed in_structs
check "the code around the loops" runs 'around_loop cuda' ./placed outside
check "a declined call is taken back, and runs as one thread" \
  runs 'two_nests cuda reason==overlap variants~serial' ./placed declined
check "the data chooses the GPU" runs 'add cuda' CUDA_SIM_DEVICES=2 ./placed second_gpu
check "... the second" counted '.launch_devices == 2'

check "exact libm is loud" aborts 'placed.c:[0-9]+: exact_exp: .*\[gpu-libm\]' ./placed libm
check "so are two GPUs" aborts gpu-foreign CUDA_SIM_DEVICES=2 ./placed two_gpus
check "... another context" aborts gpu-foreign ./placed own_context
check "... rows on both sides" aborts gpu-scattered ./placed scattered
check "... a lost GPU" aborts ILLEGAL_ADDRESS \
  CUDA_SIM_FAIL_IN=cuStreamSynchronize CUDA_SIM_FAIL_WITH=700 ./placed tiny
check "... no compiler" aborts no-compiler DAVIT_JIT=/nowhere DAVIT_CACHE="$PWD/empty" ./placed tiny
check "... and DAVIT_DEVICE=off" aborts gpu-off DAVIT_DEVICE=off ./placed tiny

export DAVIT_FORCE=1
check "managed memory can use either side" runs 'exact_gamma calls.cuda==0' ./placed managed
check "... and is not copied" counted '.launches == 1 and .bytes_down == 0'

check "a message is printed" prints '^[^ ]*placed.c:[0-9]+: saw 42$' ./placed messages
check "... from the GPU" reports checked_bump cuda
prints_lines() { [ "$("${@:2}" | wc -l)" -eq "$1" ]; }
check "too many are left to the CPU" prints_lines 5000 ./placed many_messages
check "... with a reason" reports checked_bump cuda_reason==gpu-limit
asserts() { ! ./placed assertion 2>.printed && grep 'assertion failed: a\[i\] != -2' .printed; }
check "a failed assertion is told" asserts

check "resident arrays" runs 'add cuda calls.cuda==20' ./placed steps
check "... move once" counted '.bytes_up == 8000 and .bytes_down == 4000 and .bytes_across == 0'
check "... with one wait for each call" counted '.waits <= 23'
check "... and can be verified" runs 'add cuda verified==20 differences==0' DAVIT_VERIFY=1 ./placed steps
check "a stencil on them" runs 'smooth cuda' ./placed stencil
check "... takes many steps in a launch" counted '.launches == 2'
check "with no room for spare copies" runs 'smooth cuda' CUDA_SIM_MEMORY=12000 ./placed stencil
check "... it takes one sweep at a time" counted '.launches == 128'
check "the code around the loops sees them too" runs 'step_with_edges cuda' ./placed edges
check "... an element at a time" counted '.bytes_up == 4000040 and .bytes_down < 4000000'
check "small calls see the GPU's data" env -u DAVIT_REPORT -u DAVIT_FORCE ./placed small_calls
check "... and fetch only what they reach" \
  counted '.launches == 4 and .bytes_down - .bytes_pageable == 12000'
check "... until the exit" counted '.bytes_pageable == 4000'
check "a declined call is taken back" \
  runs 'two_nests calls.cuda==0 cuda_reason==overlap' ./placed declined_resident
check "overlapping, empty and unmapped arrays are refused" runs 'add cuda' ./placed refused
check "so is any without a GPU" runs 'add cpu' CUDA_SIM_DEVICES=0 ./placed not_entered
check "... or room" runs 'add cpu' CUDA_SIM_MEMORY=1000 ./placed not_entered
check "... or leave to use it" runs 'add cpu' DAVIT_DEVICE=cpu ./placed not_entered
check "... which starts no driver" never_started

plain_cc -O2 -D_GNU_SOURCE "$INPUTS/placed.c" "$CUDA_SIM/libcuda.so.1" -o plain
check "without libdavit, nothing is resident" ./plain not_entered
