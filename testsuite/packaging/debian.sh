# The Debian packages: built twice, linted, and used in a clean root.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/packaging/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

need dpkg-buildpackage dpkg-dev
need lintian lintian
need autopkgtest autopkgtest
make_root root

# build FOLDER OPTION...
build() (
  mkdir -p "$1" && cd "$1" && cp "$TARBALL" "davit_$VERSION.orig.tar.xz" && tar xf "$TARBALL" &&
    cd "davit-$VERSION" && dpkg-buildpackage --no-sign "${@:2}"
)

step "the packages build" build first
check "lintian finds no error" lintian --fail-on error first/*.changes
check "the library needs only libc" \
  prints '^libc6 \([^)]*\)$' dpkg-deb --field first/libdavit0_*.deb Depends

mkdir root/packages
cp first/*.deb root/packages
rm root/packages/*-dbgsym_*
apt='apt-get -qy --no-install-recommends'
step "the library installs alone" inside root "$apt update && $apt install /packages/libdavit0_*.deb"
cp -a root bare
step "all install" inside root "$apt install /packages/*.deb"
step "the autopkgtest passes" with_mounts root \
  autopkgtest --no-built-binaries "first/davit-$VERSION/" -- chroot "$PWD/root"

# shellcheck disable=SC2016
step "a program and its variants are packed" inside root 'cd /tmp
  gcc -O2 -fplugin=davit /usr/share/doc/davit/examples/matmul.c -ldavit -o matmul
  gcc -O2 -ffp-contract=off /usr/share/doc/davit/examples/matmul.c -o plain
  ./plain 300 >expected
  cache=$(pkg-config --variable=cachedir davit)
  davit compile -o "$cache" --cpu "$(uname -m | tr _ -)" matmul
  strip matmul
  tar cf shipped.tar "$cache" /tmp/matmul /tmp/expected'
tar xf root/tmp/shipped.tar -C bare
check "the bare root has no compiler" is_silent find bare/usr -name 'libgccjit*' -o -name ld -o -name davit-jit
check "... but any user gets the same bits there" inside bare 'cd /tmp
  DAVIT_THREADS=2 DAVIT_REPORT=report.json setpriv --reuid nobody ./matmul 300 | cmp expected -'
DAVIT_REPORT=bare/tmp/report.json check "... from a variant" reports matmul cpu threads vectors compiles==0

cp -r root/usr/share/doc/davit/examples/galaxy root/tmp
mkdir root/tmp/galaxy/debian
manual_block make >root/tmp/galaxy/debian/rules
# shellcheck disable=SC2016
step "a project is tuned, and packaged from its profile" inside root "$apt"' install debhelper build-essential
  cd /tmp/galaxy && make && ./galaxy >/tmp/galaxy.pgm
  davit tune --quick -o debian/davit.profile --build "make -B" --run ./galaxy
  rm galaxy ./*.o && chmod +x debian/rules && echo galaxy usr/bin >debian/install
  printf "%s\n" "Source: galaxy" "Maintainer: The Davit project <root@localhost>" \
    "Build-Depends: debhelper-compat (= 13), libdavit-dev, davit" "" "Package: galaxy" \
    "Architecture: any" "Depends: \${shlibs:Depends}" "Description: stars" >debian/control
  printf "galaxy (1) unstable; urgency=low\n\n  * Tuned.\n\n -- %s  %s\n" \
    "The Davit project <root@localhost>" "$(date -R)" >debian/changelog
  dpkg-buildpackage -b --no-sign'
cp root/tmp/galaxy_1_*.deb root/tmp/galaxy.pgm bare/tmp
check "... which gives the same bits in the bare root" inside bare 'cd /tmp && dpkg -i galaxy_1_*.deb
  DAVIT_THREADS=2 DAVIT_REPORT=galaxy.json setpriv --reuid nobody galaxy | cmp galaxy.pgm -'
DAVIT_REPORT=bare/tmp/galaxy.json check "... from its own variants" reports advance cpu vectors compiles==0

rm -r root/usr/lib/*/davit
step "they are removed" inside root "$apt purge '*davit*'"
check "... and leave nothing" is_silent find root/usr root/etc -iname '*davit*'

TZ=Pacific/Auckland LC_ALL=C.UTF-8 DEB_BUILD_OPTIONS=nocheck \
  step "they build again, elsewhere" build second/deeper --build=binary
for package in first/*.deb; do
  check "... ${package##*/} is the same" cmp "$package" "second/deeper/${package##*/}"
done
