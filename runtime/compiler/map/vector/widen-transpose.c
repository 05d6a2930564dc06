/* Lanes that each walk along a row of their own.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i (in lanes), for k            for k step 4
       s += a[i][k] * x[k]                load a[i][k .. k+3] for each lane i
                                          transpose into four vectors
                                          four iterations on those

   Stores wait for the end of the block and go the other way, and a load of
   what the block has just stored takes it from the register.  */

#include "map/vector/widen.h"

enum
{
  MAX_BLOCK = TRANSPOSE_BYTES / 4
};

access_list
transposable_accesses (const widener *w, const ir_node *loop)
{
  nest *n = w->view->nest;
  access_list found = { 0 };
  IR_FOR_EACH_NODE (node, ir_body (loop))
    {
      memory_access *a = nest_access (n, node);
      if (a && !w->mask && is_transposable (w->view, a)
          && a->bytes * w->lanes >= TRANSPOSE_BYTES
          && (!found.count || found.items[0]->bytes == a->bytes))
        VEC_PUSH (n->arena, found, a);
    }
  return found;
}

/* A's address in one LANE, with AT for the counter of the loop around it.  */
static ir_node *
address_in_lane (widener *w, const memory_access *a, unsigned lane,
                 ir_node *at)
{
  ir_builder *b = &w->b;
  ir_node *counter = ir_counter (w->view->loop),
          *walker = ir_counter (ir_parent (a->node));
  ir_map atoms = { .arena = b->fn->arena };
  const poly *row;
  poly_factor (&w->view->nest->algebra, a->offset, walker, &row);
  POLY_FOR_EACH (term, row)
  for (unsigned i = 0; i < term->degree; i++)
    {
      ir_node *atom = term->atoms[i], *value = ir_mapped (&w->scalars, atom);
      if (atom == counter)
        value = ir_binary_imm (b, IR_ADD, value, lane);
      else if (varies (w->view, atom))
        value = ir_extract (b, widened (w, atom), lane, 1);
      ir_map_put (&atoms, atom, value);
    }
  ir_node *base = varies (w->view, a->base)
                      ? ir_extract (b, widened (w, a->base), lane, 1)
                      : ir_mapped (&w->scalars, a->base);
  return ir_binary (b, IR_PTRADD,
                    ir_binary (b, IR_PTRADD, base, poly_emit (b, row, &atoms)),
                    ir_binary_imm (b, IR_MUL, at, a->bytes));
}

/* Within each SIZE lanes, takes runs of RUN lanes from FIRST and SECOND in
   turn, from the lower or the UPPER half.  */
static ir_node *
zip (widener *w, ir_node *first, ir_node *second, unsigned size, unsigned run,
     bool upper)
{
  int *picks = ARENA_ARRAY (w->b.fn->arena, int, w->lanes);
  for (unsigned lane = 0; lane < w->lanes; lane++)
    {
      unsigned within = lane % size, turn = within / run;
      picks[lane] = (int)(turn % 2 * w->lanes + lane - within
                          + upper * size / 2 + turn / 2 * run + within % run);
    }
  return ir_shuffle (&w->b, w->lanes, picks, 2,
                     (ir_node *[]){ first, second });
}

/* Transposes each square of SIZE lanes of the SIZE VECTORS.  */
static void
transpose (widener *w, ir_node **vectors, unsigned size)
{
  ir_node *front[2], *back[2];
  for (unsigned half = 0; half < 2; half++)
    {
      front[half] = zip (w, vectors[0], vectors[1], size, 1, half);
      back[half]
          = size > 2 ? zip (w, vectors[2], vectors[3], size, 1, half) : NULL;
    }
  for (unsigned i = 0; i < size; i++)
    vectors[i] = size > 2 ? zip (w, front[i / 2], back[i / 2], size, 2, i % 2)
                          : front[i];
}

/* One access's part in a block.  */
typedef struct strip
{
  const memory_access *access;
  unsigned size;
  ir_node *columns[MAX_BLOCK]; /* By rising address.  */
  /* For a load that trails a store: that one, and by how many iterations.  */
  const struct strip *leader;
  unsigned lag;
} strip;

static ir_node **
column_at (const widener *w, const strip *s, unsigned iteration)
{
  bool rises = walk_direction (w->view->nest, s->access) > 0;
  return (ir_node **)&s->columns[rises ? iteration : s->size - 1 - iteration];
}

