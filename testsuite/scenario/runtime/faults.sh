# Fails libdavit's Nth allocation, file operation, thread or process start, and
# raises N until none fails.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

with_failing_allocator build faults
export DAVIT_FORCE=1
DAVIT_REPORT=/dev/null ./faults 0
cp -r cache warm
copy_from_now_on

# sweep BEFORE [always]: runs BEFORE and then the program, for each N.  Every
# run must be right, and its report must say why if it fell short.  There is no
# region in it only if even the first allocations failed.
sweep() {
  local n=0 status=0
  rm -rf reports && mkdir reports
  while [ $status = 0 ]; do
    $1
    DAVIT_REPORT=reports/$((++n)) ./faults $n "${@:2}" || status=$?
  done
  echo "run $n ended with status $status"
  [ $status = 3 ] && [ $n -gt 20 ] && is_empty tmp &&
    DAVIT_REPORT=reports/$n reports step cpu &&
    jq -es '(map(select(.regions == [])) | length) < 4 and all(.[].regions[];
      .reason != null or (.calls.cpu > 0 and .threads > 1))' reports/*
}
empty_cache() { rm -rf cache; }
no_cache() { export DAVIT_CACHE=/dev/null/cache; }

check "with a cold cache" sweep empty_cache
check "... and failures that last" sweep empty_cache always
check "... among them a refused thread or process" grep -rq no-resources reports
unset DAVIT_JIT DAVIT_THREADS
export DAVIT_CACHE=$PWD/warm
check "with a warm cache" sweep true
export DAVIT_JIT=$INPUTS/copying-compiler
check "with no cache" sweep no_cache
