/* Strip-mining.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [0, n)        for k in [0, ⌈n / length⌉)
                      =>      for i in [k·length, min ((k + 1)·length, n))  */

#include "scalar/strips.h"

#include "analysis/domain.h"
#include "analysis/edit.h"

ir_node *
strip_mine (ir_function *fn, ir_node *loop, ir_node *length)
{
  ir_builder b = ir_before (fn, loop);
  ir_node *count = ceiling_quotient (&b, emit_trip_count (&b, loop), length);
  ir_node *strips = ir_for (&b, ir_i64 (&b, 0), count, 1);
  strips->flags = IR_STRIPS;
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_add_carried (fn, strips, *ir_initial (loop, i));
      ir_replace (loop->results.items[i], strips->results.items[i]);
      *ir_initial (loop, i) = ir_carried (strips, i);
      *ir_next (strips, i) = loop->results.items[i];
    }
  ir_move_before (loop, ir_body (strips)->last);

  b = ir_before (fn, loop);
  ir_node *first
      = edit_exact (&b, IR_ADD, ir_lower (loop),
                    edit_exact (&b, IR_MUL, ir_counter (strips), length));
  ir_node *left = edit_exact (&b, IR_SUB, ir_upper (loop), first);
  ir_node *end
      = edit_exact (&b, IR_ADD, first, ir_binary (&b, IR_SMIN, left, length));
  loop->operands.items[0] = first;
  /* This minimum changes nothing, but keeps the counter's range known.  */
  loop->operands.items[1] = ir_binary (&b, IR_SMIN, end, ir_upper (loop));
  return strips;
}

ir_node *
emit_strip_length (ir_builder *b, ir_node *inner)
{
  ir_node *fit = ir_binary (b, IR_UDIV, ir_i64 (b, LARGEST_STRIP),
                            ir_binary_imm (b, IR_SMAX, inner, 1));
  return ir_binary_imm (b, IR_SMIN, ir_binary_imm (b, IR_SMAX, fit, 1),
                        LONGEST_STRIP);
}
