# gcc.c-torture/execute, with every function marked.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/long/gcc-tests.bash
. "$SOURCE/testsuite/long/gcc-tests.bash"

tests=$gcc_tests/gcc.c-torture/execute

list_cases() { programs_in "$tests" "$@"; }

run_case() {
  local files=("$tests/$1")
  if [[ $1 == builtins/* ]]; then
    files+=("$tests/${1%.c}-lib.c" "$tests/builtins/lib/main.c")
  fi
  run_self_checking "$1" '*' "${files[@]}"
}
