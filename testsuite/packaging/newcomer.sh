# The README's commands work on a bare Debian, from a release and from git.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/packaging/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

commands=$(shell_blocks "$SOURCE/README.md")

# try WHAT ROOT PACKAGE FETCH: FETCH needs PACKAGE, and enters the sources.
try() {
  step "the README works from $1" inside "$2" "apt-get -q update
    apt-get -qy --no-install-recommends install $3
    cd && $4
    cp examples/matmul.c app.c
    $commands"
  check "... and the demo gives the same results" grep -aq 'now takes .* with the same output' step.log
  check "... and the installed program reports" \
    prints '^matmul ' grep -ao 'matmul  *[0-9].* app\.c:.*' step.log
  rm -rf "$2"
}

make_root release
cp "$TARBALL" release/root
try "a release" release xz-utils "tar xf davit-$VERSION.tar.xz && cd davit-$VERSION"

[ -e "$SOURCE/.git" ] || skip "this is no git checkout, to clone"
# The tests are long, and once is enough.
commands=$(grep -v 'quickstart check' <<<"$commands")
make_root checkout
git clone --quiet --bare --no-local "$SOURCE" checkout/srv/davit.git
try "a git URL" checkout git "git clone file:///srv/davit.git && cd davit"
