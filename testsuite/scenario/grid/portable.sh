# Grid kernels need neither the plugin nor GCC, and objects of each kind mix.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export DAVIT_FORCE=1 DAVIT_THREADS=3
tests=$SOURCE/testsuite/exec/grid
strict=(-std=c11 -O2 -ffp-contract=off -Wall -Wextra -Wshadow -Wconversion -Wpedantic -Werror)

# same_within PART FILE FILE: true if all their numbers are that close.
same_within() {
  paste "$2" "$3" | awk -v part="$1" '
    { for (i = 2; i <= NF / 2; i++) bad += ($i - $(i + NF / 2)) ^ 2 > (part * $i) ^ 2 }
    END { exit bad || NR != 5 }'
}

davit_cc "${strict[@]}" "$SOURCE/examples/grid/main.c" -o davit
plain_cc "${strict[@]}" "$SOURCE/examples/grid/main.c" -o plain
./plain >plain.out
./davit >davit.out
check "the exact examples give the same with the plugin" \
  cmp <(grep -Ev "softmax|attention" plain.out) <(grep -Ev "softmax|attention" davit.out)
check "the relaxed one is within 1e-5" same_within 1e-5 plain.out davit.out
check "... on threads and vectors" reports softmax_row threads vectors

plain_cc -O2 -c "$tests/launch.c" -o plain-launch.o
plain_cc -O2 -c "$tests/inputs/elsewhere.c" -o plain-kernel.o
plain_cc plain-launch.o plain-kernel.o -o neither
./neither >expected
davit_cc -O2 plain-launch.o "$tests/inputs/elsewhere.c" -o mixed
check "a plain file launches a kernel that the plugin built" cmp expected <(./mixed)
check "... which runs on threads" reports in_other_file threads
davit_cc -O2 -fPIC -shared "$tests/inputs/elsewhere.c" -o libkernel.so
davit_cc -O2 plain-launch.o "$PWD/libkernel.so" -o shared
check "the same in a shared library" cmp expected <(./shared)
check "... which runs on threads" reports in_other_file threads
davit_cc -O2 "$tests/launch.c" plain-kernel.o -o reverse
check "a plain kernel is launched by such a file" cmp expected <(./reverse)
davit_cc -O2 '-fplugin-arg-davit-kernels=*' "$tests/launch.c" "$tests/inputs/elsewhere.c" -o all
check "marking every function changes nothing" cmp expected <(./all)

clang=$(command -v "${CLANG:-clang-22}" || command -v clang) || skip "clang is not installed"
CC=$clang plain_cc "${strict[@]}" "$SOURCE/examples/grid/main.c" -o clang
check "clang gives the examples' bits" cmp plain.out <(./clang)
CC=$clang plain_cc -O1 -ffp-contract=off "$tests/blocks.c" -o blocks
check "... and the operations on a block" prints '^0 errors' ./blocks
