# The simulator finds planted bugs, and counts and fails as it is told to.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export LD_LIBRARY_PATH=$CUDA_SIM CUDA_SIM_COUNTS=counts.json
plain_cc -pthread "$INPUTS/host.c" "$LD_LIBRARY_PATH/libcuda.so.1" -o host
$CC -E -P -x c "$INPUTS/planted.ptx" -o planted.ptx

while read -r kernel message; do
  check "it finds $kernel" refuses "violation: $message" ./host planted.ptx "$kernel"
done <<'TABLE'
past_end             out of bounds: 4 bytes at offset 512 of allocation
before_start         out of bounds: 4 bytes at offset -4 of allocation
past_shared          out of bounds: 4 bytes at offset 256 of tile
past_local           out of bounds: 4 bytes at offset 8 of own
past_parameter       out of bounds: 4 bytes at offset 8 of array
generic_as_shared    out of bounds: .* in shared memory
misaligned           misaligned: 8 bytes
underaligned         misaligned: 8 bytes
unset                %y is read before it is set
traps                a trap
same_word            race with a write by thread 0
across_blocks        race with a read by another block
byte_of_word         race with a read by another block, at offset 4 
no_barrier           race with a read by thread 31, at offset 128 of shared
no_second_barrier    race with a write by thread 31
read_during_atomics  race with a write by other threads
stale                race with a write by this launch, which ld.global.nc
two_barriers         divergent barrier
not_uniform          a uniform branch diverges
not_member           a thread is not in its own member mask
deadlock             deadlock
TABLE

check "a sound kernel passes" prints '^1 80 2020202$' ./host planted.ptx sound
check "its work is counted" counted '.launches == 1 and .threads == 128
  and .barriers == 2 and .atomics == 128 and .bytes_up == 512 and .bytes_down == 512'
check "a warp's threads can share a lock" prints '^0 80 ' ./host planted.ptx locked
check "a plain multiply fuses" prints '^33800000 ' ./host planted.ptx fused
check "one with .rn does not" prints '^0 ' ./host planted.ptx unfused
check "a row takes 4 sectors a warp" counted '.store_requests == 4
  and .store_bytes == 512 and .store_sectors == 16'
./host planted.ptx columns
check "a column takes more" counted '.load_requests == 4 and .load_sectors == 64
  and .shared_requests == 4 and .shared_passes == 8'

while IFS='|' read -r statement message; do
  sed "s/trap;/$statement/" planted.ptx >bad.ptx
  check "it rejects $statement" refuses "bad PTX: .*$message" ./host bad.ptx sound
done <<'TABLE'
add.u32 %x, %a, 1;|%a is not a register for a .u32
add.f32 %f, %f, %x;|%x is not a register for a .f32
shl.b64 %a, %a, %a;|%a is not a register for a .u32
add.u8 %x, %x, 1;|add.u8 is wrong
div.f32 %f, %f, %f;|div.f32 is wrong
cvt.f32.s32 %f, %x;|cvt.f32.s32 is wrong
setp.neu.s32 %low, %x, %x;|setp.neu.s32 is wrong
mov.f32 %f, 1;|is not a .f32
mov.u32 %z, 1;|%z is not declared
bra nowhere;|there is no label nowhere
.shared .b8 big[49153]; mov.u32 %s, big;|too much shared memory
trap; \/* é *\/|not ASCII
TABLE

check "a tall grid" refuses 'grid of \(2, 65536, 1\)' ./host planted.ptx sound 65536 1
check "an empty grid" refuses 'grid of \(2, 0, 1\)' ./host planted.ptx sound 0 1
check "a large block" refuses 'block of \(1025, ' ./host planted.ptx sound 1 1025
check "a thread with no context" refuses 'no current context' ./host new_thread
check "a forked child cannot start" refuses 'cuInit gives 3' ./host child
check "or go on" refuses 'called after a fork' ./host child
check "a device address crashes the host" prints 139 \
  env ASAN_OPTIONS=handle_segv=0 TSAN_OPTIONS=handle_segv=0 bash -c './host dereference; echo $?'
check "a copy past the end" refuses 'out of bounds: 512 bytes at offset 1' ./host long_copy
check "a use after a free" refuses 'out of bounds' ./host use_after_free
CUDA_SIM_DEVICES=2 check "another device's stream" \
  refuses 'not one of the current context' ./host foreign_stream
check "missing waits give stale data" prints '^1 0 2$' ./host streams
check "it knows its own pointers" prints '^2 1$' ./host pointers

CUDA_SIM_DEVICES=0 check "no device" refuses 'cuInit .*error 100' ./host pointers
CUDA_SIM_MEMORY=2600 check "a memory limit" prints '^0 0 2 $' ./host allocations
CUDA_SIM_FAIL_AT=7 check "a failure that passes" prints '^0 999 0 $' ./host allocations
check "it is counted" counted '.injected == 1 and .calls == 8'
CUDA_SIM_FAIL_IN=cuMemAlloc CUDA_SIM_FAIL_AT=3 CUDA_SIM_FAIL_WITH=700 \
  check "a failure that sticks" prints '^0 700 700 $' ./host allocations

command -v ptxas >/dev/null || skip "ptxas is not installed"
CUDA_SIM_PTXAS=1 ./host planted.ptx sound
check "ptxas takes a module" counted '.assembled == 1 and .most_registers > 0'
sed 's/trap;/trap.x;/' planted.ptx >bad.ptx
CUDA_SIM_PTXAS=1 check "and refuses a bad one" refuses 'ptxas fails' ./host bad.ptx sound
