# Random loops with an ordered part: stepped floats, generators, positions,
# sums and updates that collide.  The suite `calls' runs them.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/long/calls.sh
. "$SOURCE/testsuite/long/calls.sh"

# shellcheck disable=SC2034
generator=stages.py
