# The assertions on run reports fail when they should.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

cat >"$DAVIT_REPORT" <<'JSON'
{"version": 1, "regions": [
  {"kernel": "f", "line": 20, "calls": {"original": 2, "cpu": 0, "cuda": 0},
   "cuda_reason": "no-gain",
   "threads": 1, "lanes": 1, "plan": null, "reason": "overlap"},
  {"kernel": "f", "line": 12, "calls": {"original": 0, "cpu": 3, "cuda": 0},
   "cuda_reason": "gpu-failed",
   "threads": 2, "lanes": 8, "plan": "tile 32", "reason": null}]}
JSON

check "true conditions" \
  reports 'f#1' cpu threads vectors reason==null 'plan~tile \d+' 'lanes>=8'
check "the second region" reports 'f#2' original serial reason==overlap
check "every region counts" refuses 'not .*threads>1' reports f threads
check "a reason for staying off the GPU" reports 'f#2' cuda-or-reason
check "a failure is no reason" refuses 'not cuda-or' reports 'f#1' cuda-or-reason
check "only some reasons excuse" refuses 'not cuda-if' reports 'f#2' cuda-if-able
check "a missing kernel" refuses 'no region of g' reports g serial
check "an absent kernel" reports g absent
check "a present kernel" refuses 'expected no region' reports f absent
check "a misspelt key" refuses 'no key thread' reports f 'thread<5'
check "a misspelt word" refuses 'bad condition' reports f vector
