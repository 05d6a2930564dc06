/* A tile's products on tensor cores.
   SPDX-License-Identifier: GPL-3.0-or-later

   The slabs hold words, as abi/mma.h has them.  A block's warps stand two by
   four in its tile.  A thread's sums then lie in every eighth row, and in two
   neighbours of every eight columns.  */

#include "map/gpu/tensor-cores.h"

#include "loop/analysis/factors.h"
#include "map/gpu/access.h"

static bool
takes_factors (const tiling *t, enum davit_mma form, ir_node *const *factors,
               ir_node **bits)
{
  for (unsigned side = 0; side < SIDES; side++)
    bits[side]
        = factor_as (t->nest, factors[side], davit_mma_factor (form, side));
  return bits[ROWS] && bits[COLUMNS]
         && (form != DAVIT_MMA_F32_F32 || t->nest->job->allows_tf32);
}

bool
fit_tensor_cores (tiling *t)
{
  sides s = find_sides (t->nest, t->loops[ROWS], t->loops[COLUMNS]);
  ir_node *factors[SIDES], *bits[SIDES];
  if (!jit_enabled (t->nest->job, DAVIT_STEP_TENSOR_CORES)
      || t->sum->results.count != 1 || !find_factors (&s, t->sum, 0, factors))
    return false;
  enum davit_mma form = 0;
  while (!takes_factors (t, form, factors, bits))
    if (++form == DAVIT_MMA_FORMS)
      return false;

  bool along_depth[SIDES] = { false, false };
  for (unsigned i = 0; i < t->operand_count; i++)
    along_depth[t->operands[i].side] |= t->operands[i].along_depth;
  ir_type word = form == DAVIT_MMA_F64_F64 ? IR_F64 : IR_I32;
  for (unsigned side = 0; side < SIDES; side++)
    t->operands[side] = (operand){ bits[side], word, side,
                                   .along_depth = along_depth[side] };
  t->operand_count = SIDES;
  t->widest = ir_bytes (word);
  t->has_tensor_cores = true;
  t->form = form;
  t->parts = davit_factors_in_word (davit_mma_factor (form, 0));
  return true;
}

/* So many BITS of the thread's number, from bit FIRST on.  */
static ir_node *
thread_field (const tiling *t, ir_builder *b, unsigned first, unsigned bits)
{
  return ir_binary_imm (b, IR_AND,
                        ir_binary_imm (b, IR_LSHR, t->thread, first),
                        (1 << bits) - 1);
}

/* WITHIN, past the first line of the thread's warp on one SIDE.  */
static ir_node *
in_warp (const tiling *t, ir_builder *b, unsigned side, ir_node *within)
{
  return side == ROWS ? plus_times (b, within, thread_field (t, b, 7, 1),
                                    (int64_t)8 * t->side[ROWS])
                      : plus_times (b, within, thread_field (t, b, 5, 2),
                                    (int64_t)4 * t->side[COLUMNS]);
}

void
place_in_warps (tiling *t, ir_builder *b)
{
  t->position[ROWS] = in_warp (t, b, ROWS, thread_field (t, b, 2, 3));
  t->position[COLUMNS]
      = in_warp (t, b, COLUMNS,
                 plus_times (b, ir_i64 (b, 0), thread_field (t, b, 0, 2), 2));
}

/* The thread's words for one instruction, from DOWN on, in so many EIGHTS of
   lines from ACROSS on.  */
static ir_node *
read_fragment (const tiling *t, ir_builder *b, unsigned side, ir_node *which,
               unsigned down, unsigned across, unsigned eights)
{
  const operand *o = &t->operands[side];
  ir_node *line = in_warp (t, b, side, thread_field (t, b, 2, 3)),
          *depth = thread_field (t, b, 0, 2), *words[4];
  unsigned count = eights * davit_mma_span (t->form);
  for (unsigned n = 0; n < count; n++)
    {
      ir_node *place = in_slab (
          t, b, o, which,
          plus_times (b, ir_i64 (b, down + n / eights * 4), depth, 1),
          plus_times (b, ir_i64 (b, across + n % eights * 8), line, 1));
      words[n] = ir_load (b, o->type, place);
      words[n]->flags = IR_PRIVATE;
    }
  return count > 1
             ? ir_emit (b, IR_BUILD, ir_vector (o->type, count), count, words)
             : words[0];
}

/* CORNER is the first of the sums that the instruction adds to.  */
static void
add_product (const tiling *t, ir_builder *b, ir_node **corner, ir_node *left,
             ir_node *right)
{
  unsigned count = 2 * davit_mma_span (t->form);
  ir_node **places[4], *sums[4];
  for (unsigned n = 0; n < count; n++)
    {
      places[n] = &corner[n / 2 * t->side[COLUMNS] + n % 2];
      sums[n] = *places[n];
    }
  ir_type type = ir_vector ((*corner)->type, count);
  ir_node *product = IR_EMIT (b, IR_MMA, type, left, right,
                              ir_emit (b, IR_BUILD, type, count, sums));
  product->imm = t->form;
  for (unsigned n = 0; n < count; n++)
    *places[n] = ir_extract (b, product, n, 1);
}

void
multiply_slab (const tiling *t, ir_builder *b, ir_node *which, ir_node **sums)
{
  unsigned span = davit_mma_span (t->form), columns = t->side[COLUMNS];
  for (unsigned down = 0; down < t->depth; down += 4 * span)
    {
      ir_node *rights[MAX_SIDE / 2];
      for (unsigned j = 0; j < columns / 2; j++)
        rights[j] = read_fragment (t, b, COLUMNS, which, down, 8 * j, 1);
      for (unsigned i = 0; i < t->side[ROWS]; i += span)
        {
          ir_node *left = read_fragment (t, b, ROWS, which, down, 8 * i, span);
          for (unsigned j = 0; j < columns / 2; j++)
            add_product (t, b, &sums[i * columns + 2 * j], left, rights[j]);
        }
    }
}
