# The run report accounts for the whole run.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

! is_sanitized || skip "a sanitizer's time would be in the shares"
export DAVIT_FORCE=1 DAVIT_THREADS=1
cp "$INPUTS/shares.c" .
davit_cc -O2 '-fplugin-arg-davit-kernels=k_*' shares.c -o app

line_of() { grep -n "$1" shares.c | cut -d: -f1; }
serial=$(line_of Serial)
says() { prints "$1" davit report "${@:2}" report.json; }

# takes LEAST MOST CONDITION: the seconds of the places that meet it.
takes() {
  jq -e "[.places[] | select($3) | .seconds] | add | . >= $1 and . <= $2" report.json
}

check "samples wake no sleeper" ./app everywhere
check "a variant's time is in its hot loop" takes 0.25 9 ".variant and .line == $serial"
check "... with that loop's reason" says "loop at line $serial: as the source has it"
check "... and not the other's lanes" says 'ran on a variant'
check "... and its source" says "^ +$serial . +for" --source
check "a loop that was not taken has its time and reason" \
  takes 0.15 0.25 '.function == "k_refused" and .obstacle == "volatile"'
check "... and so has one that is not marked" \
  takes 0.06 0.14 '.function == "unmarked" and .obstacle == "unmarked"'
check "sleep is told apart" says '%  asleep'
check "... and so is the wait for the compiler" says "%  waiting for Davit's compiler"
check "the shares add up" prints '^(99|100|101)$' \
  sh -c "davit report --top 99 report.json | awk '\$2 ~ /%\$/ && \$1 ~ /^[0-9.]+\$/ { sum += \$2 } END { printf \"%.0f\", sum }'"
check "a machine with no GPU hears of none" is_silent sh -c 'davit report report.json | grep GPU'

DAVIT_DEVICE=off ./app everywhere
check "original loops are told apart too" takes 0.25 0.45 "(.variant | not) and .line == $serial"
strip app -o stripped
check "stripping removes the map" is_silent sh -c 'readelf -S stripped | grep lines.davit'
DAVIT_DEVICE=off ./stripped everywhere
check "... and the time then goes to the program" takes 0.6 0.8 '.object == "stripped"'

./app overlapping
check "the reason is the one that cost most, with its arrays" \
  says 'overlap.*writes target and reads source'
check "... while the key keeps the last call's" reports k_shift 'reason!=overlap'

./app with_workers
check "forked workers count, though they call _exit" says '3 processes took'
check "... with their calls" says '\(3 calls\)'
./app overlapping
check "... but not those of an earlier run" says 'The run took'
check "sampling ends at an exec" ./app replaced

unset DAVIT_FORCE
./app many_small
check "a run of small calls is counted by its credit" \
  jq -e '.regions[0] | .calls_estimated and (.calls.original - 1e6 | fabs < 1e4)' report.json

cat >old.json <<'END'
{"version": 1, "regions": [
  {"kernel": "a", "file": "a.c", "line": 1, "calls": {"original": 2, "cpu": 0, "cuda": 0},
   "threads": 1, "lanes": 1, "seconds": 1, "reason": "overlap"},
  {"kernel": "b", "file": "a.c", "line": 9, "calls": {"original": 0, "cpu": 3, "cuda": 0},
   "threads": 2, "lanes": 8, "seconds": 3, "reason": null}]}
END
check "a report with no places has shares of its regions" prints '75.0%  b at a.c:9' davit report old.json
check "... and their reasons" prints 'overlap: an array' davit report old.json
jq '.places = [{"seconds": "long"}]' old.json >bad.json
check "a bad place is named" refuses "'seconds' is not a time" davit report bad.json
