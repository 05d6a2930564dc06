# The benchmarks' five basic kernels, at odd sizes, use threads and vectors.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

plain_cc -O2 -c "$SOURCE/bench/driver.c"
hash_of() { "$1" 0 0.111 | cut -d' ' -f3; }

for file in "$SOURCE"/bench/basic/*.c; do
  name=$(basename "$file" .c)
  plain_cc -O2 -I"$SOURCE/bench" "$file" driver.o -o plain
  davit_cc -O2 -I"$SOURCE/bench" "$file" driver.o -o davit
  expected=$(hash_of ./plain)
  actual=$(DAVIT_FORCE=1 DAVIT_THREADS=3 hash_of ./davit)
  check "$name gives plain GCC's bits" test "$expected" = "$actual"
  check "$name runs on threads and vectors" reports "$name" cpu threads vectors
done
