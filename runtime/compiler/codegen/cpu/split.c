/* Splitting vectors into parts that fit a register.
   SPDX-License-Identifier: GPL-3.0-or-later

     %a = load i8x16 %p                %a.0 = load i8x8 %p
                                       %a.1 = load i8x8 (ptradd %p, 8)
     %b = zext i32x16 %a         =>    %b.0 = zext i32x8 %a.0
                                       %b.1 = zext i32x8 %a.1
     %c = trunc i16x16 %b              %c = pack i16x16 %b.0, %b.1

   Each op works on as many lanes as the widest of its types allows, and asks
   for those slices of its operands.  A value that costs the same however it
   is cut, such as a load, is made only in the slices that are asked for.
   Others are made once, and then cut or joined.  All slices of a value stand
   where it stood.  */

#include "codegen/cpu/cpu.h"
#include "codegen/cpu/masks.h"
#include "codegen/legalise/rewrite.h"

typedef struct slice
{
  unsigned first;
  ir_node *value;
} slice;

/* What has become of a vector.  */
typedef struct pieces
{
  ir_builder at;
  /* The slices start with a whole set of parts of so many lanes; zero if they
     are made on demand.  */
  unsigned part_lanes;
  VEC (slice) slices;
} pieces;

typedef struct splitter
{
  ir_function *fn;
  unsigned register_bits;
  mask_widths widths;
  ir_map pieces;
  ir_map scalars; /* Replacements.  */
  ir_nodes dropped;
} splitter;

static ir_node *slice_of (splitter *, ir_node *value, unsigned first,
                          unsigned lanes);

static unsigned
least (unsigned a, unsigned b)
{
  return a < b ? a : b;
}

/* How many of VALUE's lanes a register holds.  */
static unsigned
native_lanes (const splitter *self, const ir_node *value)
{
  if (!ir_is_vector (value->type))
    return 1;
  unsigned bits = is_mask (value->type) ? mask_width (&self->widths, value)
                                        : ir_bits (value->type);
  return least (ir_lanes (value->type), self->register_bits / bits);
}

/* The lanes of the parts that VALUE has without further work.  */
static unsigned
natural_lanes (const splitter *self, const ir_node *value)
{
  const pieces *known = ir_map_get (&self->pieces, value);
  return known && known->part_lanes ? known->part_lanes
                                    : native_lanes (self, value);
}

/* How many lanes NODE can do at once.  Masks adapt to the data.  */
static unsigned
working_lanes (const splitter *self, const ir_node *node)
{
  unsigned lanes = ir_is_vector (node->type) ? native_lanes (self, node) : ~0u;
  VEC_FOR_EACH (operand, node->operands)
    if (ir_is_vector ((*operand)->type) && !is_mask ((*operand)->type))
      lanes = least (lanes, native_lanes (self, *operand));
  return lanes;
}

static pieces *
start_pieces (splitter *self, const ir_node *value, ir_builder at,
              unsigned part_lanes)
{
  pieces *all = ARENA_NEW (self->fn->arena, pieces);
  *all = (pieces){ .at = at, .part_lanes = part_lanes };
  ir_map_put (&self->pieces, value, all);
  return all;
}

static ir_node *
add_slice (splitter *self, pieces *all, unsigned first, ir_node *value)
{
  VEC_PUSH (self->fn->arena, all->slices, (slice){ first, value });
  return value;
}

/* Adds a node like MODEL, with LANES and OPERANDS.  */
static ir_node *
emit_part (ir_builder *b, const ir_node *model, unsigned lanes,
           ir_nodes operands)
{
  ir_node *part = ir_emit_like (
      b, model,
      model->type == IR_VOID ? IR_VOID : ir_vector (model->type, lanes));
  part->operands = operands;
  return part;
}

/* Cutting.  */

/* Does NODE, which works lane by lane, on LANES lanes from FIRST on.  */
static ir_node *
cut_lanewise (splitter *self, ir_builder *b, const ir_node *node,
              unsigned first, unsigned lanes)
{
  ir_nodes operands = { 0 };
  VEC_FOR_EACH (operand, node->operands)
    VEC_PUSH (self->fn->arena, operands,
              ir_is_vector ((*operand)->type)
                  ? slice_of (self, *operand, first, lanes)
                  : *operand);
  if (ir_is_load_or_store (node))
    operands.items[0]
        = make_offset (b, operands.items[0],
                       first * ir_bytes (ir_element (ir_access_type (node))));
  return emit_part (b, node, lanes, operands);
}

