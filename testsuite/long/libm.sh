# Each routine that is lifted from libm, against the library itself.  A case is
# FUNCTION/PART, where the part is one of these:
#
#   a number   2^28 arguments, with AVX2 and with AVX-512.  A float function of
#              one argument has 16 parts, which are all the floats; others, 4
#   gpu        a sample on the simulated GPU
#   next       a sample with the glibc of Debian's next release
#
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash

next_release=trixie
next_root=$BUILD/testsuite/glibc-$next_release
next_libraries=$next_root/usr/lib/x86_64-linux-gnu
next_loader=("$next_libraries/ld-linux-x86-64.so.2" --library-path "$next_libraries")

# Prints lines `NAME ARGUMENTS'.
list_functions() {
  sed -En 's/^LIFTED \(([a-z0-9]+), ([12]),.*/\1 \2/p' \
    "$SOURCE/runtime/compiler/math/lift/functions.def"
  echo sincos 1
}

# From the machine's first repository of Debian.  Its own keys may be too old to
# check the next release.
fetch_next_glibc() (
  mkdir -p "$next_root/apt/partial" && cd "$next_root/apt" || return
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$' |
    sed "s|.*|deb [trusted=yes] & $next_release main|" >../sources.list
  options=(-qq -o "Dir::Etc::SourceList=$next_root/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$PWD" -o Dir::State::Status=/dev/null -o "Dir::Cache=$PWD"
    -o APT::Sandbox::User="$(id -un)")
  apt-get "${options[@]}" update && apt-get "${options[@]}" download libc6 &&
    dpkg-deb --extract libc6_*.deb "$next_root"
)

prepare() {
  [ "$HOSTTYPE" = x86_64 ] || die "only x86-64's libm is lifted"
  [ -d "$next_libraries" ] || fetch_next_glibc >"$RESULTS/apt.log" 2>&1 || true
  printf '#!/bin/bash\nexec %s"$@"\n' \
    "$(printf '%q ' "${next_loader[@]}" "$BUILD/davit-jit")" >"$RESULTS/next-jit"
  chmod +x "$RESULTS/next-jit"
}

list_cases() {
  local name arguments
  if [ $# -gt 0 ]; then
    printf '%s\n' "$@"
    return
  fi
  list_functions | while read -r name arguments; do
    printf '%s\n' "$name"{,f}/{gpu,next,0,1,2,3}
    [ "$arguments" = 2 ] || printf '%s\n' "${name}f"/{4..15}
  done
}

reports() { "$SOURCE/testsuite/lib/check-report" report.json apply "$@" >&2; }

# compare CASE CONDITION... -- COMMAND...: the command runs ./davit.
compare() {
  local name=$1 conditions=()
  while shift && [ "$1" != -- ]; do conditions+=("$1"); done
  if ! DAVIT_FORCE=1 DAVIT_THREADS=1 DAVIT_CACHE=$RESULTS/cache \
    DAVIT_REPORT=$PWD/report.json env "${@:2}" >davit.out; then
    echo "FAIL: $name: it crashes"
  elif ! cmp -s plain.out davit.out; then
    echo "FAIL: $name: wrong result"
  elif [[ $name =~ ^a(sin|cos|tan2)/[^g] ]] && reports cpu lanes==1; then
    echo "SKIP: $name: its many paths are slower in lanes"
  elif ! reports "${conditions[@]}"; then
    echo "FAIL: $name: no routine ran"
  else
    echo "PASS: $name"
  fi
}

run_case() {
  local name=${1%/*} part=${1#*/} type=double order=random arguments words
  read -r _ arguments < <(list_functions | grep "^$name ") ||
    { type=float && read -r _ arguments < <(list_functions | grep "^${name%f} "); }
  words=(-D_GNU_SOURCE -DFUNCTION="$name" -DARGUMENTS="$arguments" -DREAL="$type"
    "$SOURCE/testsuite/long/libm/apply.c")
  [[ $name != sincos* ]] || words+=(-DTWO_RESULTS)
  build_plain "${words[@]}" && build_marked '' "${words[@]}" || return

  case $part in
    gpu)
      # One rare argument sends a call to the CPU, so the calls are short.
      words=(random 0 1024 16)
      ./plain "${words[@]}" >plain.out
      compare "$1" 'calls.cuda>=25' -- DAVIT_DEVICE=cuda LD_LIBRARY_PATH="$CUDA_SIM" \
        ./davit "${words[@]}"
      ;;
    next)
      [ -d "$next_libraries" ] || { echo "SKIP: $1: apt has no $next_release" && return; }
      words=(random 0 2048 4096)
      "${next_loader[@]}" ./plain "${words[@]}" >plain.out
      compare "$1" 'plan~in lanes' -- DAVIT_JIT="$RESULTS/next-jit" \
        "${next_loader[@]}" ./davit "${words[@]}"
      ;;
    *)
      [ "$type $arguments" != 'float 1' ] || order=every
      words=("$order" "$part" 65536 4096)
      ./plain "${words[@]}" >plain.out
      compare "$1, AVX2" 'plan~in lanes' -- DAVIT_CPU=x86-64-v3 ./davit "${words[@]}"
      if grep -qw avx512vl /proc/cpuinfo; then
        compare "$1, AVX-512" 'plan~in lanes' -- DAVIT_CPU=x86-64-v4 ./davit "${words[@]}"
      else
        echo "SKIP: $1, AVX-512: this CPU has none"
      fi
      ;;
  esac
}
