# Whatever the program does, the result is right and the variant runs.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

build hosts
build nested -fopenmp
davit_cc -shared step.o -o libstep.so
plain_cc "$INPUTS/unload.c" -o unload

check "memory and descriptors stay flat over ten million calls" \
  runs 'calls.cpu>0 compiles<=8' ./hosts soaks
check "... also with no report, when small calls take a short cut" \
  env -u DAVIT_REPORT ./hosts soaks

export DAVIT_FORCE=1

# With random addresses, GCC 12's TSan starts only now and then on some kernels.
if is_sanitized; then
  unsupported "a program under TSan" "the test needs a libdavit with no sanitizer"
elif build app -fsanitize=thread && DAVIT_DEVICE=off setarch -R ./app; then
  check "ThreadSanitizer sees only the original loops" \
    cold runs 'original reason==off' setarch -R ./app
  check "... unless a device is named" \
    runs cpu DAVIT_DEVICE=cpu TSAN_OPTIONS=report_bugs=0 setarch -R ./app
else
  unsupported "a program under TSan" "none builds and starts here"
fi

check "it ignores SIGCHLD" cold runs 'cpu threads' ./hosts ignores_children
check "it calls from inside OpenMP" \
  runs 'cpu serial reason==threads-busy' ./nested
check "it calls from inside another kernel" runs 'cpu serial' ./nested kernel
check "... which has the threads" reports each_row threads

if cp hosts privileged && chgrp 65534 privileged 2>/dev/null &&
  chmod g+s privileged && ./privileged gains_privilege 2>/dev/null; then
  rm -f "$DAVIT_REPORT"
  check "a setgid program compiles for itself" \
    env DAVIT_JIT=/bin/false HOME="$PWD/tmp" ./privileged is_privileged
  check "... and ignores the environment" test ! -e "$DAVIT_REPORT"
else
  unsupported "a setgid program" "this user cannot make one here"
fi

copy_from_now_on
for case in forks calls_from_threads runs_timers blocks_signals \
  has_small_stack keeps_errno ends_main_thread; do
  if [ "$case ${INSTRUMENTED:-}" = 'ends_main_thread thread' ]; then
    unsupported "pthread_exit from main" "TSan's own thread would keep the program alive"
  else
    check "it ${case//_/ }" cold runs 'cpu threads' ./hosts $case
  fi
done
for case in forks_while_compiling waits closes_descriptors closes_pipe cancels; do
  check "it ${case//_/ }" cold runs 'cpu threads' GATE="$PWD/gate" ./hosts $case
done

check "it changes directory" cold runs 'cpu threads' \
  DAVIT_CACHE=cache DAVIT_REPORT=report.json ./hosts changes_directory
check "... and relative paths stay put" has_entry
check "it calls from a constructor, an exit handler and a destructor" \
  cold runs 'threads calls.cpu==3' OUTSIDE_MAIN=1 ./hosts calls_at_exit
check "it unloads a library of kernels" \
  cold runs 'threads calls.cpu==20 compiles==1' ./unload

if can_unshare -rpf true; then
  check "it is process 1" \
    cold runs cpu GATE="$PWD/gate" unshare -rpf ./hosts waits
else
  unsupported "process 1" "it takes root, and a process namespace"
fi
check "nothing is left behind" is_tidy
