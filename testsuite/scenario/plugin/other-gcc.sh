# A GCC that was only configured differently loads the plugin.  Another version
# is refused, with the field that differs.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

compiler=$($CC -print-prog-name=cc1)
version=$($CC -dumpfullversion)
echo '__attribute__ ((davit_kernel)) void f (int n, int *a) { while (n--) a[n] = n; }' >kernel.c

# altered FOLDER OLD NEW: puts there a compiler with some text changed.
altered() {
  mkdir "$1"
  sed "s/$2/$3/g" "$compiler" >"$1/cc1"
  chmod +x "$1/cc1"
  ! cmp -s "$compiler" "$1/cc1"
}

check "a compiler with other configure arguments is made" \
  altered configured --enable-languages= --enable-LANGUAGES=
check "... and it takes the loop" prints 'loop taken' \
  davit_cc -Bconfigured/ -fplugin-arg-davit-remarks -c kernel.c

check "a compiler of another version is made" \
  altered newer "$version\\x00" "9${version:1}\\x00"
check "... and it is told what differs" \
  refuses "whose version is $version, but this one has 9${version:1}" \
  davit_cc -Bnewer/ -c kernel.c
