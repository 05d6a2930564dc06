/* Value ranges as comments in the IR's text.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_RANGE_PRINT_H
#define DAVIT_ANALYSIS_RANGE_PRINT_H

#include "ir/text.h"

/* Makes OPTIONS print what is known of each integer in FN, such as
   "[0, 1020] step 4".  */
void range_annotate (ir_function *fn, ir_print_options *options);

#endif
