# Each kernel of the GPU benchmark, small, on the simulator.  It must give plain
# GCC's bits, run on the GPU, and assemble with no spills.  A case is a name in
# bench/gpu/sizes.txt.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash

sizes=$SOURCE/bench/gpu/sizes.txt

# A compaction has no parallel loop.
declare -A allowed_reasons=([peaks]=dependence)

prepare() {
  plain_cc -O2 -c "$SOURCE/bench/driver.c" -o "$RESULTS/driver.o"
}

list_cases() {
  if [ $# -gt 0 ]; then printf '%s\n' "$@"; else awk '!/^#/ { print $1 }' "$sizes"; fi
}

# Relaxed kernels have other bits.  The kit checks that they are near.
has_plain_result() {
  [[ $1 == sum || $1 == fastsoftmax ]] ||
    [ "$(./plain 0 "$2" | cut -d' ' -f3)" = "$(cut -d' ' -f3 out)" ]
}

# Prints the reason of each region that was not on the GPU, unless it may be.
stray_reasons() {
  jq --raw-output --arg allowed "${allowed_reasons[$1]:-none}" '.regions[]
    | select(.calls.cpu + .calls.original > 0 and .cuda_reason != $allowed)
    | .cuda_reason' report.json | xargs
}

run_case() {
  local path scale inputs
  read -r _ path _ scale < <(grep "^$1 " "$sizes")
  inputs=(-I"$SOURCE/bench" "$SOURCE/bench/$path.c" "$RESULTS/driver.o")
  export TEST_DEVICE=cuda CUDA_SIM_COUNTS=$PWD/counts
  ! command -v ptxas >/dev/null || export CUDA_SIM_PTXAS=1

  if ! build_plain "${inputs[@]}" || ! build_marked '' "${inputs[@]}"; then
    echo "FAIL: $1: it does not build"
  elif ! run_forced report 0 "$scale" >out; then
    echo "FAIL: $1: it crashes"
  elif ! has_plain_result "$1" "$scale"; then
    echo "FAIL: $1: wrong result"
  elif [ -n "$(stray_reasons "$1")" ]; then
    echo "FAIL: $1: not on the GPU: $(stray_reasons "$1")"
  elif [ -z "${CUDA_SIM_PTXAS:-}" ]; then
    echo "SKIP: $1: it runs, but ptxas is not installed to count spills"
  elif [ -f counts ] && [ "$(jq .spill_bytes counts)" -gt 0 ]; then
    echo "FAIL: $1: it spills $(jq .spill_bytes counts) bytes"
  else
    echo "PASS: $1"
  fi
}
