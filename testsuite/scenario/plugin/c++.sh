# In g++ the plugin takes the loops that are like C's, and declines the rest.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

$CC -x c++ -fsyntax-only -include vector /dev/null 2>/dev/null || skip "$CC has no C++ compiler"
export DAVIT_FORCE=1 DAVIT_THREADS=3
plain_cc "$INPUTS/mixed.cpp" -lstdc++ -o plain
./plain >expected

same_bits() {
  davit_cc -fchecking -fplugin-arg-davit-remarks "$@" "$INPUTS/mixed.cpp" -lstdc++ -o app 2>remarks &&
    ./app | cmp expected -
}

check "the same bits, and the same exceptions" same_bits -O2
for kernel in like_c grow with_lambda returned by_value algorithm; do
  check "$kernel runs on threads" reports $kernel threads
done
check "a check that would throw is made ahead" reports checked threads calls.cpu==1 calls.original==1
check "the same with the library's templates marked too" \
  same_bits -O0 -g '-fplugin-arg-davit-kernels=*'
check "... of which iota runs on threads" reports iota threads
