/* Strip-mining, which bounds the memory that a loop's stages pass values in.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SCALAR_STRIPS_H
#define DAVIT_SCALAR_STRIPS_H

#include "ir/build.h"

enum
{
  /* Enough iterations to pay for waking the threads many times over.  */
  LONGEST_STRIP = 1 << 17,
  /* The same, counting those of inner loops.  */
  LARGEST_STRIP = 1 << 21
};

/* Puts LOOP, a counted one, in a loop over strips of LENGTH iterations, which
   it returns.  That takes over the results.  LENGTH is positive.  */
ir_node *strip_mine (ir_function *, ir_node *loop, ir_node *length);

/* The length of a strip whose iterations each have INNER ones, which is not
   negative.  Only a strip of one may exceed LARGEST_STRIP.  */
ir_node *emit_strip_length (ir_builder *, ir_node *inner);

#endif
