# How many threads a program gets.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

build app
export DAVIT_FORCE=1
unset DAVIT_THREADS
alone='cpu threads==1 reason==one-thread'
core=$(taskset -cp $$ | grep -o '[0-9]*$')

check "DAVIT_THREADS" runs 'threads==5' DAVIT_THREADS=5 OMP_NUM_THREADS=4 ./app
check "OMP_NUM_THREADS" runs 'threads==4' OMP_NUM_THREADS=4,2 ./app
check "a bad number is ignored" \
  runs 'threads==4' DAVIT_THREADS=many OMP_NUM_THREADS=4 ./app
check "the affinity mask" runs "$alone" taskset -c "$core" ./app
check "unbound ranks share the machine" \
  runs "$alone" OMPI_COMM_WORLD_LOCAL_SIZE="$(nproc --all)" ./app

build chooses -Wl,--no-as-needed -fopenmp
check "davit_set_threads" runs threads==5 DAVIT_THREADS=2 ./chooses sets_five
check "... counts from the next call on" \
  runs 'threads==5 reason==one-thread' ./chooses sets_one_later
check "... and can be undone" runs threads==2 DAVIT_THREADS=2 ./chooses sets_nonsense
echo '#include <davit.h>
      int main (void) { return davit_set_threads (2) + davit_set_threads (3); }' >bare.c
plain_cc -I"$SOURCE/runtime/include" bare.c -o bare
check "... and does nothing without libdavit" ./bare

[ "$(nproc)" -ge 2 ] || skip "binding and quotas show only with two cores"
check "workers are not bound with the thread that starts them" \
  runs 'cpu threads' ./chooses calls_from_bound_thread
if [ "${INSTRUMENTED:-}" = thread ]; then
  unsupported OMP_PROC_BIND "TSan's own thread would be taken for a worker"
else
  check "... nor under OMP_PROC_BIND" \
    runs 'cpu threads' OMP_PROC_BIND=true OMP_PLACES=threads ./chooses is_bound
fi

groups='mount -t tmpfs none /sys/fs/cgroup; cd /sys/fs/cgroup'
if grep -q '^0::' /proc/self/cgroup; then
  check_mounted "a cgroup's quota" "$alone" \
    "($groups; echo 50000 100000 >cpu.max); ./app"
  check_mounted "a quota is rounded up" threads==2 \
    "($groups; echo 150000 100000 >cpu.max); ./app"
  check_mounted "no quota" threads "($groups; echo max 100000 >cpu.max); ./app"
fi
if grep -Eq '[:,]cpu[:,]' /proc/self/cgroup; then
  check_mounted "a version 1 cgroup's quota" "$alone" \
    "($groups; mkdir cpu; echo 1000 | tee cpu/cpu.cfs_quota_us \
      >cpu/cpu.cfs_period_us); ./app"
fi
