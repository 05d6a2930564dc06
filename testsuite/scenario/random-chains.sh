# A sample of the random chains of loads.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

sample() { "$SOURCE/testsuite/long/run" chains --jobs 1 --results "$PWD/chains" 1-30 | tee summary; }

check "30 kernels follow no pointer that their source does not" \
  prints '^3 passed, 0 failed' sample
check "most run as variants" grep -E '\([5-9][0-9]\.[0-9]%\) used threads' summary
