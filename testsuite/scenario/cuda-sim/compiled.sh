# The simulator gives the host's results on PTX from other compilers.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export LD_LIBRARY_PATH=$CUDA_SIM
plain_cc -O1 "$INPUTS/run-compiled.c" "$LD_LIBRARY_PATH/libcuda.so.1" -o run

if command -v nvcc >/dev/null; then
  nvcc -ptx -fmad=false "$INPUTS/compiled.cu" -o nvcc.ptx
  check "nvcc's code" ./run nvcc.ptx
  headers=$(dirname "$(command -v nvcc)")/../include
  if [ -d "$headers/cute" ]; then
    nvcc -ptx -arch=sm_80 -std=c++17 -I"$headers" "$INPUTS/matrices.cu" -o matrices.ptx
    check "CuTe's products" ./run bytes halves bfloats singles doubles matrices.ptx
  else
    unsupported "CuTe's products" "CUTLASS is not installed beside nvcc"
  fi
else
  echo "UNSUPPORTED: nvcc is not installed"
fi

clang=$(compgen -c clang | grep -Ex 'clang(-[0-9]+)?' | sort -V | tail -n 1) ||
  skip "clang is not installed"
for level in -O0 -O2; do
  "$clang" -x cuda --cuda-device-only -nocudainc -nocudalib -S -w $level \
    --cuda-gpu-arch=sm_70 -Xclang -target-feature -Xclang +ptx63 \
    -ffp-contract=off -fno-math-errno "$INPUTS/compiled.cu" -o clang.ptx
  check "clang's code at $level" ./run clang.ptx
done
