# A sample of the PTX back end's cases, on the simulator; check-ptx runs them
# all.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export LD_LIBRARY_PATH=$BUILD/testsuite/cuda-sim
passes='^[1-9][0-9]* [a-z]+ checked, 0 failed'

check "generated cases agree with the interpreter" \
  prints "$passes" ptx-cases 0 $(($(backend-cases) + 1500)) 2
for program in "$SOURCE"/testsuite/long/backend/gpu/*.ir; do
  [[ $program != */x86-* || $(uname -m) == x86_64 ]] || continue
  check "${program##*/}" prints "$passes" ptx-cases "$program"
done
check "the math functions are within 4 ULP" prints "$passes" math-cases 4096

command -v ptxas >/dev/null || skip "ptxas is not installed"
check "ptxas takes the code" prints "$passes" \
  env CUDA_SIM_PTXAS=1 ptx-cases 0 "$(backend-cases)" 89
