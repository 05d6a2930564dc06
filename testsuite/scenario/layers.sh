# The check on which folder may include which.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash source=testsuite/lib/scenario.sh
. "$SOURCE/testsuite/lib/scenario.sh"

# with FILE HEADER: checks a tree whose only file includes HEADER.
with() {
  rm -rf tree
  mkdir -p tree/{plugin,passes,"runtime/$(dirname "$1")"}
  echo "#include $2" >"tree/runtime/$1"
  "$SOURCE/.ci/check-includes" tree
}

check "the sources keep to their layers" "$SOURCE/.ci/check-includes"
check "what a layer may include passes on" with compiler/map/gpu/a.c '"ir/ir.h"'
check "a mapper may not include a back end" refuses 'a.c:1: map/gpu may not include' \
  with compiler/map/gpu/a.c '"codegen/ptx/ptx.h"'
check "an analysis may not include a rewrite" refuses 'loop/analysis may not' \
  with compiler/loop/analysis/a.h '"loop/transform/jam.h"'
check "the library may not include the compiler" refuses 'lib/graph may not' \
  with lib/graph/a.c '"support/arena.h"'
check "the library sees GPUs through one header" with lib/a.c '"lib/device/device.h"'
check "... and no other" refuses 'lib may not' with lib/a.c '"lib/device/resident.h"'
check "only a vendor's folder knows its driver" refuses 'lib/device may not' \
  with lib/device/a.c '"lib/device/cuda/functions.def"'
check "isl stays in one folder" refuses 'only loop/analysis' with compiler/map/cpu/a.c '<isl/set.h>'
check "a relative path is no way round" refuses 'spell' with compiler/ir/a.c '"../pass/job.h"'
check "a new folder needs a line" refuses 'has no line' with compiler/new/a.c '"ir/ir.h"'
