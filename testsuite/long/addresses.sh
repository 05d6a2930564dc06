# Random loops over loaded ranges, rows and butterflies, whose addresses may or
# may not collide.  The suite `tensors' runs them.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# shellcheck source=testsuite/long/tensors.sh
. "$SOURCE/testsuite/long/tensors.sh"

# shellcheck disable=SC2034
generator=addresses.py