static ir_node *
join_halves (splitter *self, ir_builder *b, ir_node *value, unsigned first,
             unsigned lanes)
{
  ir_node *low = slice_of (self, value, first, lanes / 2);
  ir_node *high = slice_of (self, value, first + lanes / 2, lanes / 2);
  return IR_EMIT (b, IR_CONCAT, ir_vector (value->type, lanes), low, high);
}

/* Whether NODE is made only in the slices that are asked for.  */
static bool
is_cut_on_demand (const ir_node *node)
{
  switch (node->op)
    {
    case IR_LOAD:
    case IR_SPLAT:
    case IR_BUILD:
    case IR_CONCAT:
      return true;
    case IR_EXTRACT:
      return node->imm % ir_lanes (node->type) == 0;
    case IR_TRUNC:
      return is_mask (node->type);
    default:
      return false;
    }
}

static ir_node *
cut_on_demand (splitter *self, ir_builder *b, ir_node *node, unsigned first,
               unsigned lanes)
{
  ir_node *source = ir_operand (node, 0);
  unsigned source_lanes = ir_lanes (source->type);
  switch (node->op)
    {
    case IR_SPLAT:
      return ir_splat (b, source, lanes);
    case IR_BUILD:
      return lanes == 1 ? ir_operand (node, first)
                        : ir_emit (b, IR_BUILD, ir_vector (node->type, lanes),
                                   lanes, node->operands.items + first);
    case IR_EXTRACT:
      return slice_of (self, source, first + (unsigned)node->imm, lanes);
    case IR_CONCAT:
      return lanes > source_lanes
                 ? join_halves (self, b, node, first, lanes)
                 : slice_of (self, ir_operand (node, first / source_lanes),
                             first % source_lanes, lanes);
    default:
      if (lanes > 1 || !ir_access_mask (node))
        return cut_lanewise (self, b, node, first, lanes);
      lanes = native_lanes (self, node);
      return make_lane (b, slice_of (self, node, first - first % lanes, lanes),
                        first % lanes);
    }
}

/* LANES lanes of VALUE from FIRST on, which is a multiple of LANES.  */
static ir_node *
slice_of (splitter *self, ir_node *value, unsigned first, unsigned lanes)
{
  ir_type type = ir_vector (value->type, lanes);
  if (value->op == IR_CONST || value->op == IR_UNDEF)
    return ir_const (self->fn, type, value->imm);
  pieces *all = ir_map_get (&self->pieces, value);
  VEC_FOR_EACH (known, all->slices)
    if (known->first == first && known->value->type == type)
      return known->value;

  unsigned part = all->part_lanes;
  ir_node *made;
  if (!part)
    made = cut_on_demand (self, &all->at, value, first, lanes);
  else if (lanes > part)
    made = join_halves (self, &all->at, value, first, lanes);
  else
    made = ir_extract (&all->at, all->slices.items[first / part].value,
                       first % part, lanes);
  return add_slice (self, all, first, made);
}

/* Ops whose parts do not line up with those of their operands.  */

static ir_node *
cut_pack (splitter *self, ir_builder *b, const ir_node *node, unsigned first,
          unsigned lanes)
{
  ir_node *wide = ir_operand (node, 0);
  unsigned step = native_lanes (self, wide);
  ir_nodes operands = { 0 };
  for (unsigned lane = first; lane < first + lanes; lane += step)
    VEC_PUSH (self->fn->arena, operands, slice_of (self, wide, lane, step));
  ir_node *pack = emit_part (b, node, lanes, operands);
  pack->op = IR_PACK;
  return pack;
}

static ir_node *
cut_bitcast (splitter *self, ir_builder *b, const ir_node *node,
             unsigned first, unsigned lanes)
{
  ir_node *from = ir_operand (node, 0);
  unsigned bits = ir_bits (node->type), from_bits = ir_bits (from->type);
  if (ir_is_vector (from->type))
    from = slice_of (self, from, first * bits / from_bits,
                     lanes * bits / from_bits);
  return IR_EMIT (b, IR_BITCAST, ir_vector (node->type, lanes), from);
}

/* The place of VALUE in LIST, which gains it if need be.  */
static unsigned
place_in (arena *memory, ir_nodes *list, ir_node *value)
{
  for (unsigned i = 0; i < list->count; i++)
    if (list->items[i] == value)
      return i;
  VEC_PUSH (memory, *list, value);
  return list->count - 1;
}

