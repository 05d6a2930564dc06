# The loops that stay in the object give the bits of -ffp-contract=off.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

grep -qwE 'fma|asimd' /proc/cpuinfo || skip "this CPU has no FMA"
flags=(-O2 -march=native "$INPUTS/fusing.c")

plain_cc "${flags[@]}" -ffp-contract=off -o exact
plain_cc "${flags[@]}" -ffp-contract=fast -o fused
check "fusing changes this program's bits" test "$(./exact)" != "$(./fused)"

for more in -O2 -O3 -flto; do
  davit_cc "${flags[@]}" -ffp-contract=fast $more -o marked
  check "$more: the original loops do not fuse" \
    test "$(./exact)" = "$(DAVIT_DEVICE=off ./marked)"
  check "$more: they did run" reports exact original
done
check "nor does the variant" test "$(./exact)" = "$(DAVIT_FORCE=1 ./marked)"
check "it did run" reports exact cpu
