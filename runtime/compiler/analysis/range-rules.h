/* Arithmetic on value ranges.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_RANGE_RULES_H
#define DAVIT_ANALYSIS_RANGE_RULES_H

#include "analysis/fold.h"
#include "analysis/range.h"

value_range range_full (ir_type);
value_range range_single (ir_int value);
value_range range_union (value_range, value_range);

/* Ranges with nothing in common only meet in code that never runs, or whose
   result is not used.  The first is the answer then.  */
value_range range_intersect (value_range, value_range);

/* A range that has every result that fold_int gives for OPERATION on values
   of LEFT and RIGHT.  */
value_range range_apply (int_operation operation, value_range left,
                         value_range right);

/* Those of IR_NSW and IR_NUW that hold for OPERATION on all values of LEFT
   and RIGHT.  */
unsigned range_proved_flags (int_operation operation, value_range left,
                             value_range right);

#endif
