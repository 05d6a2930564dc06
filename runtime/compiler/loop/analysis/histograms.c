/* Arrays that a loop only adds to, of which each thread can have a copy.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/analysis/histograms.h"

#include "loop/analysis/recurrence.h"

/* Whether R only adds to its element, and nothing else sees that.  */
static bool
only_adds (const recurrence *r)
{
  VEC_FOR_EACH (link, r->links)
    {
      const ir_node *value = (*link)->value;
      bool keeps_bits
          = value == r->start || value->op == IR_SEXT || value->op == IR_ZEXT
            || (value->op == IR_TRUNC
                && ir_bits (value->type) >= ir_bits (r->start->type));
      ir_op op = joining_op (*link);
      if (!keeps_bits && op != IR_ADD && op != IR_FADD)
        return false;
    }
  return is_relaxed (r) && is_private (r, NULL, 0);
}

static ir_type
histogram_type (ir_function *fn, const access_list *accesses)
{
  ir_type type = ir_access_type (accesses->items[0]->node);
  if (accesses->count % 2 || !(ir_is_int (type) || ir_is_float (type)))
    return IR_VOID;
  for (unsigned i = 0; i < accesses->count; i += 2)
    {
      const memory_access *load = accesses->items[i];
      recurrence r;
      if (!trace_stored (fn, load, accesses->items[i + 1], &r)
          || r.start->type != type || !only_adds (&r))
        return IR_VOID;
      POLY_FOR_EACH (term, load->offset)
      if (term->coefficient % load->bytes)
        return IR_VOID;
    }
  return type;
}

bool
is_histogram (nest *n, const ir_node *loop, const array *arr, histogram *copy)
{
  if (arr->kind != ARRAY_PLAIN || n->unguarded
      || !jit_enabled (n->job, DAVIT_STEP_HISTOGRAMS))
    return false;
  access_list accesses = accesses_in (n, loop, arr->base);
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->array->kind == ARRAY_UNKNOWN)
      return false;
  *copy = (histogram){ arr->base, .sum = histogram_type (n->fn, &accesses) };
  return copy->sum != IR_VOID;
}
