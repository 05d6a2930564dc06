# rpmbuild builds the spec, and the packages' files work together.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/packaging/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

need rpmbuild rpm
need cpio cpio

# On Debian, RPM does not know what is installed.
step "the packages build" rpmbuild -tb --nodeps --without check \
  --define "_topdir $PWD/rpm" --define "_dbpath $PWD/rpm/database" "$TARBALL"
check "the plugin is tied to its GCC" prints "^gcc = $(gcc -dumpfullversion)\$" \
  rpm --dbpath "$PWD/rpm/database" -q --requires -p rpm/RPMS/*/gcc-plugin-davit-[0-9]*.rpm

mkdir files
for package in rpm/RPMS/*/*.rpm; do
  rpm2cpio "$package" | cpio --quiet --extract --make-directories --directory files
done
check "they work where they are unpacked" prints '^ok +run: 2 threads' \
  env DAVIT_THREADS=2 DAVIT_CACHE="$PWD/cache" files/usr/bin/davit doctor

PATH=$PWD/files/usr/bin:$PATH
cp -r "$SOURCE/examples/galaxy" . && mkdir -p tuned/SOURCES unpacked
step "a project is tuned" sh -c \
  'cd galaxy && davit tune --quick -o ../tuned/SOURCES/davit.profile --build "make -B" --run ./galaxy'
{
  printf '%s\n' 'Name: galaxy' 'Version: 1' 'Release: 1' 'License: MIT' 'Summary: Stars'
  manual_block spec | sed 's/^%build/%description\nStars\n&/'
  printf '%s\n' "make -B -C $PWD/galaxy" %install \
    "install -D $PWD/galaxy/galaxy %{buildroot}/usr/bin/galaxy" %files /usr/bin/galaxy
} >galaxy.spec
step "... and packaged from its profile" rpmbuild -bb --nodeps \
  --define "_topdir $PWD/tuned" --define "_dbpath $PWD/rpm/database" galaxy.spec
rpm2cpio tuned/RPMS/*/galaxy-1-*.rpm >galaxy.cpio
cpio --quiet --extract --make-directories --directory unpacked <galaxy.cpio
export DAVIT_REPORT=$PWD/galaxy.json
check "... which runs" sh -c 'DAVIT_JIT=off unpacked/usr/bin/galaxy >/dev/null'
check "... on its own variants" reports advance cpu vectors compiles==0
