# What the suites of generated kernels share.  A case is a seed, or a range such
# as 1-10.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash

batch=10

# Several kernels share a program, which saves most of the time to build them.
list_batches() {
  local range first last
  for range; do
    [[ $range =~ ^[1-9][0-9]*(-[0-9]+)?$ ]] || die "$range is not a range of seeds"
    last=${range#*-}
    for ((first = ${range%-*}; first <= last; first += batch)); do
      echo "$first-$((first + batch > last ? last : first + batch - 1))"
    done
  done
}

# on_machine_for SEED COMMAND...: the seed chooses the threads and, on x86-64,
# the width of the vectors.
on_machine_for() {
  local levels=(x86-64-v4+amx x86-64-v3+vnni x86-64-v4 x86-64-v3 x86-64-v2 x86-64)
  local -x DAVIT_CPU=${DAVIT_CPU:-} THREADS=$((2 + $1 % 5 % 3))
  [[ -n $DAVIT_CPU || $HOSTTYPE != x86_64 ]] || DAVIT_CPU=${levels[$1 % 6]}
  "${@:2}"
}

# for_each_seed RANGE FUNCTION
for_each_seed() {
  local seed
  for ((seed = ${1%-*}; seed <= ${1#*-}; seed++)); do
    on_machine_for "$seed" "$2" "$seed"
  done
}

# compare_kernels RANGE: runs both builds, which print `kernel SEED' with each result.
compare_kernels() {
  if ! ./plain >plain.out || ! on_machine_for "${1%-*}" run_forced report >davit.out; then
    echo "FAIL: $1: they crash"
  elif ! cmp -s plain.out davit.out; then
    echo "FAIL: $1: wrong result in $(diff plain.out davit.out | grep -om1 'kernel [0-9]*')"
  elif ! compiler_held report; then
    echo "FAIL: $1: davit-jit fails"
  else
    echo "PASS: $1"
  fi
}
