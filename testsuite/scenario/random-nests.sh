# A sample of the random loop nests: some of each pattern.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

sample() {
  "$SOURCE/testsuite/long/run" nests --jobs 1 --results "$PWD/nests" \
    1000001-1000020 2000001-2000010 3000001-3000010 4000001-4000005 | tee summary
}

check "45 nests give plain GCC's bits" prints '^45 passed, 0 failed' sample
check "most run on threads and vectors" \
  grep -E '\([7-9][0-9]\.[0-9]%\) used threads, .*\([6-9][0-9]\.[0-9]%\) vectors' summary
