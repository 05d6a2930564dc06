# Random contractions of every type, and chains of sweeps through temporaries.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/long/seeds.bash
. "$SOURCE/testsuite/long/seeds.bash"

generator=tensors.py

prepare() { need python3 python3; }

list_cases() { list_batches "${@:-1-5000}"; }

run_case() {
  python3 -B "$SOURCE/testsuite/long/shapes/$generator" "${1%-*}" "${1#*-}" >kernels.c
  local inputs=(-w -ffp-contract=off -I"$SOURCE/testsuite/lib" kernels.c)
  if build_plain "${inputs[@]}" && build_marked 'kernel_*' "${inputs[@]}"; then
    compare_kernels "$1"
  else
    echo "FAIL: $1: they do not build"
  fi
}
