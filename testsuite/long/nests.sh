# Random loop nests.  A case is a seed, or a range such as 1-10.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash

support=$SOURCE/testsuite/long/nests
batch=10

prepare() {
  [ -x "$BUILD/make-nests" ] || die "make-nests is missing: run make make-nests"
  plain_cc -O2 -c "$support/support.c" -o "$RESULTS/support.o"
}

# Several nests share a program, which saves most of the time to build them.
list_cases() {
  local range first last
  for range in "${@:-1-5000}"; do
    [[ $range =~ ^[1-9][0-9]*(-[0-9]+)?$ ]] || die "$range is not a range of seeds"
    last=${range#*-}
    for ((first = ${range%-*}; first <= last; first += batch)); do
      echo "$first-$((first + batch > last ? last : first + batch - 1))"
    done
  done
}

# The seed also chooses the threads and, on x86-64, the width of the vectors.
run_nest() {
  local levels=(x86-64-v4 x86-64-v3 x86-64-v4 x86-64-v3 x86-64-v2 x86-64) fault
  local -x DAVIT_CPU=${DAVIT_CPU:-} THREADS=$((2 + $1 % 5 % 3))
  [[ -n $DAVIT_CPU || $HOSTTYPE != x86_64 ]] || DAVIT_CPU=${levels[$1 % 6]}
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
  local first=${1%-*} last=${1#*-} seed
  local inputs=(-I"$support" nests.c "$RESULTS/support.o")
  "$BUILD/make-nests" "$first" $((last - first + 1)) >nests.c
  if build_plain "${inputs[@]}" && build_marked '' "${inputs[@]}"; then
    for ((seed = first; seed <= last; seed++)); do run_nest "$seed"; done
  else
    echo "FAIL: $1: they do not build"
  fi
}
