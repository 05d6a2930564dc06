/* The regions in a binary.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_REGIONS_H
#define DAVIT_TOOL_REGIONS_H

#include "abi/links.h"
#include "abi/policy.h"
#include "tool/elf-file.h"

typedef const struct davit_region_info *region;
typedef VEC (region) regions;

/* Appends the regions of FILE.  Returns null, or a message that says why some
   could not be read.  */
const char *regions_read (arena *, const elf_file *file, regions *);

typedef const struct davit_function_info *function_body;
typedef VEC (function_body) function_bodies;

/* Appends the functions of FILE that regions can be linked to.  */
void function_bodies_read (arena *, const elf_file *file, function_bodies *);

/* The continuations of a region, in the order of their checkpoints.  */
regions region_continuations (arena *, region);

/* "KERNEL at FILE:LINE".  */
const char *region_title (arena *, region);

/* Its hash, as the run report spells it.  */
const char *region_hash (arena *, region);

/* The signature, at PRECISION and with FLAGS and LIBM, of a call that has
   separate arrays and positive sizes.  It has no constants.  */
const char *region_usual_signature (arena *, region, enum davit_precision,
                                    uint32_t flags, uint64_t libm);

#endif
