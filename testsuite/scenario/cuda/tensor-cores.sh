# Products of narrow types go to tensor cores, on cards that have them and get them right.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/cuda/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

export DAVIT_DEVICE=cuda DAVIT_FORCE=1
inputs=(-O2 -ffp-contract=off -I"$SOURCE/testsuite/lib" "$INPUTS/products.c")
plain_cc "${inputs[@]}" -o plain
davit_cc "${inputs[@]}" -o products

# agrees M N DEPTH
agrees() { ./products "$@" | cmp - <(./plain "$@"); }
plans() {
  local kernel
  for kernel in "${@:2}"; do reports "$kernel" cuda "$1" || return; done
}

check "ragged tiles have the right sums" agrees 67 75 135
check "... from tensor cores" plans 'plan~tensor cores' ss su us uu bfloats doubles cut
if plain_cc -dM -E - </dev/null | grep -q __FLT16_MAX__; then
  check "... as do halves" plans 'plan~tensor cores' halves
fi
check "... but for exact floats, and those that need all their bits" \
  plans 'plan!~tensor cores' exact singles
check "... which have run" counted '.matrix_products > 5000'
check "so have whole tiles, of aligned rows" agrees 64 128 128

if command -v ptxas >/dev/null; then
  CUDA_SIM_PTXAS=1 check "ptxas takes every form" agrees 67 75 135
  check "... and spills nothing" counted '.assembled > 0 and .spill_bytes == 0'
else
  unsupported "ptxas takes every form" "it is not installed"
fi

CUDA_SIM_CAPABILITY=75 check "an older card" agrees 67 75 135
check "... uses its other cores" counted '.matrix_products == 0 and .launches == 10'
CUDA_SIM_BAD_MMA=1 check "a card that lays them out otherwise" agrees 67 75 135
check "... fails each form's check, once" counted '.matrix_products <= 8 and .launches > 10'
