/* Laying out a region's frame.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "outline/frame.h"

#include "outline/reach.h"
#include "outline/survey.h"

static void
grow (arena *memory, region_frame *frame, unsigned count)
{
  while (frame->slots.count < count)
    VEC_PUSH (memory, frame->slots,
              (frame_entry){ .kind = DAVIT_SLOT_UNUSED });
}

frame_entry *
frame_assign_slot (arena *memory, region_frame *frame, ir_node *node)
{
  bool is_input = node->op == IR_INPUT;
  ir_type type = is_input ? node->type : ir_operand (node, 0)->type;
  unsigned width = ir_bytes (type) > sizeof (davit_slot) ? 2 : 1;
  unsigned slot = (frame->slots.count + width - 1) / width * width;
  grow (memory, frame, slot + width);
  frame->slots.items[slot] = (frame_entry){
    .kind = is_input ? DAVIT_SLOT_INPUT : DAVIT_SLOT_OUTPUT,
    .type = type,
    .name = node->name,
    .origin = (unsigned)node->imm,
  };
  node->imm = slot;
  return &frame->slots.items[slot];
}

region_frame
frame_lay_out (ir_function *fn, bool may_speculate)
{
  region_frame frame = { 0 };
  grow (fn->arena, &frame, DAVIT_FRAME_RESERVED);
  IR_FOR_EACH_NODE (node, fn->body)
    if (node->op == IR_INPUT || node->op == IR_OUTPUT)
      frame_assign_slot (fn->arena, &frame, node);

  region_survey survey = opt_survey (fn, frame.slots.count, may_speculate);
  grow (fn->arena, &frame, survey.slot_limit);
  VEC_FOR_EACH (found, survey.slots)
    {
      frame_entry *entry = &frame.slots.items[found->slot];
      if (found->is_hint)
        *entry = (frame_entry){ .kind = DAVIT_SLOT_HINT,
                                .type = found->type,
                                .name = found->name,
                                .lower = found->base,
                                .upper = found->offset };
      entry->roles = found->roles;
    }
  reach_find (fn, &frame);
  frame.probe = survey.probe;
  frame.work_guessed = survey.work_guessed;
  if (ir_has_flags_inside (fn->body, IR_UNSEEN))
    {
      frame.work_guessed = true;
      frame.links_slot = frame.slots.count;
      grow (fn->arena, &frame, frame.links_slot + 1);
    }
  return frame;
}
