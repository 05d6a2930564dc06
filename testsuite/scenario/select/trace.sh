# Tracing a run, and building again from the trace.
# shellcheck shell=bash source=testsuite/scenario/select/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

davit_cc -O2 -fchecking $TRACE library.c far.c caller.o -o traced
run=(nn::calls_near nn::calls_far nn::backward 'odd: "name" \ #1' nn::typed
  dtype=8 nn::typed @nn.Thing 'key=v1/7;0,1' nn::keyed 'key=v1/3;0' nn::keyed)
DAVIT_TRACE=run.yaml ./traced "${run[@]}" >expected

says() { prints "$2" davit select why "$1" "${3:-run.yaml}"; }
check "what is looked up is a root" says nn::calls_near 'root: yes, training: no'
check "what only operators call is not" says nn::near 'root: no'
check "a backward function is for training" says nn::backward 'training: yes'
check "what did not run is absent" says eye 'not selected'
check "unless another file needs it to link" says eye.m 'is selected .root: no'

for level in -O0 -O2; do
  davit_cc $level $SELECT=run.yaml library.c far.c caller.o -o app
  check "$level: the rebuilt program does the same run" diff expected <(./app "${run[@]}")
  check "$level: and has no more" lacks 'private|double_arm|keyed_float|eye_m_out' app
done

DAVIT_TRACE=none.yaml ./traced
check "a run that uses nothing gives a selection of nothing" says eye 'not selected' none.yaml
rm -f run.yaml
DAVIT_TRACE=run.yaml ./app eye
check "a program without hooks writes none" test ! -e run.yaml

names=(eye eye.m_out nn::near nn::calls_near nn::private nn::typed)
DAVIT_TRACE=one.yaml ./traced "${names[@]}" >/dev/null
for name in "${names[@]}"; do
  DAVIT_TRACE=shared.yaml ./traced "$name" die >/dev/null &
  DAVIT_TRACE=own-%p.yaml ./traced "$name" >/dev/null &
done
wait
check "processes that share a file merge, even if they die" diff one.yaml shared.yaml
check "so do files of their own" \
  diff <(davit select merge one.yaml) <(davit select merge own-*.yaml)
check "a file that cannot be written is told" \
  prints 'cannot write the trace to .*no/such' env DAVIT_TRACE=no/such ./traced eye

davit_cc -shared -fPIC $TRACE library.c far.c -o libops.so
davit_cc caller.o -o app
DAVIT_TRACE=loaded.yaml ./app open=./libops.so "${names[@]}" close >/dev/null
check "a library that is unloaded is traced" diff one.yaml loaded.yaml
