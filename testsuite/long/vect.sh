# The run tests of gcc.dg/vect, with every function marked.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/long/gcc-tests.bash
. "$SOURCE/testsuite/long/gcc-tests.bash"

list_cases() { programs_in "$gcc_tests/gcc.dg/vect" "$@"; }
run_case() { run_self_checking "$1" '*' "$gcc_tests/gcc.dg/vect/$1"; }
