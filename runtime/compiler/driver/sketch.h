/* The schedule of optimised IR, for people.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_DRIVER_SKETCH_H
#define DAVIT_DRIVER_SKETCH_H

#include "ir/ir.h"

/* FN's loops as a tree, one a line, with nothing else of its code.  */
const char *sketch_schedule (const ir_function *fn);

#endif
