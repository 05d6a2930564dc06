# A call moves to its continuation under each kind of compiler flag, and the
# `davit' command knows continuations.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

export DAVIT_FORCE=resume DAVIT_THREADS=3
build=(-I"$SOURCE/testsuite/lib" "$SOURCE/testsuite/exec/resume/state.c" -lm)
plain_cc -O2 -w -ffp-contract=off "${build[@]}" -o plain

moves_with() {
  davit_cc -Wall -Wno-maybe-uninitialized -Werror -fchecking "$@" "${build[@]}" -o app &&
    [ "$(./app)" = "$(./plain)" ] && reports several_exits#1 resumed==3
}

for flags in -O0 '-O3 -flto' '-O2 -g -fcompare-debug -D_FORTIFY_SOURCE=2'; do
  # shellcheck disable=SC2086
  check "$flags" moves_with $flags
done

check "inspect plans a continuation" prints 'private_table .* from checkpoint 1' \
  davit inspect --continuations --plan --kernel private_table app