/* A `shuffle', or an `extract' from a lane that starts no part.  */
static ir_node *
cut_shuffle (splitter *self, ir_builder *b, const ir_node *node,
             unsigned first, unsigned lanes)
{
  unsigned width = ir_lanes (ir_operand (node, 0)->type);
  unsigned step = native_lanes (self, ir_operand (node, 0));
  ir_nodes sources = { 0 };
  int picks[MAX_REGISTER_BYTES];
  for (unsigned i = 0; i < lanes; i++)
    {
      picks[i] = node->picks ? node->picks[first + i]
                             : (int)(node->imm + first + i);
      if (picks[i] < 0)
        continue;
      unsigned lane = (unsigned)picks[i] % width;
      ir_node *part
          = slice_of (self, ir_operand (node, (unsigned)picks[i] / width),
                      lane - lane % step, step);
      picks[i] = (int)(place_in (self->fn->arena, &sources, part) * step
                       + lane % step);
    }
  return sources.count
             ? ir_shuffle (b, lanes, picks, sources.count, sources.items)
             : ir_undef (self->fn, ir_vector (node->type, lanes));
}

static void
split_vector (splitter *self, ir_node *node)
{
  ir_builder b = ir_before (self->fn, node);
  if (is_cut_on_demand (node))
    {
      start_pieces (self, node, b, 0);
      return;
    }
  __typeof__ (cut_lanewise) *cut
      = node->op == IR_TRUNC                               ? cut_pack
        : node->op == IR_BITCAST                           ? cut_bitcast
        : node->op == IR_SHUFFLE || node->op == IR_EXTRACT ? cut_shuffle
                                                           : cut_lanewise;
  unsigned lanes = cut == cut_lanewise ? working_lanes (self, node)
                                       : native_lanes (self, node);
  pieces *all = start_pieces (self, node, b, lanes);
  for (unsigned first = 0; first < ir_lanes (node->type); first += lanes)
    add_slice (self, all, first, cut (self, &b, node, first, lanes));
}

/* Ops that take vectors and give none.  */

static void
split_write (splitter *self, ir_builder *b, const ir_node *write)
{
  ir_type type = ir_access_type (write);
  unsigned lanes = working_lanes (self, write);
  if (write->op == IR_STORE && !ir_access_mask (write))
    {
      /* Storing two halves costs less than joining them.  */
      unsigned natural = natural_lanes (self, ir_operand (write, 1));
      if (ir_bytes (ir_vector (type, natural)) >= BLOCK_BYTES)
        lanes = natural;
    }
  for (unsigned first = 0; first < ir_lanes (type); first += lanes)
    cut_lanewise (self, b, write, first, lanes);
}

/* The `or' of the parts, of STEP lanes, that make up a run of VALUE.  */
static ir_node *
unite (splitter *self, ir_builder *b, ir_node *value, unsigned first,
       unsigned lanes, unsigned step)
{
  if (lanes == step)
    return slice_of (self, value, first, lanes);
  ir_node *low = unite (self, b, value, first, lanes / 2, step);
  return ir_binary (
      b, IR_OR, low,
      unite (self, b, value, first + lanes / 2, lanes / 2, step));
}

static ir_node *
split_any (splitter *self, ir_builder *b, ir_node *mask)
{
  ir_node *lanes = mask->op == IR_TRUNC ? ir_operand (mask, 0) : mask;
  ir_node *all = unite (self, b, lanes, 0, ir_lanes (mask->type),
                        natural_lanes (self, lanes));
  if (lanes != mask)
    all = ir_convert (b, IR_TRUNC, IR_BOOL, all);
  return IR_EMIT (b, IR_ANY, IR_BOOL, all);
}

static void
split_consumer (splitter *self, ir_node *node)
{
  ir_builder b = ir_before (self->fn, node);
  ir_node *vector = ir_operand (node, 0);
  if (node->op == IR_ANY)
    ir_map_put (&self->scalars, node, split_any (self, &b, vector));
  else if (node->op == IR_EXTRACT)
    ir_map_put (&self->scalars, node,
                slice_of (self, vector, (unsigned)node->imm, 1));
  else if (node->op == IR_BITCAST)
    ir_map_put (&self->scalars, node,
                IR_EMIT (&b, IR_BITCAST, node->type,
                         slice_of (self, vector, 0, ir_lanes (vector->type))));
  else
    split_write (self, &b, node);
}

