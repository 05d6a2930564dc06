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
check "a trap" in_mode trap cpu threads 'variants~observed'

davit_cc -O2 -D_GNU_SOURCE "$INPUTS/traps.c" -lm -o traps
plain_cc -O2 -D_GNU_SOURCE "$INPUTS/traps.c" -lm -o reference
# trapping WAY CONDITION...
trapping() { [ "$(DAVIT_FORCE=1 ./traps "$1")" = "$(./reference "$1")" ] && reports invert "${@:2}"; }
check "a division that the source skips does not trap" trapping skipped cpu threads vectors
check "one that it makes does" prints '^FPE$' sh -c 'ulimit -c 0; DAVIT_FORCE=1 ./traps fatal; kill -l $?'
check "a handler would see how far the loop has come" trapping handled calls.original==1 reason==float-mode
check "other traps keep the original loops" trapping underflow calls.original==1 reason==float-mode
