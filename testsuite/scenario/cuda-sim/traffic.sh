# How much memory Davit's GPU code moves, as the simulator counts it.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export LD_LIBRARY_PATH=$CUDA_SIM CUDA_SIM_COUNTS=counts.json
export DAVIT_DEVICE=cuda DAVIT_FORCE=1
plain_cc -O2 -c "$SOURCE/bench/driver.c"
hash_of() { "$1" 0 "$2" | cut -d' ' -f3; }

# run_kernel FILE SCALE: runs it once, which leaves the counts.
run_kernel() {
  local name
  name=$(basename "$1" .c)
  plain_cc -O2 -I"$SOURCE/bench" "$1" driver.o -o plain
  davit_cc -O2 -I"$SOURCE/bench" "$1" driver.o -o davit
  check "$name gives plain GCC's bits" \
    test "$(hash_of ./plain "$2")" = "$(hash_of ./davit "$2")"
  check "$name runs on the GPU" reports "$name" cuda
}

# Arrays from malloc start anywhere, so a warp's first sector may be shared.
coalesced='.load_bytes >= 0.94 * 32 * .load_sectors
  and .store_bytes >= 0.94 * 32 * .store_sectors'

run_kernel "$SOURCE/bench/ceiling/triad.c" 0.0065536
check "the triad touches each element once" \
  counted '.load_bytes == 16 * 65536 and .store_bytes == 8 * 65536'
check "its accesses are coalesced" counted "$coalesced"
check "only its inputs go up, and its output down" \
  counted '.bytes_up == 16 * 65536 and .bytes_down == 8 * 65536'

run_kernel "$SOURCE/bench/gpu/kernels/copy.c" 0.0005
check "the copy is coalesced" counted "$coalesced"
check "it moves 16 bytes a thread" counted '.load_bytes > 500 * .load_requests'

run_kernel "$INPUTS/stencil.c" 1
check "a hundred steps move the grids once each way" counted \
  '.bytes_up <= 2 * 8 * 64 * 64 and .bytes_down <= 2 * 8 * 64 * 64'
tiled=$(jq .load_bytes counts.json)
DAVIT_DISABLE=time-tile ./davit 0 1
check "without tiles in time, they load 8 times as much" counted ".load_bytes >= 8 * $tiled"

run_kernel "$SOURCE/bench/basic/matmul.c" 0.32
tiled=$(jq .load_bytes counts.json)
DAVIT_DISABLE=tile,coarsen ./davit 0 0.32
check "without tiles, the product still runs on the GPU" reports matmul cuda
check "and loads at least 16 times as much" counted ".load_bytes >= 16 * $tiled"
