# Random chains of loads under branches and joins, which the guard reads ahead.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/long/seeds.bash
. "$SOURCE/testsuite/long/seeds.bash"

chains=$SOURCE/testsuite/long/chains

prepare() {
  need python3 python3
  plain_cc -O2 -I"$SOURCE/testsuite/lib" -c "$chains/driver.c" -o "$RESULTS/driver.o"
}

list_cases() { list_batches "${@:-1-1000}"; }

run_case() {
  local inputs=(-w -include "$chains/chains.h" kernels.c)
  "$chains/generate.py" "${1%-*}" "${1#*-}" >kernels.c
  plain_cc -O0 "${inputs[@]}" -DCHECKED -c -o checked.o
  if ! build_marked 'chain_*' "${inputs[@]}" checked.o "$RESULTS/driver.o"; then
    echo "FAIL: $1: they do not build"
  elif ! DAVIT_DEVICE=off DAVIT_REPORT=/dev/null ./davit >guards.out; then
    echo "FAIL: $1: a guard follows a pointer that the source does not"
  elif ! on_machine_for "${1%-*}" run_forced "$1" >variants.out; then
    echo "FAIL: $1: a wrong result or a stray access in a variant"
  else
    echo "PASS: $1"
  fi
}
