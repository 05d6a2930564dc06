# The caller's floating-point modes hold on every thread.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/scenario/runtime/inputs/common.sh
. "$TEST_FOLDER/inputs/common.sh"

davit_cc -O2 -D_GNU_SOURCE "$INPUTS/modes.c" -o modes
plain_cc -O2 -D_GNU_SOURCE "$INPUTS/modes.c" -o reference

# in_mode MODE CONDITION...
in_mode() {
  [ "$(DAVIT_FORCE=1 ./modes "$1")" = "$(./reference "$1")" ] &&
    reports shrink "${@:2}"
}

check "flush to zero" in_mode flush cpu threads 'variants~flush'
check "rounding down" in_mode down calls.original==5 reason==float-mode
[ "$(uname -m)" = x86_64 ] || skip "few other CPUs can trap"
check "a trap" in_mode trap calls.original==5 reason==float-mode
