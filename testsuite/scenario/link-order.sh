# pkg-config's flags link libdavit wherever they stand, and change nothing for other libraries.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

command -v pkg-config >/dev/null || skip "pkg-config is not installed"
! is_sanitized || skip "pkg-config's flags have no sanitizer"
unset MAKEFLAGS CFLAGS CPPFLAGS LDFLAGS
export PKG_CONFIG_PATH=$BUILD DAVIT_FORCE=1 DAVIT_THREADS=2
read -ra cflags < <(pkg-config --cflags davit)
read -ra libs < <(pkg-config --libs davit)
project=$INPUTS/link-order

runs() { rm -f "$DAVIT_REPORT" && "$1" && reports scale threads; }
needs() { prints "NEEDED.*\\[$2\\.so" readelf -d "$1"; }
link() { $CC -O2 "$@"; }

plain_cc -c "$project/main.c"
plain_cc -O2 -fPIC -c "${cflags[@]}" "$project/scale.c" -o scale.o
plain_cc -O2 -fPIC -c "${cflags[@]}" -flto "$project/scale.c" -o scale-lto.o

# Each takes the flags that come first.
program_links() { link "$@" main.o "$object" -o app && runs ./app; }
library_links() {
  link "$@" -shared "$object" -o libscale.so && needs libscale.so libdavit &&
    link main.o ./libscale.so -o app && runs ./app
}
keeps_state() {
  link "$@" -Wl,--as-needed "${libs[@]}" -lm main.o scale.o -o app && ! needs app libm &&
    link "$@" -Wl,--no-as-needed "${libs[@]}" -lm main.o scale.o -o app && needs app libm
}

for linker in bfd gold lld; do
  if ! command -v ld.$linker >/dev/null; then
    unsupported $linker "it is not installed"
    continue
  fi
  first=("-fuse-ld=$linker" "-Wl,--as-needed" "${libs[@]}")
  object=scale.o
  check "$linker: a program links with the flags first" program_links "${first[@]}"
  check "$linker: so does a library" library_links "${first[@]}"
  check "$linker: other libraries are dropped or kept as before" keeps_state -fuse-ld=$linker
  # lld cannot read GCC's LTO objects.
  [ $linker != lld ] || continue
  object=scale-lto.o
  check "$linker: a program links with LTO" program_links -flto "${first[@]}"
  check "$linker: so does a library, with LTO" library_links -flto "${first[@]}"
done

libtool_links() { "$BUILD/libtool" --quiet --tag=CC --mode=link "$CC" -Wl,--as-needed "$@"; }
"$BUILD/libtool" --quiet --tag=CC --mode=compile "$CC" -O2 -c "${cflags[@]}" "$project/scale.c"
libtool_program() { libtool_links "${libs[@]}" main.o scale.lo -o app && runs ./app; }
libtool_library() {
  libtool_links "${libs[@]}" -rpath /nowhere scale.lo -o libscale.la &&
    needs .libs/libscale.so libdavit && libtool_links main.o libscale.la -o app && runs ./app
}
libtool_archive() {
  libtool_links "${libs[@]}" scale.lo -o libpart.la &&
    libtool_links main.o libpart.la -o app && runs ./app
}
check "libtool: a program links with the flags first" libtool_program
check "libtool: so does a library" libtool_library
check "libtool: a convenience library passes libdavit on" libtool_archive

# These take the flags apart.
with_cmake() { LDFLAGS=-Wl,--as-needed cmake -S "$project" -B "$1" && cmake --build "$1"; }
with_meson() { meson setup "$1" "$project" && ninja -C "$1"; }
builds() { "with_$1" "$1" && needs "$1/libscale.so" libdavit && runs "$1/app"; }
for tool in cmake meson; do
  if command -v $tool >/dev/null; then
    check "$tool: a library links" builds $tool
  else
    unsupported $tool "it is not installed"
  fi
done
