# The PTX back end on the simulator: the generated cases and the written
# programs against an interpreter, through ptxas too if it is there, and each
# math function against MPFR.  A case is FIRST-LAST, NAME.ir or a function.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash

batch=500
random_programs=4000
math_arguments=500000
programs=$SOURCE/testsuite/long/backend/gpu

prepare() {
  [ -x "$BUILD/ptx-cases" ] || die "ptx-cases is missing: run make ptx-cases"
}

list_cases() {
  local first end=$(($("$BUILD/backend-cases") + random_programs))
  if [ $# -gt 0 ]; then
    printf '%s\n' "$@"
    return
  fi
  for ((first = 0; first < end; first += batch)); do
    echo "$first-$((first + batch - 1))"
  done
  basename -a "$programs"/*.ir
  sed -En 's/^MATH_[A-Z]+ \(([a-z0-9]+),.*/\1/p' "$SOURCE/runtime/compiler/math/math.def"
}

run_case() {
  local command
  export LD_LIBRARY_PATH=$CUDA_SIM
  ! command -v ptxas >/dev/null || export CUDA_SIM_PTXAS=1
  case $1 in
    x86-*) [ "$(uname -m)" = x86_64 ] || { echo "SKIP: $1: this is no x86-64" && return; } ;;&
    *.ir) command=(ptx-cases "$programs/$1") ;;
    [0-9]*) command=(ptx-cases "${1%-*}" "${1#*-}") ;;
    *) command=(math-cases "$math_arguments" "$1") ;;
  esac
  if "$BUILD/${command[0]}" "${command[@]:1}" >cases.out 2>&1; then
    echo "PASS: $1"
  else
    echo "FAIL: $1"
  fi
}
