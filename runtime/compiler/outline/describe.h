/* Writing the description that an object holds of a region.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_DESCRIBE_H
#define DAVIT_OUTLINE_DESCRIBE_H

#include "abi/links.h"
#include "ir/binary.h"
#include "outline/frame.h"

/* The bytes of the davit_region_info for FN, with all that follows it.  FLAGS
   are the region's flags that neither FN nor FRAME shows.  */
ir_image describe_region (ir_function *fn, const region_frame *frame,
                          unsigned flags);

/* That of a function, as abi/links.h has it.  HEAD lacks only what FN tells.
 */
ir_image describe_function (ir_function *fn, struct davit_function_info head);

#endif
