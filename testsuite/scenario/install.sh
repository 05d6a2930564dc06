# The installed product serves a program elsewhere, by pkg-config's flags alone.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

command -v pkg-config >/dev/null || skip "pkg-config is not installed"
[[ ! ${INSTRUMENTED:-} =~ address|thread ]] || skip "a plugin cannot be sanitized"
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
prefix=$outside/prefix
make_there() { MAKEFLAGS='' make -C "$BUILD" prefix="$prefix" DESTDIR= "$@"; }

make_there install
cp "$SOURCE/examples/matmul.c" "$outside"
read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig \
  pkg-config --cflags --libs davit)
$CC -O2 "$outside/matmul.c" "${flags[@]}" -o "$outside/app"
plain_cc -O2 "$outside/matmul.c" -o plain

./plain 101 >expected
DAVIT_FORCE=1 DAVIT_THREADS=2 "$outside/app" 101 >actual
check "the same bits" cmp expected actual
check "on threads and vectors" reports matmul threads vectors
check "with the installed library" prints "$prefix/lib/libdavit" ldd "$outside/app"
check "the installed command runs" prints '^davit' "$prefix/bin/davit" --version

make_there uninstall
check "uninstall leaves no file" test -z "$(find "$prefix" ! -type d)"
