/* Ranges of integers that have gone through floats.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_RANGE_FLOAT_H
#define DAVIT_ANALYSIS_RANGE_FLOAT_H

#include "analysis/range.h"

/* The range of CONVERSION, an `ftosi' or `ftoui'.  */
value_range range_from_float (range_analysis *, const ir_node *conversion);

#endif
