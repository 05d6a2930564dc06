/* How wide the lanes of each mask are taken to be.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_CPU_MASKS_H
#define DAVIT_CODEGEN_CPU_MASKS_H

#include "ir/ir.h"

typedef struct mask_widths
{
  unsigned char *bits; /* By id; zero where any width will do.  */
  unsigned id_limit;
} mask_widths;

/* A comparison is as wide as its operands, and anything made of masks as the
   narrowest of them, which takes the fewest registers.  */
mask_widths mask_widths_of (ir_function *);

unsigned mask_width (const mask_widths *, const ir_node *mask);

#endif
