# davit-gcc and davit-g++ stand in for the compiler, in every way of linking.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

! is_sanitized || skip "a plugin cannot be sanitized"
export DAVIT_FORCE=1 DAVIT_THREADS=2

cat >work.c <<'END'
void work (int n, float *y) { for (int i = 0; i < n; i++) y[i] = y[i] / 3 + (float) i; }
void other (int n, float *y) { for (int i = 0; i < n; i++) y[i] = y[i] * y[i] + 1; }
END
cat >main.c <<'END'
#include <stdio.h>
void work (int, float *), other (int, float *);
float y[9999];
int main (void) { work (9999, y); other (9999, y); printf ("%a\n", y[9998]); }
END
plain_cc -O2 main.c work.c -o plain
./plain >expected

# runs COMMAND...: what that links is right.
runs() { rm -f app "$DAVIT_REPORT" && "$@" -o app && ./app | cmp expected -; }
gains() { runs "$@" && reports work threads vectors; }
stays_plain() { runs "$@" && test ! -e "$DAVIT_REPORT"; }

check "every function is marked" gains davit-gcc -O2 main.c work.c
check "... other too" reports other threads
check "... unless some are named" gains davit-gcc -O2 main.c work.c -fplugin-arg-davit-kernels=work
check "... which leaves other" reports other absent
check "C++" gains davit-g++ -O2 main.c work.c
check "LTO" gains davit-gcc -O2 -flto main.c work.c
check "--as-needed" gains davit-gcc -Wl,--as-needed -O2 main.c work.c
check "no PIE" gains davit-gcc -O2 -fno-pie -no-pie main.c work.c
echo '-O2 main.c work.c' >words
check "a file of arguments" gains davit-gcc @words

check "compiling says nothing" is_silent davit-gcc -O2 -Wall -fPIC -c work.c main.c
ar rc libwork.a work.o
davit-gcc -shared -Wl,-z,defs work.o -o libwork.so
davit-gcc -r work.o main.o -o both.o
check "an archive" gains davit-gcc main.o libwork.a
check "a partial link" gains davit-gcc both.o
check "a shared library, in a plain program" gains plain_cc main.c ./libwork.so
check "an archive, in a plain program" stays_plain plain_cc main.c libwork.a
if plain_cc -static main.c work.c -o static 2>/dev/null; then
  check "-static" stays_plain davit-gcc -static main.o work.o
  check "-static-pie" stays_plain davit-gcc -static-pie main.o work.o
  read -ra flags < <(PKG_CONFIG_PATH=$BUILD pkg-config --cflags --libs davit)
  check "... with pkg-config's flags, wherever they stand" \
    runs plain_cc -static -O2 "${flags[@]}" '-fplugin-arg-davit-kernels=*' main.c work.c
  check "... which runs the original loops" reports work original reason==static
  printf '#include <davit.h>\nint settings; int main (void) { return davit_set_threads (2); }' >api.c
  check "... and with calls of the library" sh -c 'davit-gcc -static api.c -o api && ./api'
else
  echo "UNSUPPORTED: there is no static C library"
fi
if command -v ccache >/dev/null; then
  for round in miss hit; do
    rm work.o && CCACHE_DIR=$PWD/ccache ccache davit-gcc -O2 -c work.c
    check "ccache, on a $round" gains davit-gcc main.o work.o
  done
else
  echo "UNSUPPORTED: ccache is not installed"
fi

answers_alike() { diff <($CC "$@" 2>&1; echo $?) <(davit-gcc "$@" 2>&1; echo $?); }
for probe in --version -dumpversion -dumpmachine -print-search-dirs -print-file-name=libc.so \
  '-E work.c' '-MM work.c' '-fsyntax-only work.c' -fno-such-option; do
  # shellcheck disable=SC2086
  check "$probe is answered as GCC does" answers_alike $probe
done
check "-v links nothing" davit-gcc -v
echo '#include <davit.h>' >header.c
check "davit.h is found" davit-gcc -fsyntax-only header.c

mkdir circle
ln -s "$BUILD/davit-gcc" "circle/$(basename "${CC##* }")"
[[ $CC == */* ]] ||
  check "a link in GCC's place is named" refuses 'leads back' env PATH="$PWD/circle:$PATH" davit-gcc -v