/* Control.  */

/* VALUES, whose last ones flow into RESULTS, with each vector in parts.  */
static ir_nodes
split_flow (splitter *self, ir_nodes values, const unsigned *result_lanes,
            unsigned result_count)
{
  ir_nodes parts = { 0 };
  unsigned skipped = values.count - result_count;
  for (unsigned i = 0; i < values.count; i++)
    {
      ir_node *value = values.items[i];
      unsigned lanes = i < skipped ? 1 : result_lanes[i - skipped];
      for (unsigned first = 0; first < ir_lanes (value->type); first += lanes)
        VEC_PUSH (self->fn->arena, parts,
                  lanes == 1 ? value : slice_of (self, value, first, lanes));
    }
  return parts;
}

/* Splits the arguments or results LEAVES.  Further slices will go AT.  */
static void
split_leaves (splitter *self, ir_nodes *leaves, const unsigned *result_lanes,
              unsigned result_count, ir_builder at)
{
  ir_nodes parts = { 0 };
  unsigned skipped = leaves->count - result_count;
  for (unsigned i = 0; i < leaves->count; i++)
    {
      ir_node *leaf = leaves->items[i];
      unsigned lanes = i < skipped ? 1 : result_lanes[i - skipped];
      pieces *all = lanes > 1 ? start_pieces (self, leaf, at, lanes) : NULL;
      for (unsigned first = 0; first < ir_lanes (leaf->type); first += lanes)
        {
          ir_node *part = leaf;
          if (all)
            {
              part = ir_node_new (self->fn, leaf->op,
                                  ir_vector (leaf->type, lanes));
              part->block = leaf->block;
              part->owner = leaf->owner;
              part->name = leaf->name;
              add_slice (self, all, first, part);
            }
          part->imm = parts.count;
          VEC_PUSH (self->fn->arena, parts, part);
        }
    }
  *leaves = parts;
}

/* A place that stays ahead of all that is later put before NODE.  */
static ir_builder
landmark (splitter *self, ir_node *node)
{
  ir_builder b = ir_before (self->fn, node);
  ir_node *mark = ir_emit (&b, IR_UNDEF, IR_VOID, 0, NULL);
  VEC_PUSH (self->fn->arena, self->dropped, mark);
  return ir_before (self->fn, mark);
}

static void split_block (splitter *, ir_node *first);

static void
split_control (splitter *self, ir_node *control)
{
  unsigned count = control->results.count;
  unsigned *lanes = ARENA_ARRAY (self->fn->arena, unsigned, count);
  for (unsigned i = 0; i < count; i++)
    lanes[i] = native_lanes (self, control->results.items[i]);
  if (ir_is_loop (control))
    control->operands = split_flow (self, control->operands, lanes, count);
  for (unsigned i = 0; i < 2 && control->blocks[i]; i++)
    {
      ir_block *block = control->blocks[i];
      ir_node *first = block->first;
      if (ir_is_loop (control))
        split_leaves (self, &block->args, lanes, count,
                      landmark (self, first));
      split_block (self, first);
      block->last->operands
          = split_flow (self, block->last->operands, lanes, count);
    }
  split_leaves (self, &control->results, lanes, count,
                landmark (self, control->next));
}

static bool
takes_vectors (const ir_node *node)
{
  VEC_FOR_EACH (operand, node->operands)
    if (ir_is_vector ((*operand)->type))
      return true;
  return false;
}

static void
split_block (splitter *self, ir_node *first)
{
  for (ir_node *node = first, *next; node->op != IR_YIELD; node = next)
    {
      next = node->next;
      if (node->blocks[0])
        split_control (self, node);
      else if (ir_is_vector (node->type) || takes_vectors (node))
        {
          (ir_is_vector (node->type) ? split_vector : split_consumer) (self,
                                                                       node);
          VEC_PUSH (self->fn->arena, self->dropped, node);
        }
    }
}

void
cpu_split (jit_job *job)
{
  splitter self = { .fn = job->fn,
                    .register_bits = 8 * job->target.vector_bytes,
                    .widths = mask_widths_of (job->fn),
                    .pieces = { .arena = job->fn->arena },
                    .scalars = { .arena = job->fn->arena } };
  split_block (&self, job->fn->body->first);
  finish_rewriting (job->fn, &self.scalars, &self.dropped);
}