/* Where S lies in one LANE, for the block from iteration AT.  */
static ir_node *
strip_address (widener *w, const strip *s, unsigned lane, ir_node *at)
{
  ir_builder *b = &w->b;
  if (walk_direction (w->view->nest, s->access) < 0)
    at = ir_binary (b, IR_SUB, ir_i64 (b, 1 - (int64_t)s->size), at);
  return address_in_lane (w, s->access, lane, at);
}

void
load_columns (widener *w, ir_type element, unsigned size,
              ir_node *const *starts, ir_node **columns)
{
  for (unsigned row = 0; row < size; row++)
    {
      ir_nodes pieces = { 0 };
      for (unsigned lane = row; lane < w->lanes; lane += size)
        VEC_PUSH (w->b.fn->arena, pieces,
                  ir_load (&w->b, ir_vector (element, size), starts[lane]));
      columns[row]
          = pieces.count == 1
                ? pieces.items[0]
                : ir_emit (&w->b, IR_CONCAT, ir_vector (element, w->lanes),
                           pieces.count, pieces.items);
    }
  transpose (w, columns, size);
}

static void
load_strip (widener *w, strip *s, ir_node *at)
{
  ir_node **starts = ARENA_ARRAY (w->b.fn->arena, ir_node *, w->lanes);
  for (unsigned lane = 0; lane < w->lanes; lane++)
    starts[lane] = strip_address (w, s, lane, at);
  load_columns (w, s->access->node->type, s->size, starts, s->columns);
}

static void
store_strip (widener *w, strip *s, ir_node *at)
{
  transpose (w, s->columns, s->size);
  for (unsigned lane = 0; lane < w->lanes; lane++)
    {
      ir_node *row = s->columns[lane % s->size];
      if (w->lanes > s->size)
        row = ir_extract (&w->b, row, lane - lane % s->size, s->size);
      ir_store (&w->b, strip_address (w, s, lane, at), row)->name
          = s->access->node->name;
    }
}

static strip *
open_strips (widener *w, const access_list *accesses, ir_node *at)
{
  nest *n = w->view->nest;
  strip *strips = ARENA_ARRAY (n->arena, strip, accesses->count);
  for (unsigned i = 0; i < accesses->count; i++)
    {
      strip *s = &strips[i];
      *s = (strip){ accesses->items[i],
                    .size = TRANSPOSE_BYTES / accesses->items[i]->bytes };
      int64_t steps;
      for (unsigned j = 0; j < accesses->count; j++)
        if (accesses->items[j]->writes
            && walks_ahead_of (n, s->access, accesses->items[j], &steps)
            && steps < 0 && -steps < s->size)
          {
            s->leader = &strips[j];
            s->lag = (unsigned)-steps;
          }
      if (!s->access->writes && !s->leader)
        load_strip (w, s, at);
    }
  return strips;
}

/* What stands for S in ITERATION; null if it is to be an ordinary gather.  */
static ir_node *
stand_in (const widener *w, const strip *s, unsigned iteration)
{
  if (s->access->writes)
    return s->access->node;
  if (!s->leader)
    return *column_at (w, s, iteration);
  return iteration >= s->lag ? *column_at (w, s->leader, iteration - s->lag)
                             : NULL;
}

ir_node **
widen_transposed (widener *w, const ir_node *loop, const access_list *accesses,
                  ir_node *at)
{
  strip *strips = open_strips (w, accesses, at),
        *end = strips + accesses->count;
  ir_node **next = NULL;
  for (unsigned iteration = 0; iteration < strips->size; iteration++)
    {
      define (w, ir_counter (loop),
              ir_binary_imm (&w->b, IR_ADD, at, iteration));
      for (strip *s = strips; s < end; s++)
        ir_map_put (&w->blocked, s->access->node, stand_in (w, s, iteration));
      widen_block (w, ir_body (loop));
      for (strip *s = strips; s < end; s++)
        if (s->access->writes)
          *column_at (w, s, iteration)
              = widened (w, ir_operand (s->access->node, 1));
      next = next_values (w, loop);
      for (unsigned i = 0; i < loop->results.count; i++)
        define (w, ir_carried (loop, i), next[i]);
    }
  for (strip *s = strips; s < end; s++)
    {
      ir_map_put (&w->blocked, s->access->node, NULL);
      if (s->access->writes)
        store_strip (w, s, at);
    }
  return next;
}
