# Random kernels on hostile arguments, against the same source under UBSan.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/long/seeds.bash
. "$SOURCE/testsuite/long/seeds.bash"

wild=$SOURCE/testsuite/long/wild

prepare() {
  need python3 python3
  plain_cc -O2 -c "$wild/driver.c" -o "$RESULTS/driver.o"
}

list_cases() { list_batches "${@:-1-2000}"; }

run_kernel() {
  local fault
  if ! run_forced "$1" "$1" >"$1.out"; then
    fault="a wrong result or a stray access, in the last call of $1.out"
  elif ! compiler_held "$1"; then
    fault="davit-jit fails"
  elif [ ! -s "$1.out" ]; then
    echo "SKIP: $1: no call is valid"
    return
  else
    echo "PASS: $1"
    return
  fi
  "$wild/generate.py" "$1" "$1" >"$1.c"
  echo "FAIL: $1: $fault (DAVIT_THREADS=$THREADS DAVIT_CPU=$DAVIT_CPU)"
}

run_case() {
  local inputs=(-w -fno-strict-aliasing -I"$wild" kernels.c)
  "$wild/generate.py" "${1%-*}" "${1#*-}" >kernels.c
  plain_cc -O0 "${inputs[@]}" -DKERNELS=reference_kernels -c -o reference.o \
    -fsanitize=undefined,float-cast-overflow -fsanitize-undefined-trap-on-error \
    -fsanitize-coverage=trace-pc
  if build_marked 'wild*' "${inputs[@]}" -DKERNELS=davit_kernels reference.o \
    "$RESULTS/driver.o"; then
    for_each_seed "$1" run_kernel
  else
    echo "FAIL: $1: they do not build"
  fi
}
