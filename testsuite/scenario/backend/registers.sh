# Wide vectors become as many registers as there are, and stay in them.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

[ "$HOSTTYPE" = x86_64 ] || skip "this reads x86 assembly"

# tile MODE LANES: six rows of a matrix product.
tile() {
  local row type=f32x$2 results=() carried=() next=()
  for row in {0..5}; do
    results+=("%c$row") carried+=("%sum$row = $type 0.0") next+=("%next$row")
  done
  local IFS=,
  echo "function tile {
    %p = input ptr slot=2
    %n = input i64 slot=3
    ${results[*]} = for %k = 0 to %n with ${carried[*]} {
      %offset = mul i64 %k, 1024
      %q = ptradd ptr %p, %offset
      %b = load $type %q"
  for row in {0..5}; do
    echo "%at$row = ptradd ptr %q, $((512 + 4 * row))
      %a$row = load f32 %at$row
      %all$row = splat $type %a$row
      %product$row = fmul $1 $type %all$row, %b
      %next$row = fadd $1 $type %sum$row, %product$row"
  done
  echo "yield true, ${next[*]} }"
  for row in {0..5}; do
    echo "%to$row = ptradd ptr %p, $((256 * row))
      store %to$row, %c$row"
  done
  echo "}"
}

has() { [ "$(grep -Ec -- "$2" tile.s)" -eq "$1" ]; }

for shape in x86-64-v4:64:24 x86-64-v3:16:12; do
  IFS=: read -r level lanes sums <<<"$shape"
  for mode in '' relaxed; do
    tile "$mode" "$lanes" |
      davit-opt --target="$level" --output=tile.s floats cpu-host..cpu-schedule -
    name="$level ${mode:-exact}"
    check "$name: nothing is spilled" has 0 '\(%r[sb]p\)'
    check "$name: broadcasts are from memory" has 6 'vbroadcastss\s+-?[0-9]*\('
    check "$name: the upper halves are cleared" grep -q vzeroupper tile.s
    if [ "$mode" ]; then
      check "$name: every product is fused" has "$sums" vfmadd
    else
      check "$name: no product is fused" has "$sums" vmulps
    fi
  done
done
