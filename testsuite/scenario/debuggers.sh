# gdb and perf show the user's own file and line inside a variant.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

# LeakSanitizer cannot trace a program that gdb already does.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0
cp "$SOURCE/examples/tutorial/denoise.c" .
line=$(grep -n 'float weight =' denoise.c | cut -d: -f1)
# Without -g, only the variant has lines.
davit_cc -O2 denoise.c -fplugin-arg-davit-kernels=smooth -o app
export DAVIT_FORCE=1 DAVIT_THREADS=2
./app 100 >/dev/null

check "binutils finds the line" prints "denoise\.c:$line\b" objdump -dl cache/smooth-*.so
readelf --debug-dump=info cache/smooth-*.so >described
check "functions are described" grep -q DW_TAG_subprogram described
check "... but no temporary, which would cost time and space" \
  test "$(grep -c DW_TAG_variable described)" = 0

if gdb -nx -batch -ex run true 2>&1 | grep -q 'exited normally'; then
  check "gdb stops at it" prints "davit_smooth.* at .*denoise\.c:$line\$" \
    gdb -nx -batch -ex 'set breakpoint pending on' -ex "break denoise.c:$line" -ex run --args ./app 100
  cp .printed stopped
  check "... and lists it" grep -Eq "^$line\s+float weight =" stopped
else
  echo "UNSUPPORTED: gdb is missing, or may not trace programs here"
fi

# The run is nearly all in the variant, and hundreds of samples long.
record=(perf record --quiet --no-buildid-cache --event cpu-clock:u)
"${record[@]}" true >/dev/null 2>&1 || skip "perf is missing, or may not sample here"
"${record[@]}" ./app 1000 >/dev/null
check "perf counts by line" prints '% +denoise\.c:[0-9]+' \
  perf report --stdio --sort srcline --dsos "$(cd cache && printf '%s,' smooth-*.so)"
