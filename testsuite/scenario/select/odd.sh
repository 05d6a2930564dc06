# Unusual operators under unusual flags: trace, rebuild, and leave all out.
# shellcheck shell=bash source=testsuite/scenario/select/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

names=(odd::{setjmp,const,inline,openmp,second,alias,goto,recursive,kernel})
values='4|5|6|45|12|12|7|9|14850'
echo 'operators: {}' >nothing.yaml

for flags in '-O2 -g -fcompare-debug' '-O3 -flto' '-O1 -fsanitize=undefined -save-temps' \
  '-Os -fwhole-program -fexceptions -fnon-call-exceptions' \
  '-Og --param ggc-min-expand=0 --param ggc-min-heapsize=0' -O0; do
  # shellcheck disable=SC2086
  build() { davit_cc $flags -w -fopenmp -fchecking odd.c "$@" -o app; }
  rm -f run.yaml
  build "$TRACE"
  check "$flags: traced" gives "$values" env DAVIT_TRACE=run.yaml ./app "${names[@]}"
  build "$SELECT=run.yaml"
  check "$flags: rebuilt" gives "$values" ./app "${names[@]}"
  build "$SELECT=nothing.yaml" -g0
  check "$flags: left out" lacks 'odd_' app
done
check "a static that nothing ever used is no business of the selection" grep -q 'kept at -O0' app
