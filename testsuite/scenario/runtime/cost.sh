# The cost model: small calls stay inline, and a compile must be earned.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

build app
check "DAVIT_DEVICE=off" runs 'original reason==off' DAVIT_DEVICE=off ./app
check "tiny calls never leave the original loops" \
  runs 'calls.original==100000 reason==too-small compiles==0' ./app 4 100000
check "one small call earns no compile" \
  runs 'original reason==cold compiles==0' ./app 1000
check "nor does one of 1.5 ms" runs 'original reason==cold compiles==0' CLOCK_TICK=1500000 ./app
check "... and no cache is made" test ! -e "$DAVIT_CACHE"

check "one of 20 ms does, for the next run" runs 'original compiles==1' CLOCK_TICK=20000000 ./app
eventually is_idle
check "the compile finishes into the cache" runs 'cpu threads cache_hits==1 compiles==0' ./app
check "small calls run on one thread" \
  runs 'calls.cpu>=12 cache_hits==1 serial' DAVIT_THREADS=2 ./app 1024 1000

davit_cc -O2 -fplugin-arg-davit-relaxed "$INPUTS/app.c" "$INPUTS/step.c" -o relaxed
calls() { DAVIT_CACHE=other ./relaxed 1000 2000 && jq -c '.regions[0].calls' "$DAVIT_REPORT"; }
check "a relaxed kernel switches at the same call, cold or warm" \
  test "$(calls)" = "$(calls)"
check "... and does switch" reports step 'calls.cpu>0' 'calls.original>0' cache_hits==1

copy_from_now_on
check "a call of 5 s does not wait for the compiler, and nor does the program's exit" \
  cold runs 'original reason==compiling' GATE="$PWD/gate" \
  "$EXIT_EARLY" CLOCK_TICK=5000000000 ./app 131072 2
eventually test -e gate.reached
check "... nor does its file stay busy" eventually eval 'true 2>/dev/null >>app'
touch gate
eventually is_idle
check "... and the compile finishes all the same" prints 's8=' davit cache list
rm gate
check "one in a temporary directory is abandoned" \
  runs reason==compiling "$EXIT_EARLY" GATE="$PWD/gate" DAVIT_CACHE=/dev/null \
  CLOCK_TICK=20000000 ./app 1000 2
eventually is_idle
check "... and clears up" is_empty tmp
unset DAVIT_JIT

DAVIT_FORCE=1 ./app
check "a large call uses a warm cache at once" runs 'cpu threads compiles==0' ./app
check "a table goes to stderr" \
  prints '^step +[0-9.]+ +0 +1 +0 +3 ' env DAVIT_REPORT=- ./app
check "a report that cannot be written is named" \
  prints 'cannot write the report /nowhere' env DAVIT_REPORT=/nowhere/r ./app
unset DAVIT_REPORT

[ -z "${INSTRUMENTED:-}" ] ||
  skip "instrumentation adds instructions and system calls"
check "libdavit needs only libc" test "$(readelf -d "$BUILD/.libs/libdavit.so" |
  grep NEEDED | grep -cv 'libc\.so\|ld-linux')" = 0

# What happens once the loader has done.
system_calls() {
  strace -fo trace -e trace=%file,%process,getcwd ./app "$@"
  ! sed '1,/getcwd/d' trace | grep -v 'exit'
}
if strace -o trace true 2>/dev/null; then
  check "with no call there is no thread and no file" system_calls 0 0
  check "nor with only small ones" system_calls 8 1000
else
  unsupported "system calls" "strace is missing or may not trace"
fi

command -v valgrind >/dev/null || skip "valgrind is missing"
plain_cc -O2 -fPIC "$INPUTS/app.c" "$INPUTS/step.c" -o plain

# instructions FUNCTION PROGRAM SIZE: those of one call, once all is warm.  The
# variant's own are left out of davit_launch.
instructions() {
  local calls total=0
  for calls in 1000 2000; do
    valgrind -q --tool=callgrind --callgrind-out-file=counts \
      --toggle-collect="$1" --toggle-collect='davit_step_*' "$2" "$3" $calls
    total=$(($(sed -n 's/^totals: //p' counts) - total))
  done
  echo $((total / 1000))
}
extra=$(($(instructions step ./app 4) - $(instructions step ./plain 4)))
check "a call on the original path costs at most 40 instructions" \
  test "$extra" -ge 1 -a "$extra" -le 40
