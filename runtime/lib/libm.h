/* The libm that a region calls.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_LIBM_H
#define DAVIT_LIB_LIBM_H

#include "abi/region.h"

/* Where that is loaded, once libm_identity has found it.  It stays there.  */
extern const char *libm_base;

/* The identity of libm, if FRAME has a pointer to one of its functions; else
   zero.  It asks the loader.  */
uint64_t libm_identity (const struct davit_region_info *,
                        const davit_slot *frame);

#endif
