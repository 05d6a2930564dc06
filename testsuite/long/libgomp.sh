# libgomp's run tests in C, with every function marked.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/long/gcc-tests.bash
. "$SOURCE/testsuite/long/gcc-tests.bash"

list_cases() {
  programs_in "$gcc_tests" "$@" | grep '^libgomp'
}

run_case() {
  local settings
  mapfile -t settings < <(sed -En 's/.*dg-set-target-env-var +([A-Z_]+) +"([^"]*)".*/\1=\2/p' \
    "$gcc_tests/$1")
  [ ${#settings[@]} -eq 0 ] || export "${settings[@]?}"
  run_self_checking "$1" '*' "$gcc_tests/$1" -fopenmp -foffload=disable -pthread
}
