# What the suites from GCC's own tests share.  Each test checks itself.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash

gcc_tests=$BUILD/testsuite/gcc-12

prepare() {
  local archive=(/usr/src/gcc-12/gcc-12*.tar.xz)
  [ ! -d "$gcc_tests/libgomp.c" ] || return 0
  rm -rf "$gcc_tests"
  [ -f "${archive[0]:-}" ] || die "GCC's tests are missing: install gcc-12-source"
  mkdir -p "$gcc_tests.new"
  tar -xf "${archive[0]}" -C "$gcc_tests.new" --strip-components=3 --wildcards \
    '*/gcc/testsuite/gcc.c-torture/execute' '*/gcc/testsuite/gcc.dg/vect' \
    '*/gcc/testsuite/gcc.dg/graphite' '*/libgomp/testsuite/libgomp.c' \
    '*/libgomp/testsuite/libgomp.c-c++-common'
  mv "$gcc_tests.new" "$gcc_tests"
}

# programs_in FOLDER [CASE...]: the cases named, or all that are meant to run.
programs_in() {
  if [ $# -gt 1 ]; then
    printf '%s\n' "${@:2}"
  else
    (cd "$1" && grep -rlE --include='*.c' --exclude-dir=tsvc '\bmain *\(' |
      xargs grep -LE 'dg-do +(compile|assemble|link|preprocess)' | sort) || true
  fi
}

# The options of FILE that change what it means.
semantic_options() {
  grep -hE 'dg-(additional-)?options' "$1" |
    grep -oE -- '-(std=[a-z0-9]+|f(wrapv|no-strict-[a-z]+|gnu89-inline|no-builtin[a-z-]*|no-common|signaling-nans|openmp-simd))' ||
    true
}

passes_plainly() { build_plain "$@" && timeout 60 ./plain >plain.out 2>&1; }

overflows() {
  passes_plainly -fsanitize=signed-integer-overflow "$@" || true
  grep -q 'runtime error: signed integer overflow' plain.out
}

# run_self_checking NAME GLOB FILE ARGUMENT...  Plain GCC builds the program
# only if Davit fails, to learn whether it can pass here at all.
run_self_checking() {
  local name=$1 glob=$2 arguments fault
  [ -f "$3" ] || die "there is no case named $name"
  mapfile -t arguments < <(semantic_options "$3" && printf '%s\n' "${@:3}")
  if ! build_marked "$glob" "${arguments[@]}"; then
    fault="it does not build"
  elif ! run_forced report >davit.out 2>&1; then
    fault="its check fails"
  elif ! compiler_held report; then
    fault="davit-jit fails"
  else
    echo "PASS: $name"
    return
  fi
  if ! passes_plainly "${arguments[@]}"; then
    echo "SKIP: $name: fails without Davit too"
    rm -f remarks report.json
  elif [ "$fault" = "its check fails" ] && overflows "${arguments[@]}"; then
    echo "SKIP: $name: a signed integer overflows"
  else
    echo "FAIL: $name: $fault"
  fi
}
