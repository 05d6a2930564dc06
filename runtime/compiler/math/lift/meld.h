/* Computing once what paths that exclude each other compute alike.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MATH_LIFT_MELD_H
#define DAVIT_MATH_LIFT_MELD_H

#include "math/lift/term.h"

void meld_paths (graph *);

#endif
