# The cache: what is a hit, what is a miss, and where code may come from.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

build app
export DAVIT_FORCE=1
miss='cpu compiles==1 cache_hits==0' hit='cpu compiles==0 cache_hits==1'

for _ in {1..16}; do DAVIT_REPORT=rank-%p.json ./app & done
wait
check "16 cold processes compile once, and all use the result" \
  jq -es '[.[].regions[0]] | length == 16 and all(.calls.cpu == 1)
    and (map(.compiles) | add) == 1' rank-*.json
check "... and leave nothing behind" is_tidy
check "a warm cache is a hit" runs "$hit" ./app
check "it needs no compiler" runs "$hit" DAVIT_JIT=/nowhere ./app

entry=$(echo "$DAVIT_CACHE"/*.so)
repairs() {
  "$@" && runs "$miss" ./app && runs "$hit" ./app
}
flip() {
  local byte
  byte=$(od -An -tu1 -j"$1" -N1 "$entry")
  printf %b "\\0$(printf %o $((byte ^ 1)))" |
    dd of="$entry" bs=1 seek="$1" conv=notrunc status=none
}
check "an empty entry is repaired" repairs truncate -s0 "$entry"
check "a short entry is repaired" repairs truncate -s-100 "$entry"
check "a flipped bit is repaired" repairs flip 4200
check "an entry that others can write is replaced" repairs chmod o+w "$entry"

upgrade
check "an upgrade refreshes the cache" runs "$miss" DAVIT_JIT=upgraded ./app
check "options are in the key" runs "$miss" DAVIT_DISABLE=narrow ./app
if [ "$(uname -m)" = x86_64 ] && grep -qw avx2 /proc/cpuinfo; then
  check "an older CPU gets its own code" \
    runs "$miss lanes<=16" DAVIT_CPU=x86-64 ./app
fi

orders() {
  echo "static int scaled (int i) { return $1 * i; }" >factor.h
  davit_cc -O2 -include factor.h "$INPUTS/orders.c" -o orders
  prints "^$((100 + $1))$" ./orders "$2"
}
check "two kernels are compiled" orders 2 fg
check "a rebuilt program calls them in the other order" orders 2 gf
check "... and both are hits" eval "reports f $hit && reports g $hit"
check "a helper in a header is edited" orders 3 fg
check "... and only its kernel is a miss" eval "reports f $miss && reports g $hit"

old=$DAVIT_CACHE/old-$(printf %032d 1).so
used=$DAVIT_CACHE/used-$(printf %032d 2).so
truncate -s 700K "$old" "$used" "$DAVIT_CACHE/notes.txt"
touch -d '3 days ago' "$DAVIT_CACHE/notes.txt"
touch -d '2 days ago' "$old"
touch -d '1 day ago' "$used"
check "a compile finds the cache full" \
  runs "$miss" DAVIT_CACHE_MEGABYTES=1 ./app 24
check "... and evicts the oldest entry alone" \
  test ! -e "$old" -a -e "$used" -a -e "$DAVIT_CACHE/notes.txt"

mkdir crowded && truncate -s 4K crowded/old-{10000000..10000599}000000000000000000000000.so
touch -d '1 day ago' crowded/*.so
is_trimmed() {
  rm -f crowded/step-*
  runs "$miss" DAVIT_CACHE=crowded DAVIT_CACHE_MEGABYTES=1 ./app &&
    [ "$(find crowded -name 'old-*' | wc -l)" -le 256 ]
}
check "a cache of many entries is tidied now and then" eventually is_trimmed

check "the default is in XDG_CACHE_HOME" \
  runs "$miss" -u DAVIT_CACHE XDG_CACHE_HOME="$PWD/xdg" ./app
check "... and private" prints '^700$' stat -c %a xdg/davit
mkdir home && mv xdg home/.cache
check "... or else in HOME" \
  runs "$hit" -u DAVIT_CACHE -u XDG_CACHE_HOME HOME="$PWD/home" ./app

check "no HOME" runs "$miss" -u DAVIT_CACHE -u XDG_CACHE_HOME -u HOME ./app
chmod o+w home/.cache/davit
check "a cache that others can write is not used" \
  runs "$miss" DAVIT_CACHE=home/.cache/davit ./app
chmod o-w home/.cache/davit && chmod o+w home
check "nor one in a directory that they can" \
  runs "$miss" DAVIT_CACHE=home/.cache/davit ./app
for options in ro noexec size=8k; do
  check_mounted "a cache mounted $options" "$miss" \
    "mount -t tmpfs -o mode=700,$options none cache; ./app"
done
check "temporary directories are removed" is_empty tmp

# A namespace with no map shows every user as one; with a map of one user,
# all the others.  That user must be able to reach the build.
as_user() { setpriv --reuid=4321 --regid=4321 --clear-groups "$@"; }
if as_user unshare -Ur test -x "$PWD/app" -a -x "$BUILD/davit-jit" 2>/dev/null; then
  mkdir -p user/home stranger/cache
  chown 4321:4321 user/home stranger/cache && chown 4322:4322 stranger
  export DAVIT_REPORT=$PWD/user/home/report.json HOME=$PWD/user/home TMPDIR=$PWD/user/home
  inside=(setpriv --reuid=4321 --regid=4321 --clear-groups unshare -U)
  for map in -r -c --keep-caps; do
    rm -rf user/home/.cache
    check "unshare -U $map: a user's first run" runs "$miss" -u DAVIT_CACHE "${inside[@]}" $map ./app
    check "... fills the cache in its home" runs "$hit" -u DAVIT_CACHE "${inside[@]}" $map ./app
    cp -p user/home/.cache/davit/*.so stranger/cache
    check "... but one in a stranger's directory is not used" \
      runs "$miss" DAVIT_CACHE=stranger/cache "${inside[@]}" $map ./app
    chown 4322 user/home/.cache/davit/*.so
    check "... nor a stranger's entry" runs "$miss" -u DAVIT_CACHE "${inside[@]}" $map ./app
  done
else
  unsupported "a user namespace" "it takes root, and a build that other users can reach"
fi
