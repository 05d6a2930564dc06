# Random loops whose calls go to other files, a shared library, pointers and
# libc, some under OpenMP's pragmas.  Their effects may or may not conflict.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/long/seeds.bash
. "$SOURCE/testsuite/long/seeds.bash"

calls=$SOURCE/testsuite/long/calls
generator=generate.py

# shellcheck disable=SC2206
prepare() {
  local compiler flags
  need python3 python3
  for compiler in plain davit; do
    mkdir "$RESULTS/$compiler"
    flags=($TEST_FLAGS -ffp-contract=off -I"$SOURCE/testsuite/lib")
    ${compiler}_cc "${flags[@]}" -c "$calls/other.c" -o "$RESULTS/$compiler/other.o"
    ${compiler}_cc "${flags[@]}" -fPIC -shared "$calls/library.c" -o "$RESULTS/$compiler/library.so"
    plain_cc "${flags[@]}" -c "$calls/driver.c" -o "$RESULTS/$compiler/driver.o"
  done
}

list_cases() { list_batches "${@:-1-3000}"; }

run_case() {
  local inputs=(-w -fopenmp -ffp-contract=off -fno-strict-aliasing -I"$calls" kernels.c)
  python3 -B "$calls/$generator" "${1%-*}" "${1#*-}" >kernels.c
  export OMP_NUM_THREADS=2
  if ! build_plain "${inputs[@]}" "$RESULTS"/plain/* ||
    ! build_marked 'kernel_*' "${inputs[@]}" "$RESULTS"/davit/*; then
    echo "FAIL: $1: they do not build"
  else
    compare_kernels "$1"
  fi
}
