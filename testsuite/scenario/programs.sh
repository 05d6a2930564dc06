# Two real programs give plain GCC's results with every function marked, and
# the corpus's runner can tell when one does not.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

python3 -c 'import tomllib' 2>/dev/null || skip "the runner needs Python 3.11"
[ -x /usr/bin/time ] || skip "GNU time is not installed"
[ -z "${INSTRUMENTED:-}" ] || skip "these programs are not built with libdavit's sanitizer"

corpus() { "$SOURCE/bench/programs/run" --work work --phases check "$@"; }
holds() { jq --exit-status --arg name "$1" ".[\$name] | ., ($2)" work/results.json; }

source_entries() {
  PYTHONPATH=$SOURCE/bench/programs python3 -B -c '
import sys, corpus.sources
print(corpus.sources.source_entries(sys.argv[1], sys.stdin.read()), end="")' "$1"
}

check "a list of one-line entries becomes one of sources" test "$(source_entries a.list <<'TEXT'
# deb file:/old stable main

  deb [arch=amd64] file:/a stable main
deb-src file:/a stable main
TEXT
)" = 'deb-src [arch=amd64] file:/a stable main'
check "so does one in deb822 form" test $'Types: deb-src\nURIs: file:/a' = \
  "$(source_entries a.sources <<<$'Types: deb\nURIs: file:/a')"
check "an unknown program is named" refuses 'no program named nowhere' corpus nowhere

printf 'Dir::Etc::%s "%s/none";\n' sourcelist "$PWD" sourceparts "$PWD" >apt.conf
APT_CONFIG=apt.conf check "with no repository, a program is skipped" \
  refuses '^UNSUPPORTED: lua5.4: .*source' corpus lua5.4

corpus lua5.4 zlib >corpus.log 2>&1 || true
for name in lua5.4 zlib; do
  if why=$(grep "^UNSUPPORTED: $name: .*its source" corpus.log); then
    skip "${why#UNSUPPORTED: }"
  fi
  check "$name gives plain GCC's output, by default and forced" \
    holds "$name" '.check.output_faults == []'
  check "... and some of its loops ran as variants" holds "$name" '.check.regions_as_variants > 0'
done
check "zlib passes its own tests" holds zlib '.check | .tests == 1 and .test_faults == []'

# The builds are reused, so a script can stand in for one.
# stand_in BUILD COMMANDS
stand_in() { printf '#!/bin/sh\n%s\n' "$2" >"work/lua5.4/$1/tree/src/lua"; }

stand_in plain 'echo 1'
# shellcheck disable=SC2016
stand_in davit 'echo "1$DAVIT_FORCE"'
check "another output is a failure" refuses '^FAIL: lua5.4: job, forced: stdout .* differ' \
  corpus lua5.4
stand_in davit 'echo 1; exit 3'
check "so is another status" refuses '^FAIL: lua5.4: job, cold: status 3' corpus lua5.4
# shellcheck disable=SC2016
stand_in davit 'echo 1; [ -z "$DAVIT_FORCE" ] || sleep 1000 &'
check "so is a process that stays behind" refuses '^FAIL: lua5.4: job, forced: no end after' \
  corpus lua5.4 --limit 5
