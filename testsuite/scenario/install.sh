# An installed copy serves programs elsewhere, through each kind of build tool.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

command -v pkg-config >/dev/null || skip "pkg-config is not installed"
! is_sanitized || skip "a plugin cannot be sanitized"
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
prefix=$outside/prefix
unset MAKEFLAGS CFLAGS CPPFLAGS LDFLAGS DAVIT_LIBS
make_there() {
  make -C "$BUILD" prefix="$prefix" libdir="$prefix/lib" plugindir="$prefix/lib/davit" \
    DESTDIR="$outside/stage" "$@" >/dev/null 2>&1
}

make_there install
check "DESTDIR takes everything" test ! -e "$prefix"
cp -a "$outside/stage$prefix" "$prefix"
make_there uninstall
check "uninstall leaves no file" is_silent find "$outside/stage" ! -type d
check "every header is installed" diff -r "$SOURCE/runtime/include" "$prefix/include"
export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig

plain_cc -O2 "$SOURCE/examples/tutorial/denoise.c" -o plain
./plain 101 >expected

# serves BUILDER: runs that function in a copy of the tutorial's project, and
# then the program that it leaves in out/.
serves() (
  cp -r --no-preserve=mode "$SOURCE/examples/tutorial" "$outside/$1" && rm -f "$DAVIT_REPORT" &&
    (cd "$outside/$1" && "$1") || exit
  program=$outside/$1/out/denoise
  prints "$prefix/lib.*/libdavit" ldd "$program" &&
    DAVIT_FORCE=1 DAVIT_THREADS=2 "$program" 101 | cmp expected - &&
    reports smooth threads vectors
)

with_flags() {
  local flags
  read -ra flags < <(pkg-config --cflags --libs davit)
  mkdir out && $CC -O2 denoise.c "${flags[@]}" -fplugin-arg-davit-kernels=smooth -o out/denoise
}
with_ldflags() {
  mkdir out && make -C out -f /dev/null VPATH=.. CC="$CC" denoise \
    CFLAGS="-O2 $(pkg-config --cflags davit) -fplugin-arg-davit-kernels=smooth" \
    LDFLAGS="-Wl,--as-needed $(pkg-config --libs davit)"
}
with_cmake() { cmake -B out -DCMAKE_PREFIX_PATH="$prefix" && cmake --build out; }
with_meson() { meson setup out && ninja -C out; }
with_autoreconf() {
  ACLOCAL_PATH=$prefix/share/aclocal autoreconf --install &&
    mkdir out && cd out && ../configure --with-davit && make
}

check "pkg-config's flags serve" serves with_flags
check "... also before the objects" serves with_ldflags
for tool in cmake meson autoreconf; do
  if command -v $tool >/dev/null; then
    check "$tool serves" serves with_$tool
  else
    echo "UNSUPPORTED: $tool is not installed"
  fi
done

# Projects that know nothing of Davit.
wrapped() { rm -f CMakeLists.txt meson.build configure.ac Makefile.am && mkdir out; }
wrapped_make() { wrapped && make -C out VPATH=.. CC=davit-gcc CFLAGS=-O2 denoise; }
wrapped_cmake() {
  wrapped && echo 'project(p C)
    add_executable(denoise denoise.c)' >CMakeLists.txt &&
    CC=davit-gcc cmake -B out -DCMAKE_BUILD_TYPE=Release && cmake --build out
}
wrapped_meson() {
  wrapped && printf '%s\n' "project('p', 'c')" "executable('denoise', 'denoise.c')" >meson.build &&
    CC=davit-gcc meson setup --buildtype=release out && ninja -C out
}
for tool in make cmake meson; do
  ! command -v $tool >/dev/null || check "davit-gcc serves $tool" serves wrapped_$tool
done

# tunes TOOL: the manual's lines for it leave a program that has its variants.
tunes() (
  cd "$outside/wrapped_$1" && rm -r out &&
    shell_blocks "$SOURCE/doc/tuning.md" | grep -A1 "^CC=davit-gcc $1" |
    sed "s|'out/app input'|'out/denoise 301; grep -q libdavit out/denoise \|\| sleep 0.4' --quick|" |
      DAVIT_FORCE=1 bash -e &&
    DAVIT_FORCE=1 DAVIT_JIT=off DAVIT_CACHE=/nowhere out/denoise 101 | cmp "$OLDPWD/expected" - &&
    reports smooth vectors compiles==0
)
for tool in cmake meson; do
  ! command -v $tool >/dev/null || check "davit tune serves $tool" tunes $tool
done

configure=$outside/with_autoreconf/configure
if [ -e "$configure" ]; then
  check "the macro does without Davit" eval "PKG_CONFIG_LIBDIR=/nowhere PKG_CONFIG_PATH= $configure &&
    grep -x 'DAVIT_CFLAGS = ' Makefile"
  check "... unless it is demanded" refuses 'Davit is missing' \
    env PKG_CONFIG_LIBDIR=/nowhere PKG_CONFIG_PATH= "$configure" --with-davit
fi

# Forcing makes what it prints independent of the machine's speed.
follow_tutorial() (
  cp --no-preserve=mode "$SOURCE/examples/tutorial/denoise.c" "$outside" && cd "$outside" &&
    DAVIT_FORCE=1 DAVIT_THREADS=2 bash -e <(echo "gcc() { command $CC \"\$@\"; }" &&
      shell_blocks "$SOURCE/doc/tutorial.md")
)
check "the tutorial's commands work" prints '^roughness +[0-9.]+ +0 +10 +0 +2 ' follow_tutorial
cp .printed tutorial.out
for line in 'smooth at denoise.c:36' 'float-reduction at line 61' \
  "denoise.c:23:[0-9]+: note: davit: the call of 'rand'"; do
  check "... and print $line" grep -Eq "$line" tutorial.out
done
