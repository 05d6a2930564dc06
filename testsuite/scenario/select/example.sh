# The example: trace, rebuild and rerun.
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

cp "$SOURCE"/examples/tensor/{*.[ch],Makefile} .
chmod u+w ./*
MAKEFLAGS='' make -s DAVIT_CFLAGS="$TEST_CFLAGS $PLUGIN_FLAG -Werror" DAVIT_LIBS="$DAVIT_LIBS" >/dev/null

DAVIT_DEVICE=off ./model-full >expected
check "the small model gives the same output" diff expected <(DAVIT_FORCE=1 ./model-small)
check "from a compiled kernel" reports mm_Float cpu
check "it lacks the other dtypes" refuses 'lacks the dtype' ./model-small double
check "the trace fits the library" davit select check selected.yaml model-full

code_and_ir() { size -A "$1" | awk '/^(\.text|davit_regions) / { sum += $2 } END { print sum }'; }
full=$(code_and_ir model-full) small=$(code_and_ir model-small)
echo "code and IR: $full bytes, then $small"
check "code and IR shrink by 85%" test $((100 * small)) -le $((15 * full))
