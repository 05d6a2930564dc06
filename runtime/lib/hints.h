/* Reading the hints that a guard could not.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_HINTS_H
#define DAVIT_LIB_HINTS_H

#include "abi/region.h"

/* Fills in each missing hint of FRAME whose address is known and can be read.
   That takes a system call for each page.  */
void hints_complete (const struct davit_region_info *, davit_slot *frame);

#endif
