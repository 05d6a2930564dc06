# A grid kernel takes device pointers, which fault if the host reads them.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export LD_LIBRARY_PATH=$CUDA_SIM
unset DAVIT_DEVICE
davit_cc -O2 "$INPUTS/placed.c" "$CUDA_SIM/libcuda.so.1" -o placed

check "even a small launch goes to its data" prints '^98 0$' ./placed
check "... as the report shows" reports number cuda
