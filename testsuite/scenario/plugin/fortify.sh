# _FORTIFY_SOURCE stops the same overflows with Davit as without.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

! is_sanitized || skip "a sanitizer takes the place of _FORTIFY_SOURCE"
ulimit -c 0
export DAVIT_FORCE=1
is_stopped() { ! "$@" 2>stderr && grep 'buffer overflow detected' stderr; }

for level in 2 3; do
  flags=(-O2 -U_FORTIFY_SOURCE "-D_FORTIFY_SOURCE=$level" "$INPUTS/fortified.c")
  plain_cc "${flags[@]}" -o plain
  davit_cc -fchecking -fplugin-arg-davit-remarks "${flags[@]}" -o marked 2>remarks
  number=0
  for kernel in into_global into_local into_either into_heap into_weak afterwards; do
    check "$level, $kernel: what fits is the same" test "$(./plain $number 16)" = "$(./marked $number 16)"
    [ $kernel = afterwards ] || check "$level, $kernel: in a variant" reports $kernel cpu
    check "$level, $kernel: GCC stops a byte more" is_stopped ./plain $number 17
    check "$level, $kernel: so does Davit" is_stopped ./marked $number 17
    number=$((number + 1))
  done
  check "$level: the loop ahead of a check says why it stays" grep '_FORTIFY_SOURCE is in the way' remarks
  ./marked 0 16 >/dev/null
  check "$level: rows of unknown size keep their threads" reports copy_rows threads
done
