# Random programs from csmith, with every function marked.  A case is a seed.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash

# Few of these loops gain, but their translation is worth running all the same.
export DAVIT_DISABLE=decline${DAVIT_DISABLE:+,$DAVIT_DISABLE}

prepare() {
  need csmith csmith
  [ -d /usr/include/csmith ] || die "csmith.h is missing: install libcsmith-dev"
}

list_cases() {
  if [ $# -gt 0 ]; then printf '%s\n' "$@"; else seq 1000; fi
}

# Davit leaves volatile accesses alone, so most programs are made without.
run_case() {
  local options=(--seed "$1" --max-funcs 4) inputs=(-I/usr/include/csmith program.c)
  (($1 % 8 == 0)) || options+=(--no-volatiles)
  csmith "${options[@]}" --output program.c
  build_plain "${inputs[@]}"
  if ! timeout 2 ./plain >plain.out; then
    echo "SKIP: $1: runs too long without Davit"
  elif ! build_marked '*' "${inputs[@]}"; then
    echo "FAIL: $1: it does not build"
  elif ! run_forced report >davit.out || ! cmp -s plain.out davit.out; then
    echo "FAIL: $1: wrong result"
  elif ! compiler_held report; then
    echo "FAIL: $1: davit-jit fails"
  else
    echo "PASS: $1"
  fi
}
