# Products of narrow types, with each CPU's instructions for them.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

[ "$HOSTTYPE" = x86_64 ] || skip "these are x86's levels"

inputs=(-O2 -ffp-contract=off -I"$SOURCE/testsuite/lib" "$INPUTS/dots.c")
plain_cc "${inputs[@]}" -o plain && ./plain >expected
davit_cc "${inputs[@]}" -o app
davit_cc "${inputs[@]}" -DSIGNAL_STACK -o with-stack
export DAVIT_FORCE=1 DAVIT_THREADS=3 DAVIT_DEVICE=cpu

has() { grep -qw "$1" /proc/cpuinfo; }
agrees() { env "$@" 2>messages | cmp - expected; }
plans() {
  local kernel
  for kernel in "${@:2}"; do reports "$kernel" threads "$1" || return; done
}

for level in x86-64-v3+vnni:avx_vnni x86-64-v4+vnni:avx512_vnni x86-64-v4+bf16:avx512_bf16; do
  if has "${level#*:}"; then
    check "${level%:*}: the same results" agrees DAVIT_CPU="${level%:*}" ./app
    check "${level%:*}: bytes go in fours" plans 'plan~in fours' us su ss uu
  else
    unsupported "${level%:*}" "this CPU lacks it"
  fi
done
has avx512_bf16 || skip "AMX needs a CPU with AVX-512 and BF16"
check "relaxed bfloat16s go in pairs" plans 'plan~in pairs' relaxed
check "exact ones do not" plans 'plan!~in pairs' exact

if has amx_tile; then
  check "AMX: the same results" agrees ./app
  check "AMX: it is planned" plans plan~AMX us su ss uu relaxed
  check "AMX: a small signal stack can still be had" ./with-stack
  exit
fi

! is_sanitized || skip "a sanitizer must be loaded ahead of the simulator of AMX"
plain_cc -O2 -shared -fPIC -Wl,-z,initfirst "$SOURCE/testsuite/lib/amx-sim.c" -o amx-sim.so
simulated() { agrees LD_PRELOAD="$PWD/amx-sim.so" "$@"; }
products() { awk '/^AMX/ { most = $2 > most ? $2 : most } END { exit !(most + 0 '"$1"') }' messages; }

check "AMX: the same results" simulated ./app
check "AMX: it is planned" plans plan~AMX us su ss uu relaxed
check "AMX: it does the work" products '> 1000'
check "AMX that gets its own sums wrong is not trusted" simulated AMX_SIM=wrong ./app
check "  after it was tried" products '> 0 && most < 100'
check "without permission, the vectors do all" simulated AMX_SIM=deny ./app
check "a program with a signal stack gets the same results" simulated ./with-stack
check "  and does not ask for AMX" is_silent cat messages
