# The table across objects, archives, libraries and linkers.
# shellcheck shell=bash source=testsuite/scenario/select/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

davit_cc -O2 -fPIC -ffunction-sections -fdata-sections -c library.c far.c
ar rc libops.a library.o far.o
check "the operators of a file share one constructor" \
  prints '^\.init_array\.00100 +8 ' size -A library.o

echo 'operators: {eye.m: }' >one.yaml
davit_cc -O2 -ffunction-sections -c $SELECT=one.yaml far.c -o no-far.o
for linker in bfd gold lld; do
  if ! plain_cc -fuse-ld=$linker -shared -x c /dev/null -o empty.so 2>/dev/null; then
    echo "UNSUPPORTED: ld.$linker is not installed, or this GCC cannot use it"
    continue
  fi
  flags=("-fuse-ld=$linker" "-Wl,--gc-sections")
  davit_cc "${flags[@]}" caller.o -Wl,--whole-archive libops.a -Wl,--no-whole-archive -o app
  check "$linker: an archive, with --gc-sections" gives '3|21|30|46' \
    ./app eye.m_out nn::calls_far nn::private @nn.Thing
  davit_cc "${flags[@]}" -s caller.o no-far.o -o app
  check "$linker: what was left out is still known" prints 'left out' ./app nn::far
done
davit_cc caller.o libops.a -o app
check "an archive that is not linked whole is suspected" prints 'linked whole' ./app eye

davit_cc -O2 -flto -flto-partition=max -Wl,--gc-sections library.c far.c caller.c -o app
check "LTO" gives '21|30|46' ./app nn::calls_far nn::private @nn.Thing

davit_cc -shared library.o far.o -o libops.so
davit_cc caller.o -Wl,--no-as-needed ./libops.so -o app
check "a shared library" gives '21|46' ./app nn::calls_far @nn.Thing

cat >rival.c <<'END'
#include <davit.h>
typedef long big;
DAVIT_OPERATOR ("eye") int rival (int x) { return x; }
DAVIT_OPERATOR ("wide") big wide (const big *restrict x) { return *x; }
DAVIT_OPERATOR ("same") signed same (const signed x) { return x; }
END
davit_cc -shared -fPIC -fvisibility=hidden -O2 -flto rival.c -o librival.so
check "a name in two modules is reported with both places" \
  prints "'eye' is registered twice: at library.c:[0-9]+ and at rival.c:3" \
  ./app open=./librival.so eye
check "until one is unloaded" gives "6|1|no such operator: 'same'" \
  ./app open=./librival.so same close eye same
check "and it can come back" gives '6|6' \
  ./app open=./librival.so same close open=./librival.so same
check "another signature is refused" \
  prints "signature 'long int \(long int const \*\)', not 'int \(int\)'" \
  ./app open=./librival.so wide
cp libops.so libcopy.so
check "one definition that is loaded twice is no rival" gives 1 ./app open=./libcopy.so eye

check "a callee in another file is named" refuses "warning: .*left out operator 'nn::far'" \
  build_with nn::calls_far
check "by the compiler too" grep -q "note: .*uses operator 'nn::far'" .printed
davit_cc -c $SELECT=selected.yaml library.c far.c
davit select closure selected.yaml library.o far.o caller.o -o closed.yaml
build_with "$(cat closed.yaml)"
check "the closure links, and adds no roots" gives '21|nn::calls_far' ./app nn::calls_far list
check "an archive of full objects gives the same" \
  diff closed.yaml <(echo nn::calls_far | davit select closure - libops.a)

cat >direct.c <<'END'
int backward (int), keyed_default (int), keyed_double (int);
extern int (*const thing) (int);
int main (void) { return backward (0) + keyed_default (0) + keyed_double (0) + thing (0) != 56; }
END
plain_cc -c direct.c
echo 'et_kernel_metadata: {nn::keyed: []}' | davit select closure - direct.o libops.a -o closed.yaml
davit_cc $SELECT=closed.yaml direct.o library.c far.c -o app
check "code built without the plugin has needs too" ./app
check "and gets no more than those" lacks keyed_float app
