# Random loop nests.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/long/seeds.bash
. "$SOURCE/testsuite/long/seeds.bash"

support=$SOURCE/testsuite/long/nests

prepare() {
  [ -x "$BUILD/make-nests" ] || die "make-nests is missing: run make make-nests"
  plain_cc -O2 -c "$support/support.c" -o "$RESULTS/support.o"
}

list_cases() { list_batches "${@:-1-5000}"; }

run_nest() {
  local fault
  if ! ./plain "$1" >"$1.expected"; then
    fault="it fails without Davit"
  elif ! run_forced "$1" "$1" >"$1.out"; then
    fault="it crashes"
  elif ! cmp -s "$1.expected" "$1.out"; then
    fault="wrong result"
  elif ! compiler_held "$1"; then
    fault="davit-jit fails"
  else
    echo "PASS: $1"
    return
  fi
  "$BUILD/make-nests" "$1" >"$1.c"
  echo "FAIL: $1: $fault (DAVIT_THREADS=$THREADS DAVIT_CPU=$DAVIT_CPU)"
}

run_case() {
  local first=${1%-*} last=${1#*-}
  local inputs=(-I"$support" nests.c "$RESULTS/support.o")
  "$BUILD/make-nests" "$first" $((last - first + 1)) >nests.c
  if build_plain "${inputs[@]}" && build_marked '' "${inputs[@]}"; then
    for_each_seed "$1" run_nest
  else
    echo "FAIL: $1: they do not build"
  fi
}
