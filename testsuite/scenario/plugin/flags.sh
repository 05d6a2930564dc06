# The same bits, from a variant, under each kind of compiler flag.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export DAVIT_FORCE=1 DAVIT_THREADS=3 ASAN_OPTIONS=detect_leaks=0
source=$INPUTS/flagged.c
plain_cc -O2 -ffp-contract=off "$source" -o plain

# runs_with CONDITION FLAG...
runs_with() {
  davit_cc -Wall -Wextra -Werror -fchecking "${@:2}" "$source" -o app &&
    [ "$(./app)" = "$(./plain)" ] && reports spread "$1"
}

for flags in -O0 -O1 -Og -Os '-O3 -march=native' '-O2 -g -fcompare-debug' \
  '-O2 -flto' '-O2 -fopenmp' '-O2 -fwrapv' '-O2 -save-temps' \
  '-O2 --coverage -fplugin-arg-davit-unchecked' \
  '-O2 -fstack-protector-all -D_FORTIFY_SOURCE=2' \
  '-O2 -fdata-sections -ffunction-sections -Wl,--gc-sections'; do
  # shellcheck disable=SC2086
  check "$flags" runs_with threads $flags
done
if can_use_asan; then
  check -fsanitize=address runs_with threads -O1 "${ASAN_FLAGS[@]}" -fplugin-arg-davit-unchecked
fi
check "UBSan keeps its checks" runs_with absent -O1 -fsanitize=undefined

davit_cc -O2 -fPIC -shared -Dmain=library_main "$source" -o libflagged.so
echo 'int library_main (void); int main (void) { library_main (); }' >main.c
plain_cc main.c "$PWD/libflagged.so" -Wl,-rpath-link,"$BUILD/.libs" -o shared
check "-fPIC -shared" test "$(./shared)" = "$(./plain)"
check "-fPIC -shared runs a variant" reports spread threads

if [ "$HOSTTYPE" = x86_64 ]; then
  # The headers of a 32-bit libc may be missing.
  echo '__attribute__ ((davit_kernel)) void f (int n, int *a) { while (n--) a[n] = n; }' >bare.c
  for flag in -m32 -mfpmath=387; do
    check "$flag is refused" prints 'not taken: .*\[target\]' davit_cc $flag -S \
      -fplugin-arg-davit-remarks bare.c
  done
fi
