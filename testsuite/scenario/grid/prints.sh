# davit_print and davit_static_print say the same on every path.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export DAVIT_FORCE=1 DAVIT_THREADS=3
davit_cc -O2 "$INPUTS/prints.c" -o davit
plain_cc -O2 "$INPUTS/prints.c" -o plain
./plain | sort >expected

check "a line has its place, program and values" \
  grep -E 'prints.c:1[45]: program \(2, 1, 0\): x 40.5\|-16\|0x5000000000\|200\|z 100%$' expected
check "each program prints" prints '^6$' grep -c program.\( expected
check "a static print comes once for each set of values" \
  prints '^3$' grep -cE 'prints.c:9: block (16|32), gain (0.5|2)$' expected
check "variants print the same" cmp expected <(./davit | sort)
check "... from threads, each for its float constant" reports scale cpu threads compiles==3
check "so do the original loops" cmp expected <(DAVIT_DEVICE=off ./davit | sort)

export DAVIT_DEVICE=cuda LD_LIBRARY_PATH=$CUDA_SIM
check "and the GPU" cmp expected <(./davit | sort)
check "... which ran every call" reports scale cuda
check "a static print of many programs fits its log" prints 'block 1, gain 3$' ./davit many
check "... so they stay there" reports scale cuda
