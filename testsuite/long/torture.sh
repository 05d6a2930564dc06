# gcc.c-torture/execute, with every function marked.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/long/gcc-tests.bash
. "$SOURCE/testsuite/long/gcc-tests.bash"

# Few of these loops gain, but their translation is worth running all the same.
export DAVIT_DISABLE=decline${DAVIT_DISABLE:+,$DAVIT_DISABLE}

tests=$gcc_tests/gcc.c-torture/execute

# These assert that GCC folds a call on a string that a loop chose.
# It cannot, once a variant may have run that loop.
fold_after_loops=$(printf 'builtins/%s.c\n' strcpy-2 strlen-3)

list_cases() {
  programs_in "$tests" "$@" | grep -v '^builtins/lib/'
  [ $# -gt 0 ] || (cd "$tests" && printf '%s\n' builtins/*-lib.c | sed 's/-lib//')
}

# A case in builtins/ has its own versions of libc's functions, which abort if a
# call of them was not folded away.  They are hidden from libdavit, whose calls
# would count too.
run_case() {
  local more=()
  if grep -Fqx "$1" <<<"$fold_after_loops"; then
    echo "SKIP: $1: GCC must know what a loop computes"
    return
  fi
  [[ $1 != builtins/* ]] ||
    more=("$tests/${1%.c}-lib.c" "$tests/builtins/lib/main.c" -fvisibility=hidden
      -fno-{tree-dse,tree-loop-distribute-patterns,tracer,ipa-ra,inline-functions})
  [ "$1" != builtins/abs-1.c ] || more+=(-fno-builtin-abs)
  run_self_checking "$1" '*' "$tests/$1" "${more[@]}"
}
