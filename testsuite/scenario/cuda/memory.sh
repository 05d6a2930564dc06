# A call that is short of memory, on either side, runs on the CPU.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/cuda/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

export DAVIT_DEVICE=cuda DAVIT_FORCE=1
build memory -fno-math-errno -lm

check "an ordered sum" runs 'series cuda' ./memory short_series
check "... has a buffer for its terms" \
  runs 'series cpu cuda_reason==gpu-memory' CUDA_SIM_MEMORY=100000 ./memory short_series
check "... which never takes the host's memory" \
  runs 'series cpu cuda_reason==gpu-memory' CUDA_SIM_MEMORY=100000000 ./memory long_series
check "... nor while the cost model decides" \
  runs 'series cpu cuda_reason==gpu-slower' -u DAVIT_FORCE -u DAVIT_DEVICE DAVIT_THREADS=1 \
  ./memory long_series

mkdir tmp
can_unshare -rm mount -t tmpfs none tmp || skip "it takes root, and a mount namespace"

# after SCRIPT CONDITIONS: a large update, once SCRIPT has faked what is free.
after() { runs "bump $2" unshare -rm sh -ec "($1); ./memory large_update"; }
refused='cpu cuda_reason==no-resources'
meminfo='>meminfo; mount --bind meminfo /proc/meminfo'
check "the host has room for a copy" after "echo MemAvailable: 40000 kB $meminfo" cuda
check "... or too little" after "echo MemAvailable: 30000 kB $meminfo" "$refused"

groups='mount -t tmpfs none /sys/fs/cgroup; cd /sys/fs/cgroup'
if grep -q '^0::' /proc/self/cgroup; then
  check "a cgroup with no limit" after "$groups; echo max >memory.max" cuda
  limit="$groups; echo 100000000 >memory.max"
  check "one that is full of cached files" after "$limit; echo file 90000000 >memory.stat" cuda
  check "one that is nearly used up" after "$limit; echo anon 90000000 >memory.stat" "$refused"
fi
if grep -Eq '[:,]memory[:,]' /proc/self/cgroup; then
  check "a version 1 cgroup" \
    after "$groups; mkdir memory; echo 20000000 >memory/memory.limit_in_bytes" "$refused"
fi
