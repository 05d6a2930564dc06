# What the scenarios of the GPU's run time share.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export DAVIT_THREADS=3 LD_LIBRARY_PATH=$CUDA_SIM CUDA_SIM_COUNTS=$PWD/counts.json
ulimit -c 0

# build PROGRAM FLAGS...
build() {
  davit_cc -O2 -D_GNU_SOURCE -pthread "$INPUTS/$1.c" "${@:2}" -o "$1"
}

# runs 'KERNEL CONDITION...' [NAME=VALUE]... COMMAND...: true if COMMAND
# succeeds in silence, and the report agrees.
runs() {
  local conditions output
  read -ra conditions <<<"$1"
  rm -f "$DAVIT_REPORT" "$CUDA_SIM_COUNTS"
  output=$(env "${@:2}" 2>&1) && [ -z "$output" ] && reports "${conditions[@]}" && return
  echo "$output"
  false
}

# aborts REGEXP [NAME=VALUE]... COMMAND...: true if it does, and says why.
aborts() {
  local status=0
  env "${@:2}" >.printed 2>&1 || status=$?
  cat .printed
  [ $status -eq 134 ] && grep -Eq -- "^davit: .*$1" .printed
}

# The simulator writes its counts only if it was started.
never_started() { [ ! -e "$CUDA_SIM_COUNTS" ]; }
