# Calls on device pointers can be put on a stream of the program's.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/cuda/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

build streams "$CUDA_SIM/libcuda.so.1"

check "launches and graphs keep the stream's order" runs 'add_one cuda calls.cuda==40' ./streams on_a_stream
check "... do not wait, and use their memory again" counted '.waits <= 6 and .allocations < 12'
check "a call with the host's data does wait" runs 'add cuda' ./streams on_a_stream_with_host_data
