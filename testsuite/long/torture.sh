# gcc.c-torture/execute, with every function marked.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/long/gcc-tests.bash
. "$SOURCE/testsuite/long/gcc-tests.bash"

# Few of these loops gain, but their translation is worth running all the same.
export DAVIT_DISABLE=decline${DAVIT_DISABLE:+,$DAVIT_DISABLE}

tests=$gcc_tests/gcc.c-torture/execute

# builtins/ is a suite of its own.  It asserts which library calls GCC folds
# away, and replaces functions of libc that libdavit uses.
list_cases() { programs_in "$tests" "$@" | sed '/^builtins/d'; }
run_case() { run_self_checking "$1" '*' "$tests/$1"; }
