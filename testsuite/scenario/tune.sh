# `davit tune', profiles, and the variants that they have linked in.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

! is_sanitized || skip "a plugin cannot be sanitized"
export DAVIT_FORCE=1 DAVIT_THREADS=2
unset MAKEFLAGS
report=$DAVIT_REPORT

mkdir project && cd project || exit
cat >work.c <<'END'
#include <math.h>
float curve (float);
void work (int n, float *y) { for (int i = 0; i < n; i++) y[i] = expf (y[i] / -3) + (float) (i % 9); }
void linked (int n, float *y) { for (int i = 0; i < n; i++) y[i] = curve (y[i]); }
void called_back (int n, float *y, float (*f) (float)) { for (int i = 0; i < n; i++) y[i] = f (y[i]); }
void unused (int n, float *y) { for (int i = 0; i < n; i++) y[i] = y[i] * y[i] + 1; }
END
echo 'float curve (float x) { return x / (1 + x * x) + 1 / (3 + x); }' >curve.c
cat >main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
void work (int, float *), linked (int, float *), unused (int, float *);
void called_back (int, float *, float (*) (float));
static float bend (float x) { return x / (2 + x * x) + 1 / (5 + x); }
float y[1 << 21];
int main (int argc, char **argv)
{
  int n = argc > 1 ? atoi (argv[1]) : 1 << 21;
  work (n, y); linked (n, y); called_back (n, y, bend);
  if (argc > 2) unused (n, y);
  printf ("%a\n", y[n - 1]);
}
END
cat >Makefile <<'END'
CC = false
CFLAGS = -O2 -fPIC
app: main.o libwork.so ; $(CC) main.o -L. -lwork -Wl,-rpath,'$$ORIGIN' -o $@
libwork.so: work.o curve.o ; $(CC) -shared $^ -lm -o $@
END
make -s CC="$CC"
./app >../expected && ./app 9999 unused >../expected-small
cp app ../plain-app && cp libwork.so ../plain.so

# The job is slow with plain GCC's build, whatever the machine does.
slow_if_plain='./app && { grep -q libdavit libwork.so || sleep 0.4; }'
tune() { davit tune --build 'make -B' "$@"; }
rebuild() { make -s -B CC=davit-gcc "$@"; }

# bare [NAME=VALUE]... COMMAND...: with no compiler, cache or home.
bare() { rm -f "$report" && env -u DAVIT_CACHE -u XDG_CACHE_HOME HOME=/nowhere DAVIT_JIT=off "$@"; }
all_gain() {
  bare "$@" ./app | cmp ../expected - &&
    for kernel in work linked called_back; do
      reports $kernel threads vectors calls.original==0 compiles==0 || return
    done
}

check "it ends with the times" prints 'took .* and now takes .* the same output' tune --run "$slow_if_plain"
check "... and lists what ran" grep -q 'kernel: "linked"' davit.profile
check "the result needs no compiler" all_gain
bare DAVIT_CPU=x86-64 ./app >../actual
check "... on the oldest CPU" cmp ../expected ../actual
check "... which has its own variants" reports linked threads vectors 'lanes<=16'
bare ./app 9999 unused >../actual
check "... and takes other sizes" cmp ../expected-small ../actual
check "... in a variant" reports work cpu
check "... while the other loops have no guard" reports unused absent
check "it keeps the stack from being executed" prints 'GNU_STACK.* RW ' readelf -lW libwork.so
cp libwork.so ../tuned.so && strip app libwork.so
check "it can be stripped" all_gain

cp -r . ../elsewhere
builds_alike() { (cd ../elsewhere && rebuild && cmp libwork.so ../tuned.so); }
check "the profile alone gives the same bytes, anywhere" builds_alike
check "... also from a directory below" prints 'work at' \
  sh -c 'mkdir below && cd below && davit-gcc -O2 -fPIC -c ../work.c && ! davit inspect work.o | grep unused && davit inspect work.o'
rebuild CFLAGS='-O2 -fPIC -flto'
check "... and with LTO" all_gain

sed -i '1i /* Moved.  */\nint more (void) { return 1; }' work.c curve.c
sed -i s/more/other/ curve.c
sed -i -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r/' davit.profile
rebuild
check "it survives edits elsewhere, and being saved on Windows" all_gain
sed -i 's|i % 9|i % 9 * 3 / 3|' work.c
rebuild
check "an edited loop gets a general variant" all_gain
sed -i 's|3 + x|4 + x|' curve.c
rebuild && bare ./app >../actual
check "an edited callee gets no stale one" reports linked calls.cpu==0
sed -i 's|4 + x|3 + x|' curve.c

rebuild && DAVIT_DISABLE=align ./app >/dev/null
check "what is not linked in is compiled, if there is a compiler" reports work compiles==1
sed -i 's/jit: true/jit: false/' davit.profile
rebuild && DAVIT_DISABLE=align ./app >/dev/null
check "... unless the profile forbids it" reports work compiles==0 reason==no-compiler
sed -i 's/cuda: false/cuda: true/' davit.profile
rebuild && bare DAVIT_DEVICE=cuda LD_LIBRARY_PATH="$CUDA_SIM" ./app 9999 >/dev/null
check "PTX is linked in on request" reports linked cuda compiles==0

# bad_profile MESSAGE SED-SCRIPT
bad_profile() { sed "$2" davit.profile >../bad && refuses "$1" env DAVIT_PROFILE=../bad davit-gcc -c curve.c; }
check "a bad signature is named" bad_profile 'bad:[0-9]+:5: expected a signature' 's/- "s/- "z/'
check "... and a bad hash" bad_profile 'expected a hash' 's/hash: "/hash: "x/'
check "... an unknown key" bad_profile "unknown key 'git'" 's/^jit/git/'
check "... and a later version" bad_profile 'needs a newer Davit' 's/version: 1/version: 2/'
check "a link without davit-jit fails, and leaves nothing" \
  refuses 'davit-jit is not installed' sh -c '! DAVIT_JIT=off make -s -B CC=davit-gcc && test ! -e libwork.so && exit 1'

cp davit.profile ../kept
check "an output that differs is named" refuses 'note is not what plain.*line 1' \
  tune --quick --run 'grep -c libdavit libwork.so >note; true'
check "... and so is a job that fails" refuses 'ended with status 3' tune --run 'exit 3'
check "... and a build without Davit" refuses 'ran no program that has libdavit' \
  davit tune --build "make -B CC='$CC'" --run ./app
check "... none of which loses the profile" cmp ../kept davit.profile
check "lines that vary by themselves are left out" prints 'Not compared.* 1 of 2 lines' \
  tune --quick --cpu x86-64 --run "$slow_if_plain && date +%N"

make -s -B CC="$CC" && cp libwork.so ../plain.so
check "it says if nothing gains" prints 'Nothing gains' \
  tune --quick --cpu x86-64 --run './app && { ! grep -q libdavit libwork.so || sleep 0.4; }'
check "... and leaves what plain GCC makes" sh -c 'cmp app ../plain-app && cmp libwork.so ../plain.so'
