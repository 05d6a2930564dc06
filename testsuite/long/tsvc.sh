# The TSVC loops, unedited.  tsvc.places says where each must run.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/long/gcc-tests.bash
. "$SOURCE/testsuite/long/gcc-tests.bash"

tests=$gcc_tests/gcc.dg/vect/tsvc

list_cases() {
  [ $# -gt 0 ] || set -- "$tests"/vect-tsvc-*.c
  printf '%s\n' "$@" | sed 's/.*vect-tsvc-//; s/\.c$//'
}

run_case() {
  local conditions
  # GCC takes seconds to verify tsvc.h, which every case includes.
  TEST_FLAGS+=" -fno-checking"
  THREADS=2 run_self_checking "$1" "$1" "$tests/vect-tsvc-$1.c"
  read -ra conditions <<<"$(awk -v name="$1" '
    /^[a-z]/ { conditions = $0 }
    /^ / && index($0 " ", " " name " ") { print conditions }' \
    "$SOURCE/testsuite/long/tsvc.places")"
  if [ ${#conditions[@]} -eq 0 ]; then
    return
  elif "$SOURCE/testsuite/lib/check-report" report.json "$1" "${conditions[@]}"; then
    echo "PASS: $1: ${conditions[*]}"
  else
    echo "FAIL: $1: it must run on ${conditions[*]}"
  fi
}
