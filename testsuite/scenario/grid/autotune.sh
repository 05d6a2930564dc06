# Autotuning tries each value on real calls, and remembers the fastest.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export DAVIT_FORCE=1 DAVIT_THREADS=2
davit_cc -O2 "$INPUTS/tuned.c" -o tuned
plain_cc -O2 "$INPUTS/tuned.c" -o plain
trials='16 16 16 32 32 32 64 64 64'

check "each value is tried, and no run is repeated" \
  prints "^$trials 32 32 ran 11$" ./tuned 32 11
check "... each in a variant of its own" reports count cpu threads compiles==3
check "the next process starts with the fastest" prints '^32 32 ran 2$' ./tuned 32 2
check "the cache lists the choice" prints '32 at .*tuned.c' davit cache list
check "another key is tuned afresh" prints "^$trials 64 ran 10$" ./tuned 64 10
check "so is another number of threads" prints '^16 ran 1$' env DAVIT_THREADS=3 ./tuned 32 1
check "runs that wait for a variant do not count" \
  prints '^(16 ){12}ran 12$' env -u DAVIT_FORCE DAVIT_CACHE="$PWD/cold" CLOCK_TICK=1 ./tuned 32 12

truncate --size=-1 "$DAVIT_CACHE"/autotune-*
check "a damaged choice is made again" prints "^$trials 32 ran 10$" ./tuned 32 10
check "... and kept" prints '^32 ran 1$' ./tuned 32 1
check "with Davit off it is the first value" prints '^16 ran 1$' env DAVIT_DEVICE=off ./tuned 32 1
check "and without the plugin" prints '^(16 ){4}ran 4$' ./plain 32 4
