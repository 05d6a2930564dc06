/* Value ranges as comments in the IR's text.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "analysis/range-print.h"

#include <inttypes.h>

#include "analysis/range.h"

typedef struct annotator
{
  arena *arena;
  range_analysis *analysis;
} annotator;

/* Null if nothing is known beyond VALUE's type.  */
static const char *
describe (const annotator *self, const ir_node *value)
{
  unsigned bits = ir_bits (value->type);
  if (!ir_is_int (value->type) || bits > 64)
    return NULL;
  value_range range = range_of (self->analysis, value);
  if (range.upper - range.lower == ((ir_int)1 << bits) - 1 && !range.zero_bits)
    return NULL;
  const char *interval
      = arena_printf (self->arena, "[%" PRId64 ", %" PRId64 "]",
                      (int64_t)range.lower, (int64_t)range.upper);
  if (range.zero_bits == 0 || range.lower == range.upper)
    return interval;
  return arena_printf (self->arena, "%s step %" PRIu64, interval,
                       UINT64_C (1) << range.zero_bits % 64);
}

/* A counted loop's line has its counter's range.  */
static const char *
comment (void *context, const ir_node *node)
{
  return describe (context, node->op == IR_FOR ? ir_counter (node) : node);
}

void
range_annotate (ir_function *fn, ir_print_options *options)
{
  annotator *self = ARENA_NEW (fn->arena, annotator);
  *self = (annotator){ fn->arena, range_analysis_new (fn) };
  options->comment = comment;
  options->context = self;
}
