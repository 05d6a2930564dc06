# Variants race the original loops, the cache remembers who won, and compiles
# must be earned.  The program's clock says which is faster.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

davit_cc -O2 -D_GNU_SOURCE "$INPUTS/races.c" "$INPUTS/visit.c" -o races
export DAVIT_THREADS=1 CLOCK_TICK=1 KERNEL=visit#1
fast=(ORIGINAL=1000 VARIANT=250) slow=(ORIGINAL=1000 VARIANT=3000)

DAVIT_FORCE=1 ./races 100 1
DAVIT_FORCE=resume ./races 100 1
cp -a "$DAVIT_CACHE" compiled

# compiled COMMAND...: runs COMMAND on a cache that has variants, and no record.
compiled() {
  rm -rf "$DAVIT_CACHE"
  cp -a compiled "$DAVIT_CACHE"
  "$@"
}

for rows in 100 10001; do
  check "$rows rows: a faster variant is timed against the original loops" \
    compiled runs 'calls.original>0 calls.original<=6' "${fast[@]}" ./races $rows 100
  check "... once and for all" runs 'calls.original<=1 compiles==0' "${fast[@]}" ./races $rows 100
  check "$rows rows: a slower one is dropped" \
    compiled runs 'calls.cpu>0 calls.cpu<=9 reason==slower' "${slow[@]}" ./races $rows 100
  check "... and the next run knows" runs 'original reason==slower' "${slow[@]}" ./races $rows 100
done
check "another size has a race of its own" runs 'calls.cpu>90' "${fast[@]}" ./races 1000 100
check "so has another program" \
  runs 'calls.cpu>90' "${fast[@]}" bash -c 'exec -a other ./races 10001 100'
check "the original loops win a tie" \
  compiled runs 'reason==slower' ORIGINAL=1000 VARIANT=1000 ./races 100 200
check "a race of long calls goes on from run to run" \
  compiled runs cpu "${slow[@]}" ./races 30001 1
for _ in 1 2; do env "${slow[@]}" ./races 30001 1; done
check "... to its end" runs 'original reason==slower' "${slow[@]}" ./races 30001 1
check "the cache lists a record" prints 'record . of races .*races of 1 variants' davit cache list
for entry in "$DAVIT_CACHE"/*.so; do
  [ -e "compiled/${entry##*/}" ] || truncate --size=-1 "$entry"
done
check "a damaged record is only a miss" runs cpu "${slow[@]}" ./races 30001 1
check "a limit on the size of files does not end the program" \
  compiled env -u DAVIT_REPORT "${slow[@]}" \
  bash -c 'ulimit -f 1 && exec ./races 100 100'

copy_from_now_on
check "a first run compiles what has a large share of its time" \
  cold runs 'compiles==1' "${fast[@]}" ./races 100 200
eventually is_idle
check "... but not a small share" cold runs 'compiles==0 reason==cold' "${fast[@]}" ./races 100 200 5000000
check "the second run does" runs 'compiles==1' "${fast[@]}" ./races 100 200 5000000
eventually is_idle
cold true
for _ in 1 2 3; do env "${fast[@]}" ./races 100 200 50000000; done
check "what three runs have passed over needs more than they asked" \
  runs 'compiles==0' "${fast[@]}" ./races 100 200 5000000
check "... but can still get it" runs 'compiles==1' "${fast[@]}" ./races 100 200
eventually is_idle
unset DAVIT_JIT

mv prepared without-whole
rm "without-whole/$(DAVIT_CACHE=whole DAVIT_FORCE=1 ./races 100 1 && cd whole && echo visit-*.so)"
export DAVIT_CACHE=$PWD/without-whole
check "a long call moves to its continuation" runs 'resumed==1' "${fast[@]}" ./races 200001 1
eventually is_idle
check "... and the next run has the whole variant" runs 'cpu compiles==0' "${fast[@]}" ./races 200001 1

cat >runs.c <<'END'
__attribute__ ((noipa)) int
runs (int rows, int n, float *y, int room)
{
  for (int row = 0; row < rows; row++)
    for (int i = 0; i < n; i++)
      {
        if (i >= room)
          return 1;
        y[row * n + i] = (float) i / 3;
      }
  return -1;
}
int main (void)
{
  static float y[1 << 20];
  for (int call = 0; call < 9999; call++)
    runs (1 << 10, 1 << 10, y, 2);
}
END
davit_cc -O2 -fplugin-arg-davit-kernels=runs runs.c -o runs && ./runs
check "a nest that keeps leaving by a check is given up" \
  jq -e '.regions[] | select(.line == 4) | .reason == "uncounted"' "$DAVIT_REPORT"
