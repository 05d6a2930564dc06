# How many variants a region gets, and for what.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

davit_cc -O2 "$INPUTS/sizes.c" -o sizes
plain_cc -O2 "$INPUTS/sizes.c" -o reference
export DAVIT_FORCE=1 DAVIT_THREADS=1

# sizes KERNEL FIRST LAST CONDITION...
sizes() {
  [ "$(./sizes "${@:1:3}")" = "$(./reference "${@:1:3}")" ] &&
    reports "$1" "${@:4}"
}

check "10,000 sizes cause at most 8 compiles" sizes plain 1 10000 'calls.cpu>=9996' 'compiles<=8'
check "... and the next run none" sizes plain 1 10000 'calls.cpu>=9996' compiles==0
check "a general variant does not keep out a special one" \
  sizes plain 16 16 cpu compiles==1 'variants~=16\b'
check "davit_dynamic makes one general variant" \
  sizes dynamic 1 100 cpu 'variants==["general"]'
check "davit_range makes one for its range" \
  sizes ranged 1 500 cpu compiles==1 'variants~=1\.\.500'
check "... and is not trusted" sizes ranged 500 501 cpu compiles==1 cache_hits==1
DAVIT_THREADS=2 check "davit_constexpr compiles for each value, up to a cap" \
  sizes constant 101 200 cpu compiles==33 reason==constexpr-cap constexpr_capped==n
DAVIT_DISABLE=specialise check "specialisation can be turned off" \
  sizes plain 1 100 cpu compiles==1
DAVIT_DISABLE='tile, specialize' check "a misspelt step is reported" \
  prints "^davit: DAVIT_DISABLE: there is no step 'specialize'$" sizes plain 1 1 cpu

davit_cc -O2 "$INPUTS/small-calls.c" -o small-calls -Wl,--wrap=davit_launch
unset DAVIT_FORCE DAVIT_REPORT
export DAVIT_DISABLE=race

# Calls that run on credit do not come to the library.
share_a_variant() {
  for _ in 1 2 3 4 5; do
    [ "$(./small-calls)" -lt 1000000 ] || return 0
  done
  false
}
check "small calls that keep switching variants get a general one" share_a_variant
check "threads do not go on fighting over credit" prints '^0$' ./small-calls threads
