/* Loading two neighbouring fields of a table at once.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MATH_LIFT_ROWS_H
#define DAVIT_MATH_LIFT_ROWS_H

#include "math/lift/term.h"

void pair_fields (graph *);

#endif
