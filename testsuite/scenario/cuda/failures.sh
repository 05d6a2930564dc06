# Each call of the driver fails in turn, and no update is lost or made twice.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/cuda/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

export DAVIT_DEVICE=cuda DAVIT_FORCE=1
build failures

# survives CASE ERROR [EXCUSE]: true if CASE is right and silent with ERROR at
# each call.  With an EXCUSE, it may instead end with a message that has it.
survives() {
  local call output status
  for ((call = 1; ; call++)); do
    status=0
    output=$(CUDA_SIM_FAIL_AT=$call CUDA_SIM_FAIL_WITH=$2 ./failures "$1" 2>&1) || status=$?
    if [[ $status -eq 134 && $# -eq 3 && $output == davit:*$3* ]]; then
      continue
    elif [[ $status -ne 0 || -n $output ]]; then
      echo "at call $call, status $status: $output"
      return 1
    fi
    ! grep -Eq '"injected": *0' "$CUDA_SIM_COUNTS" || break
  done
  [ $call -gt 30 ] && reports bump cuda
}

check "host arrays, with an unknown error" survives host 999
check "... with no memory" survives host 2
check "... with a lost GPU" survives host 700
DAVIT_DISABLE=long-chunks check "results that come back chunk by chunk" survives chunks 999
DAVIT_DISABLE=long-chunks check "... with a lost GPU" survives chunks 700
check "a resident array, with an unknown error" survives resident 999
check "... with a lost GPU" survives resident 700 ILLEGAL_ADDRESS

check "the failure is reported" \
  runs 'bump cpu cuda_reason==gpu-failed cuda_error~^cuLaunchKernel.*999' \
  CUDA_SIM_FAIL_IN=cuLaunchKernel ./failures host
check "... and the GPU is then left alone" \
  runs 'bump cpu calls.cpu==2' CUDA_SIM_FAIL_IN=cuLaunchKernel ./failures resident
check "refused code is loaded only once" \
  runs 'bump cpu cuda_error~^cuModuleLoad' CUDA_SIM_FAIL_IN=cuModuleLoad CUDA_SIM_FAIL_WITH=218 \
  ./failures resident
check "the loss of a resident array is loud" aborts 'bump: .*only the GPU has.*ILLEGAL' \
  CUDA_SIM_FAIL_IN=cuLaunchKernel CUDA_SIM_FAIL_AT=3 CUDA_SIM_FAIL_WITH=700 ./failures resident
