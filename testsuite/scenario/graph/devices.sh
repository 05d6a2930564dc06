# Graphs on the simulated GPU: where they run, and what they copy.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/cuda/inputs/common.sh
. "$TEST_FOLDER/../cuda/inputs/common.sh"

export DAVIT_DEVICE=cuda DAVIT_FORCE=1
build devices "$INPUTS/meet.c" "$CUDA_SIM/libcuda.so.1"

check "a buffer stays there, from run to run" runs 'accumulate cuda' ./devices buffers
check "the program's arrays travel once a run" runs 'accumulate cuda' ./devices own_arrays
check "a host function sees all data" runs 'accumulate cuda' ./devices opaque
check "... or only what is declared" runs 'accumulate cuda' ./devices declared
check "so does code outside the loops" runs 'around_loop cuda' ./devices outside_loops
check "a kernel on the CPU gets only its own" runs 'cube_root cpu' ./devices on_the_cpu
check "only what was written comes back" runs 'bump_even cuda' ./devices gaps
check "independent nodes run at once" runs 'twice cuda' ./devices side_by_side

export DAVIT_DEVICE=auto
check "data on the host stays there" runs 'twice cpu' ./devices host_data
check "a resident array draws all nodes to the GPU" runs 'twice cuda' ./devices resident_data
unset DAVIT_FORCE
check "so does a device pointer, however small the call" runs 'twice cuda' ./devices device_pointers
check "else the whole graph's work decides" runs 'twice calls.cuda>0' ./devices much_work
check "... and a little does not pay" runs 'twice calls.cuda==0' ./devices little_work
unset DAVIT_REPORT
check "... also when no report lets every call through" ./devices device_pointers
