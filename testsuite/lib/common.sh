# What every test and benchmark script needs.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash

die() {
  echo "${0##*/}: $*" >&2
  exit 2
}

# need PROGRAM DEBIAN-PACKAGE
need() {
  command -v "$1" >/dev/null || die "$1 is missing: install $2"
}

# Reads what configure found, from $BUILD, this folder or the checkout's build/.
load_configuration() {
  local folder
  for folder in "${BUILD:-.}" "$(dirname "${BASH_SOURCE[0]}")/../../build"; do
    if [ -f "$folder/testsuite/config.sh" ]; then
      # shellcheck source=testsuite/config.sh.in
      . "$folder/testsuite/config.sh"
      return
    fi
  done
  die "no configured build here: run ./quickstart build, or set BUILD"
}

# Copies the output of several runs, each after a line `== NAME', and sums it.
add_up_runs() {
  awk '
    /^==/ { runs++ }
    /^[0-9]+ passed, [0-9]+ failed$/ { ended++; passed += $1; failed += $3; $0 = "   " $0 }
    { print; fflush() }
    END {
      failed += runs - ended
      printf "%d passed, %d failed\n", passed, failed
      exit failed > 0
    }'
}

# choose_device cpu|cuda: where the tests' kernels are to run.
choose_device() {
  [[ $1 == cpu || $1 == cuda ]] || die "--device takes cpu or cuda, not $1"
  [[ $1 == cpu || -f $CUDA_SIM/libcuda.so.1 ]] || die "run \`make cuda-sim' first"
  export TEST_DEVICE=$1
}

# The flags below are lists of words.
# shellcheck disable=SC2086
plain_cc() { $CC $TEST_CFLAGS -Wno-attributes "$@" -lm; }
# shellcheck disable=SC2086
davit_cc() { $CC $TEST_CFLAGS $PLUGIN_FLAG "$@" $DAVIT_LIBS -lm; }
