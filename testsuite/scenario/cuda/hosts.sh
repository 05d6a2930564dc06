# The GPU in programs that have threads, children and contexts of their own.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/cuda/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

build hosts "$CUDA_SIM/libcuda.so.1" -ldl
davit_cc -O2 -D_GNU_SOURCE -shared -fPIC "$INPUTS/hosts.c" -o kernels.so

check "a call for the CPU leaves CUDA to a child" ./hosts child_starts_cuda

export DAVIT_DEVICE=cuda DAVIT_FORCE=1
check "each thread keeps its context, or none" runs 'bump cuda calls.cuda==2' ./hosts contexts
check "a child uses the CPU" runs 'bump cpu cuda_reason==gpu-forked' ./hosts child
check "... and is loud if the data is not there" \
  aborts 'cannot be brought back.*gpu-forked' ./hosts child_without_data
check "the program may reset the GPU" runs 'bump cuda calls.cuda==2' ./hosts reset
check "... with a resident array that the host has too" \
  runs 'bump calls.cuda==1 calls.cpu==1' ./hosts reset_after_update
check "... but the loss of one is loud" aborts 'cannot be brought back' ./hosts reset_without_data
check "an exit handler uses the GPU" runs 'bump cuda calls.cuda==2' ./hosts at_exit
check "... or the CPU, with its resident array, once the driver has shut down" \
  runs 'bump calls.cuda==1 calls.cpu==1' ./hosts after_the_driver
check "an array that is left resident is not written at exit" runs 'bump cuda' ./hosts abandoned
check "a library of kernels can be unloaded" runs 'bump cuda' ./hosts unloaded

if can_use_asan; then
  build sanitized "${ASAN_FLAGS[@]}" -fplugin-arg-davit-unchecked -fplugin-arg-davit-unchecked
  check "ASan takes no offence at an upload" runs 'bump cuda' ASAN_OPTIONS=detect_leaks=0 ./sanitized
fi

# uses NUMBER [NAME=VALUE]... COMMAND...
uses() { runs 'bump cuda' CUDA_SIM_DEVICES=3 "${@:2}" && counted ".launch_devices == $((1 << $1))"; }
check "the first GPU is the usual one" uses 0 ./hosts once
check "an MPI rank takes its own" uses 1 OMPI_COMM_WORLD_LOCAL_RANK=1 SLURM_LOCALID=0 ./hosts once
check "Slurm's tasks share them in turn" uses 2 SLURM_LOCALID=5 ./hosts once
check "the program's choice comes first" uses 2 MPI_LOCALRANKID=1 ./hosts chosen_gpu
