# libdavit does no more than the state of the process permits.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

[ -z "${INSTRUMENTED:-}" ] ||
  skip "instrumentation has an allocator, threads and system calls of its own"
export DAVIT_FORCE=1
build confined -DOPENLY && mv confined openly
build confined -DBY_NUMBER && mv confined by-number
build confined

build app -DLOCKED -DCALLS "$INPUTS/allocator.c"
check "an allocator that calls a kernel is not called back" \
  runs 'original reason==own-malloc' ./app
plain_cc -D_GNU_SOURCE -shared -fPIC "$INPUTS/allocator.c" -o unlocked.so
plain_cc -D_GNU_SOURCE -shared -fPIC -DLOCKED "$INPUTS/allocator.c" -o locked.so
echo '#include <stdlib.h>
      void *(*volatile allocate) (size_t);
      void take (void) { allocate = malloc; }' >address.c
plain_cc -fno-pic -c address.c
build app -no-pie address.o
check "taking malloc's address is not having one" runs 'cpu threads' ./app
check "one that knows no threads is not called" \
  runs 'original reason==own-malloc' LD_PRELOAD=./unlocked.so ./app
check "a library that locks is" runs 'cpu threads' LD_PRELOAD=./locked.so ./app

for name in access basename close dprintf flock fstat lstat mkdir open qsort read \
  rmdir stat syscall time unlink write; do
  echo "double $name;"
done >names.c
plain_cc -fno-builtin -c names.c
echo '#include "step.h"
      struct arrays arrays;
      int main (void) { return !step_is_right (&arrays, LARGE); }' >named.c
davit_cc -O2 -I"$INPUTS" named.c names.o step.o -o named
check "its variables may have the names of libc's functions" \
  cold runs 'cpu threads' ./named

if NEXT=just_calls DAVIT_DEVICE=off ./confined is_contained; then
  check "a filter kills for a thread" \
    cold runs 'original reason==sandboxed' ./confined forbids_threads
  check "one comes after the workers" \
    runs 'calls.cpu==1 calls.original==1 reason==sandboxed' ./confined forbids_futexes_later
  check "a container's filter costs nothing" \
    cold runs 'cpu threads' NEXT=just_calls ./confined is_contained
  check "... even if it refuses close_range" \
    cold runs 'cpu threads' NEXT=just_calls REFUSED=1 ./confined is_contained
  for refused in 2 3 4 5; do
    check "... and if it refuses what a compile needs, that is all: $refused" \
      cold runs 'original reason==no-resources' NEXT=just_calls REFUSED=$refused ./confined is_contained
  done
  check "... but one on top of it counts" \
    runs 'original reason==sandboxed' NEXT=forbids_threads ./confined is_contained
  check "a program that is seen to install one asks nothing" \
    runs 'original reason==sandboxed' ./openly just_calls
  if grep -q '^Seccomp:.0' /proc/self/status; then
    check "... so it survives the strict mode" env -u DAVIT_REPORT ./openly forbids_everything
  else
    unsupported "the strict mode" "there is a filter already"
  fi
else
  unsupported "seccomp" "no filter can be installed here"
fi

if DAVIT_DEVICE=off ./confined unshares; then
  # A race would give some of the last run's calls to the original loops.
  export DAVIT_DISABLE=race
  check "it has one thread between calls, for unshare" \
    cold runs 'cpu threads' ./confined unshares
  check "... also by the call's number" runs 'cpu threads' ./by-number unshares
  check "... and a short call is not worth a thread" \
    runs 'cpu serial reason==namespaces' -u DAVIT_FORCE ./confined unshares
  unset DAVIT_DISABLE
else
  unsupported "unshare" "it is refused here"
fi
if DAVIT_DEVICE=off ./confined makes_pid_namespace 2>/dev/null; then
  check "no compile becomes process 1 of its new namespace" \
    cold runs 'original reason==no-resources' ./confined makes_pid_namespace
else
  unsupported "a process namespace" "it takes root"
fi

if command -v valgrind >/dev/null; then
  check "it runs under valgrind, where no child shares its memory" \
    cold runs 'cpu threads' valgrind -q ./confined just_calls
else
  unsupported "valgrind" "it is missing"
fi

ulimit -Ss 8192
check "under a low limit on addresses it takes a 32nd" \
  cold runs 'cpu serial reason==no-resources' MEBIBYTES=400 ./confined limits_addresses
check "... and under a high one has threads too" \
  runs 'cpu threads' MEBIBYTES=2048 DAVIT_THREADS=64 ./confined limits_addresses

copy_from_now_on
unset DAVIT_FORCE
export GATE=$PWD/gate
check "what it executes during a compile has no child" \
  cold runs 'calls.cpu>0' ./confined executes
check "no process that shares its memory outlasts the start of a compile" \
  cold runs reason==compiling ./confined shares_no_memory
touch gate && eventually is_idle
check "... but for a subreaper's, which can only wait" \
  cold runs reason==compiling ./confined shares_it_safely
touch gate && eventually is_idle
