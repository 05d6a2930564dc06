# Each misuse of a grid is named, on every path.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

ulimit -c 0
export DAVIT_FORCE=1 DAVIT_THREADS=3
davit_cc -O2 "$INPUTS/faults.c" -o davit
plain_cc -O2 "$INPUTS/faults.c" -o plain

# stops REGEXP COMMAND...: true if COMMAND aborts, and says so.
stops() {
  local status=0
  "${@:2}" 2>messages || status=$?
  cat messages
  [ $status -eq 134 ] && grep -Eq "^davit: .*faults.c:[0-9]+: $1" messages
}

for app in davit plain; do
  check "$app: a bad axis" \
    stops 'program \(., 0, 0\): an axis must be 0, 1 or 2$' ./$app axis 3
  check "$app: an id outside a launch" \
    stops 'there is no program id or grid outside a launch' ./$app outside
  check "$app: a negative grid" \
    stops 'the grid \(8, -2, 1\) has a negative size$' ./$app negative -2
  check "$app: a launch from a program" \
    stops 'program \(2, 0, 0\): a program cannot launch a grid$' ./$app nested
  check "$app: an assertion" \
    stops 'program \(2, 1, 0\): assertion failed: x\[base \+ k\] >= 0$' ./$app assert 64
  check "$app: a static assertion" \
    stops 'static assertion failed: block % 16 == 0, "whole vectors"$' ./$app assert 24
done
check "assertions that hold leave threads and vectors" ./davit assert 16
check "... as the report shows" reports checked threads vectors

on_gpu=(env DAVIT_DEVICE=cuda LD_LIBRARY_PATH="$CUDA_SIM")
check "assertions that hold leave a grid on the GPU" "${on_gpu[@]}" ./davit assert 16
check "... as the report shows" reports checked cuda
check "one that fails there is named" \
  stops 'program \(2, 1, 0\): assertion failed' "${on_gpu[@]}" ./davit assert 64

export DAVIT_VERIFY=1
check "programs that keep apart pass, and run once" prints '^1 6$' ./davit fill 0
check "... as the report shows" reports fill threads verified==1 differences==0
check "two that write one element are named" \
  prints 'fill: x\[500\] is written by both program \(1, 1, 0\) and program \(2, 1, 0\)$' \
  ./davit fill 1
check "... and counted" reports fill differences==1
