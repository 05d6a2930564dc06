# Builds are reproducible, and a region's hash follows its code alone.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

# The 16 bytes after the first four words of the first description.
hash_of() {
  davit_cc -O2 -c "$1" -o hashed.o 2>/dev/null
  objcopy -O binary --only-section=davit_regions hashed.o section
  od -An -tx1 -j16 -N16 section
}

echo 'static inline float f (float x) { return x + 1; }' >helper.h
cat >first.c <<'SOURCE'
#include "helper.h"
__attribute__ ((davit_kernel)) void map (int n, float *x)
{ for (int i = 0; i < n; i++) x[i] = f (x[i]); }
SOURCE
(printf '/* A new comment.  */\n\n' && cat first.c) >moved.c

before=$(hash_of first.c)
check "moving the code keeps the hash" test "$before" = "$(hash_of moved.c)"
sed -i 's/+ 1/+ 2/' helper.h
check "editing a helper changes it" test "$before" != "$(hash_of first.c)"

check "descriptions and regions are aligned for their 64-bit members" \
  test "$(davit_cc -O2 -S first.c -o - | grep -B2 '\.davit_\(info\|region\)[.0-9]*, *[@%]object' |
    grep -Ec '\.align\s+([83]|64|6)$')" = 2

for folder in one two; do
  mkdir $folder
  cp "$INPUTS"/small.[ch] $folder
  davit_cc -O2 -g -ffile-prefix-map="$PWD/$folder"=. -gno-record-gcc-switches \
    -c "$PWD/$folder/small.c" -o $folder.o 2>/dev/null
done
check "two builds give one object" cmp one.o two.o
