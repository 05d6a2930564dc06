# A sample of the random contractions, and of the loops whose addresses may collide.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

sample() { "$SOURCE/testsuite/long/run" "$1" --jobs 1 --results "$PWD/$1" 1-40 | tee summary; }

check "40 contractions and chains have plain GCC's bits" prints '^4 passed, 0 failed' sample tensors
check "some run in tiles" grep 'tiles of rows' summary
check "so have 40 loops whose addresses may collide" prints '^4 passed, 0 failed' sample addresses
check "some have their parts checked" grep 'parts checked' summary
