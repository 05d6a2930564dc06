# The back end against an interpreter: every op, type and lane count, and then
# random programs.  A case is LEVEL:FIRST-LAST.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash

batch=500
random_programs=2000

prepare() {
  [ -x "$BUILD/backend-cases" ] || die "backend-cases is missing: run make backend-cases"
}

list_cases() {
  local level first end=$(($("$BUILD/backend-cases") + random_programs))
  if [ $# -gt 0 ]; then
    printf '%s\n' "$@"
    return
  fi
  for level in x86-64 x86-64-v2 x86-64-v3{,+vnni} x86-64-v4{,+vnni} aarch64{,+dotprod} portable; do
    for ((first = 0; first < end; first += batch)); do
      echo "$level:$first-$((first + batch - 1))"
    done
  done
}

run_case() {
  local range=${1#*:} status=0
  "$BUILD/backend-cases" "${1%:*}" "${range%-*}" "${range#*-}" >cases.out 2>&1 || status=$?
  case $status in
    0) echo "PASS: $1" ;;
    77) echo "SKIP: $1: this CPU lacks the level" ;;
    *) echo "FAIL: $1" ;;
  esac
}
