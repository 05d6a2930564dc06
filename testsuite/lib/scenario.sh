# Read by each scenario, which starts in an empty folder of its own.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash

# A step that fails outside `check' ends the scenario, and fails it.
set -euo pipefail
# shellcheck source=testsuite/lib/common.sh
. "$SOURCE/testsuite/lib/common.sh"

export INPUTS=$TEST_FOLDER/inputs
export DAVIT_CACHE=$PWD/cache DAVIT_REPORT=$PWD/report.json
export PATH=$BUILD:$PATH

# check WHAT COMMAND...: passes if COMMAND succeeds.
check() {
  if "${@:2}" >.check 2>&1; then
    echo "PASS: $1"
  else
    echo "FAIL: $1"
    sed -n '1,40s/^/  | /p' .check
  fi
}

# prints REGEXP COMMAND...: true if COMMAND succeeds and prints a match.
prints() {
  local status=0
  "${@:2}" >.printed 2>&1 || status=$?
  cat .printed
  [ $status -eq 0 ] && grep -Eq -- "$1" .printed
}

# refuses REGEXP COMMAND...: true if COMMAND fails cleanly and prints a match.
refuses() {
  local status=0
  "${@:2}" >.printed 2>&1 || status=$?
  cat .printed
  [ $status -gt 0 ] && [ $status -lt 126 ] && grep -Eq -- "$1" .printed
}

# is_silent COMMAND...: true if COMMAND prints nothing.
is_silent() {
  "$@" >.printed 2>&1 || true
  ! grep . .printed
}

# reports KERNEL CONDITION...: true if the last run's report agrees.
reports() {
  "$SOURCE/testsuite/lib/check-report" "$DAVIT_REPORT" "$@"
}

# shell_blocks PAGE: the commands in a page of the manual.
shell_blocks() {
  awk '/^```/ { shown = /sh$/; next } shown' "$1"
}

# counted CONDITION: true if that jq expression holds of $CUDA_SIM_COUNTS.
counted() { jq --exit-status ".,($1)" "$CUDA_SIM_COUNTS"; }

# with_failing_allocator COMMAND...: what COMMAND links gets that allocator.
with_failing_allocator() {
  [ -e failing-allocator.so ] ||
    plain_cc -O2 -shared -fPIC "$SOURCE/testsuite/lib/failing-allocator.c" -o failing-allocator.so
  TEST_CFLAGS="-Wl,--push-state,--no-as-needed,$PWD/failing-allocator.so,--pop-state $TEST_CFLAGS" "$@"
}

is_sanitized() { [[ ${INSTRUMENTED:-} =~ address|thread ]]; }

# Some kernels now and then load a PIE where GCC 12's ASan keeps its heap.
# shellcheck disable=SC2034
ASAN_FLAGS=(-fsanitize=address -no-pie)
can_use_asan() {
  [ "${INSTRUMENTED:-}" = thread ] || return 0
  unsupported -fsanitize=address "one program cannot have both ASan and TSan"
  false
}

# doctor [NAME=VALUE]...: `davit doctor'.  Its sample, like any program here,
# must link ASan's runtime if the library beside `davit' does.
doctor() {
  local options=()
  if [ "${INSTRUMENTED:-}" = address ]; then
    printf '#!/bin/sh\nexec %s "$@"\n' "$CC $TEST_CFLAGS" >.cc && chmod +x .cc
    options=(--cc ./.cc)
  fi
  env "$@" davit doctor "${options[@]}"
}

# unsupported WHAT WHY: leaves out one check.
unsupported() { echo "UNSUPPORTED: $1: $2"; }

# skip WHY: ends the scenario.
skip() {
  echo "UNSUPPORTED: $1"
  exit 0
}

# can_unshare OPTIONS COMMAND...  In the namespace of a user who is not root,
# `/' is a stranger's, and so libdavit trusts no directory.
can_unshare() { unshare "$1" test -O / 2>/dev/null && unshare "$@" 2>/dev/null; }
