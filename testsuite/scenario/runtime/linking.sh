# A variant stands only for the very functions that it was linked to.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export DAVIT_FORCE=1 DAVIT_THREADS=3
cat >app.c <<'SOURCE'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define KERNEL __attribute__ ((davit_kernel, noipa)) void
double shape (double);
static double x[5000];
KERNEL by_name (int n) { for (int i = 0; i < n; i++) x[i] = shape (i); }
KERNEL by_pointer (int n, double (*f) (double)) { for (int i = 0; i < n; i++) x[i] = f (i); }
KERNEL allocates (int n) {
  for (int i = 0; i < n; i++) {
    double *t = malloc (n * sizeof *t);
    for (int j = 0; j < n; j++) t[j] = x[i] + j;
    x[i] = t[i];
    free (t);
  }
}
KERNEL draws (int n, FILE *out) {
  for (int i = 0; i < n; i++) {
    double z = x[0] + i;
    for (int k = 0; k < 50; k++) z = z / 2 + 1 / (z + 1);
    fprintf (out, "%a\n", z);
  }
}
int main (int count, char **words) {
  if (count == 1) by_name (5000);
  else if (!strcmp (words[1], "allocates")) allocates (500);
  else if (!strcmp (words[1], "draws")) draws (500, stdout);
  else
    for (int i = 1; i < count; i++) {
      void *library = dlopen (words[i], RTLD_NOW);
      by_pointer (5000, (double (*) (double)) dlsym (library, "loaded"));
      printf ("%g ", x[100]);
      dlclose (library);
    }
  printf ("%g\n", x[100]);
}
SOURCE

# library COMPILER FILE FACTOR [FLAG...]
library() {
  printf 'double %s (double x) { return x * %s; }\n' shape "$3" loaded "$3" |
    "$1" -O2 -fPIC -shared -xc - -xnone "${@:4}" -o "$2"
}

# gives OUTPUT 'KERNEL CONDITION...' COMMAND...
gives() {
  # shellcheck disable=SC2086
  [ "$(env "${@:3}" | tail -1)" = "$1" ] && reports $2
}

library davit_cc libshape.so 2
library davit_cc three.so 3
library davit_cc four.so 4
library plain_cc plain.so 5
davit_cc -O2 app.c "$PWD/libshape.so" -o app

check "a library's function is inlined" gives 200 'by_name threads vectors compiles==1' ./app
check "the cache serves the next run" gives 200 'by_name threads compiles==0' ./app
check "a preloaded one is linked instead" \
  gives 300 'by_name threads compiles==1' LD_PRELOAD="$PWD/three.so" ./app
check "... or called, if it has no IR" \
  gives 500 'by_name original reason==unknown-call' LD_PRELOAD="$PWD/plain.so" ./app
library davit_cc libshape.so 7
check "a rebuilt library gets a new variant" gives 700 'by_name threads compiles==1' ./app
strip libshape.so
check "a stripped one serves too" gives 700 'by_name threads compiles==0' ./app
library davit_cc libshape.so 8 -ffast-math -nostartfiles
check "a relaxed function stays out of an exact kernel" gives 800 'by_name original' ./app
check "another library may take the place of one that was unloaded" \
  gives '300 400 300 300' 'by_pointer threads' ./app ./three.so ./four.so ./three.so

echo 'double shape (double x) { return x * 9; }' >shape.c
davit_cc -O2 -flto -fplugin-arg-davit-kernels='shape' app.c shape.c -o whole
check "LTO keeps the records" gives 900 'by_name threads' ./whole
check "DAVIT_VERIFY compares a linked variant" \
  gives 900 'by_name verified==1 differences==0' DAVIT_VERIFY=1 ./whole

cat >counting.c <<'SOURCE'
#include <stdio.h>
void *__libc_malloc (size_t);
static int count;
void *malloc (size_t size) { count += size == 4000; return __libc_malloc (size); }
__attribute__ ((destructor)) static void tell (void) { printf ("%d blocks\n", count); }
SOURCE
plain_cc -O2 -fPIC -shared counting.c -o counting.so
echo '#include <stdio.h>
FILE *hook (void *array) { return fmemopen (array, 8, "w"); }' >hook.c
plain_cc -fPIC -shared hook.c -o hook.so
if is_sanitized; then
  unsupported "calls of libc" "a sanitizer replaces malloc and fprintf"
else
  check "a temporary needs no malloc" gives 100 'allocates#1 threads' ./app allocates
  check "an allocator that counts sees every one" \
    gives '500 blocks' 'allocates#1 original' LD_PRELOAD="$PWD/counting.so" ./app allocates
  check "output is a stage" gives 0 'draws#1 threads' ./app draws
  check "... unless a stream may write the program's arrays" \
    gives 0 'draws#1 original' LD_PRELOAD="$PWD/hook.so" ./app draws
fi
check "DAVIT_VERIFY prints nothing twice" test "$(DAVIT_VERIFY=1 ./app draws | wc -l)" = 501

cat >fresh.c <<'SOURCE'
#include <stdio.h>
static int x[5000];
__attribute__ ((davit_kernel, noipa)) void fresh (int n) {
  for (int i = 0; i < n; i++) { int t[4], u; t[i % 2] = u = i; x[i] = t[3] + t[i % 2] - u; }
}
int main (void) { fresh (5000); printf ("%x\n", x[99]); }
SOURCE
[ "$GCC_MAJOR" -ge 12 ] || skip "-ftrivial-auto-var-init needs GCC 12"
for filling in zero:0 pattern:fefefefe; do
  davit_cc -O2 -ftrivial-auto-var-init="${filling%:*}" fresh.c -o fresh
  check "variables start as ${filling%:*}" gives "${filling#*:}" 'fresh threads' ./fresh
done
