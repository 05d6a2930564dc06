# A release has every tracked file, and one version number.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

check "ChangeLog has the version" grep -qx "Version $VERSION" "$SOURCE/ChangeLog"
check "... and so has debian/" prints "^davit \($VERSION-" head -n 1 "$SOURCE/debian/changelog"
check "... and the spec" grep -qx "Version: *$VERSION" "$SOURCE/packaging/davit.spec"

library=$BUILD/.libs/libdavit.so
check "libdavit has a soname" prints 'SONAME +libdavit\.so\.[0-9]+$' objdump -p "$library"
foreign_symbols() {
  nm -D --defined-only "$library" | grep -Ev ' (davit_[a-z_0-9]+@@?)?DAVIT_[0-9.]+$'
}
check "... and exports only versioned names of its own" is_silent foreign_symbols
other_libraries() { objdump -p "$library" | grep NEEDED | grep -Ev ' (libc\.so|ld-linux)'; }
[ -n "${INSTRUMENTED:-}" ] || check "... and needs only libc" is_silent other_libraries

[ -e "$SOURCE/.git" ] || skip "this is no git checkout, whose files a release would have"
MAKEFLAGS='' make -s -C "$BUILD" distdir distdir="$PWD/release" >/dev/null
missing_files() { git -C "$SOURCE" ls-files -z | (cd release && xargs -0 ls -d >/dev/null); }
check "every tracked file is distributed" missing_files
check "... and configure" test -x release/configure
