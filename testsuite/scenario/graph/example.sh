# The network of examples/graph gives one answer however it is built and run.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/cuda/inputs/common.sh
. "$TEST_FOLDER/../cuda/inputs/common.sh"

export DAVIT_FORCE=1
flags=(-O2 -std=c11 -Wall -Wextra -Wpedantic -Werror "$SOURCE/examples/graph/main.c")
read -ra libraries <<<"$DAVIT_LIBS"
gives_expected() { env "$@" | cmp expected -; }

plain_cc "${flags[@]}" "${libraries[@]}" -o plain
DAVIT_DEVICE=off ./plain 3 >expected
check "without the plugin it gives three sums" test "$(grep -c 'add up to [1-9]' expected)" = 3

davit_cc "${flags[@]}" -o network
check "on the CPU it gives the same" gives_expected DAVIT_DEVICE=cpu ./network 3
check "... on threads and vectors" reports dense cpu calls.cpu==12 threads vectors
check "... in the grid kernel too" reports mix cpu vectors
check "it has a diamond of edges" test "$(./network dot | grep -o 'n. -> n.' | xargs)" = \
  "n0 -> n1 n0 -> n2 n1 -> n3 n2 -> n3 n3 -> n4"

check "on the GPU it gives the same" gives_expected ./network 3
check "... with every call there" reports dense cuda
check "... the grid's too" reports mix cuda
mv "$CUDA_SIM_COUNTS" three.json
./network 4 >/dev/null
check "a run copies its 24 x 40 inputs up and its 24 x 10 outputs back, and no more" \
  counted ".bytes_up - $(jq .bytes_up three.json) == 3840 and .bytes_down == 4 * 960"

clang=${CLANG:-clang-22}
command -v "$clang" >/dev/null || skip "$clang is missing, so the build with it is not tried"
CC=$clang plain_cc "${flags[@]}" "${libraries[@]}" -o clang
check "with clang it gives the same" gives_expected ./clang 3
CC=$clang plain_cc -O2 "$SOURCE/testsuite/exec/graph/arguments.c" "${libraries[@]}" -o clang
check "... and arguments of every kind arrive" ./clang
