# What is copied for a call on the host's arrays, and why some stay on the CPU.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/cuda/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

export DAVIT_DEVICE=cuda DAVIT_FORCE=1
davit_cc -O2 -D_GNU_SOURCE -c "$INPUTS/transfers.c"
davit_cc transfers.o -o transfers
davit_cc transfers.o -ffast-math -o flushing

check "an update runs on the GPU" runs 'add cuda cuda_reason==null' ./transfers update
check "... from pinned memory, with one wait" \
  counted '.bytes_up == 8000 and .bytes_down == 4000 and .bytes_pageable == 0 and .waits == 1'
check "later calls" runs 'add cuda calls.cuda==20' ./transfers repeat
# The two arrays, a staging slot, and the sentinel that shows a reset.
check "... load and allocate nothing" counted '.modules == 1 and .allocations == 4'
check "an array that is filled" runs 'twice cuda' ./transfers fill
check "... does not go up" counted '.bytes_up == 4000 and .bytes_down == 4000'
check "one that is filled across its rows" runs 'flip cuda' ./transfers transposed
check "... nor does that" counted '.bytes_up == 8000 and .bytes_down == 8000'
check "a large update" runs 'add cuda' ./transfers large
check "... runs in chunks, and moves each byte once" \
  counted '.launches == 3 and .bytes_up == 16777216 and .bytes_down == 8388608'
# Were they all asked for first, no download would come ahead of an upload.
copies() { CUDA_SIM_TRACE=1 DAVIT_DISABLE=long-chunks ./transfers update 2>&1 | grep -Eo 'HtoD|DtoH' | xargs; }
check "... with downloads among its uploads" prints 'DtoH.*HtoD' copies
check "two nests" runs 'two_nests cuda' ./transfers nests
check "... move their data once" counted '.launches == 2 and .bytes_up == 4000 and .bytes_down == 8004'
check "rows" runs 'bump_rows cuda' ./transfers rows
check "... go without the gaps" counted '.bytes_up == 160320 and .bytes_down == 160000'
check "without masked stores" runs 'bump_rows cuda' DAVIT_CPU=x86-64 ./transfers rows

check "arrays that do not fit" \
  runs 'add cpu cuda_reason==gpu-memory' CUDA_SIM_MEMORY=6000 ./transfers update
check "rows that lie too far apart" \
  runs 'bump_rows cpu cuda_reason==gpu-memory' CUDA_SIM_MEMORY=100000000 ./transfers far_rows
check "an array of unknown size" \
  runs 'follow cpu cuda_reason==gpu-unbounded' ./transfers unbounded
check "another rounding" runs 'halve original cuda_reason==float-mode' ./transfers rounding
check "flushing to zero" runs 'halve cpu cuda_reason==gpu-flush' ./flushing floats
check "... which integers ignore" runs 'add cuda' ./flushing update
check "DAVIT_DEVICE=cpu" runs 'add cpu cuda_reason==gpu-off' DAVIT_DEVICE=cpu ./transfers update
check "DAVIT_FORCE alone" runs 'add cpu cuda_reason==gpu-off' DAVIT_DEVICE=auto ./transfers update
check "... starts no driver" never_started
check "no GPU" runs 'add cpu cuda_reason==no-gpu' CUDA_SIM_DEVICES=0 ./transfers update
mkdir broken && : >broken/libcuda.so.1
check "no driver" runs 'add cpu cuda_reason==no-gpu compiles==0' LD_LIBRARY_PATH=broken ./transfers update

export DAVIT_VERIFY=1
check "a call is verified" runs 'two_nests cuda verified==1 differences==0' ./transfers nests
check "a difference is named" prints 'a\[[0-9]+\] differs: the variant gave [0-7] and' ./transfers rounded
unset DAVIT_VERIFY

check "doctor tries the GPU" prints '^ok +GPU: the sample ran' doctor
check "... does without one" prints '^ok +GPU: none' doctor CUDA_SIM_DEVICES=0
check "... and names a failure" refuses 'PROBLEM +GPU: cuLaunchKernel gave' \
  doctor CUDA_SIM_FAIL_IN=cuLaunchKernel
