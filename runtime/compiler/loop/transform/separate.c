/* Giving a contraction a nest of its own.
   SPDX-License-Identifier: GPL-3.0-or-later

     for b, o, i                       for b, o, i
       dw[o][i] += g[b][o] * x[b][i]     dw[o][i] += g[b][o] * x[b][i]
       dx[b][i] += g[b][o] * w[o][i]   for b, o, i
                                         dx[b][i] += g[b][o] * w[o][i]

   Each sums along another loop, so no one order suits both.  The two share
   nothing that is written, and each works out for itself what it needs.  */

#include "analysis/slice.h"
#include "loop/analysis/stride.h"
#include "loop/transform/transform.h"

enum
{
  MAX_SEPARATIONS = 4
};

/* A 1, and then a bit for each loop from STORE out to OUTER: whether it stands
   still there.  */
static uint64_t
summing_loops (nest *n, const memory_access *store, const ir_node *outer)
{
  uint64_t bits = 1;
  for (const ir_node *up = store->node; up != outer;)
    if (ir_is_loop (up = ir_parent (up)))
      bits = 2 * bits + stands_still (n, store, up);
  return bits;
}

/* Whether STORE moves in two loops that each reuse a load of SLICE along
   SUM.  */
static bool
reuses_twice (nest *n, const memory_access *store, const ir_node *outer,
              const ir_node *sum, const node_set *slice)
{
  unsigned sides = 0;
  for (const ir_node *up = store->node; up != outer;)
    {
      bool is_side = false;
      if (is_counted (up = ir_parent (up)) && !stands_still (n, store, up))
        VEC_FOR_EACH (a, n->accesses)
          is_side |= set_has (slice, (*a)->node) && stands_still (n, *a, up)
                     && !stands_still (n, *a, sum);
      sides += is_side;
    }
  return sides >= 2;
}

static bool
is_contraction (nest *n, const memory_access *store, const ir_node *outer,
                const node_set *slice)
{
  for (const ir_node *up = store->node; up != outer;)
    if (is_counted (up = ir_parent (up)) && stands_still (n, store, up)
        && reuses_twice (n, store, outer, up, slice))
      return true;
  return false;
}

/* Whether two copies of OUTER, one for the stores to ARR and one for the rest,
   would do as it does, and better.  */
static bool
should_separate (nest *n, ir_node *outer, const array *arr)
{
  node_set slices[2] = { { .arena = n->arena }, { .arena = n->arena } };
  access_list stores[2] = { { 0 }, { 0 } };
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_is_inside ((*a)->node, outer))
      {
        add_slice (&slices[(*a)->array == arr], (*a)->node, outer);
        VEC_PUSH (n->arena, stores[(*a)->array == arr], *a);
      }
  for (unsigned i = 0; i < outer->results.count; i++)
    add_slice (&slices[false], *ir_next (outer, i), outer);
  if (!stores[false].count || !stores[true].count
      || !is_contraction (n, stores[true].items[0], outer, &slices[true]))
    return false;

  VEC_FOR_EACH (other, stores[false])
    if (summing_loops (n, *other, outer)
        == summing_loops (n, stores[true].items[0], outer))
      return false;
  for (unsigned side = 0; side < 2; side++)
    VEC_FOR_EACH (a, n->accesses)
      VEC_FOR_EACH (store, stores[!side])
        if (set_has (&slices[side], (*a)->node)
            && may_share_memory (n, *a, *store))
          return false;
  /* Nothing long is to be done twice.  */
  IR_FOR_EACH_NESTED (node, ir_body (outer))
    if ((node->op == IR_CALL || (ir_is_loop (node) && node->results.count))
        && set_has (&slices[false], node) && set_has (&slices[true], node))
      return false;
  return true;
}

static void
separate (nest *n, ir_node *outer, const array *arr)
{
  ir_builder b = ir_before (n->fn, outer);
  ir_map copies = { .arena = n->arena };
  ir_clone (&b, outer, &copies);
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_is_inside ((*a)->node, outer))
      ir_remove ((*a)->array == arr ? (*a)->node
                                    : ir_mapped (&copies, (*a)->node));
}

/* Whether all that OUTER does is to load, compute and store, in fixed loops.
   What one copy computes from the other's arrays is then never used.  */
static bool
is_plain (const ir_node *outer)
{
  IR_FOR_EACH_NESTED (node, ir_body (outer))
    if (ir_is_loop (node)
            ? !is_counted (node)
            : ir_traits (node) & (IR_EFFECT | IR_READS | IR_WRITES)
                  && !ir_is_load_or_store (node) && node->op != IR_YIELD)
      return false;
  return is_counted (outer);
}

static bool
separate_once (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (outer, loops)
    {
      VEC_FOR_EACH (arr, n->arrays)
        if ((*arr)->written && is_plain (*outer)
            && should_separate (n, *outer, *arr))
          {
            separate (n, *outer, *arr);
            nest_record (n, DAVIT_STEP_SEPARATE, *outer,
                         "a contraction separated");
            return true;
          }
      if (separate_once (n, ir_body (*outer)))
        return true;
    }
  return false;
}

void
separate_contractions (nest *n)
{
  for (unsigned i = 0; i < MAX_SEPARATIONS && separate_once (n, nest_body (n));
       i++)
    nest_tidy (n);
}
