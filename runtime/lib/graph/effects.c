/* What a node would read and write if it ran now.
   SPDX-License-Identifier: MIT

   Its footprint is run on its arguments.  A footprint has no branches, so it
   may load through a pointer that the function would leave alone.  Linux
   therefore makes the loads, and one that fails is just unknown.  */

#include "lib/graph/effects.h"

#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "lib/device/resident.h"
#include "lib/graph/interval.h"

enum
{
  SAMPLES_A_READ = 64,
  /* Nothing tells what a declared node does, so it counts as worth a thread.
   */
  DECLARED_WORK = 1 << 20
};

/* Which call of a relaxed kernel is the first to get its variant shows in the
   bits.  So all such calls keep their order, as if they wrote one byte.  */
static const struct extent relaxed_token
    = { .span = { 0, 1 }, .is_written = true, .is_loose = true };

/* Samples.  */

/* Puts what COUNT SAMPLES have now in VALUES.  */
static bool
read_samples (const struct sample *samples, uint32_t count, uint64_t *values)
{
  struct iovec from[SAMPLES_A_READ], into[SAMPLES_A_READ];
  ssize_t bytes = 0;
  for (uint32_t i = 0; i < count; i++)
    {
      resident_to_host ((void *)samples[i].address, samples[i].bytes);
      values[i] = 0;
      from[i] = (struct iovec){ (void *)samples[i].address, samples[i].bytes };
      into[i] = (struct iovec){ &values[i], samples[i].bytes };
      bytes += (ssize_t)samples[i].bytes;
    }
  return process_vm_readv (getpid (), into, count, from, count, 0) == bytes;
}

bool
samples_hold (const sample_list *samples)
{
  for (uint32_t first = 0; first < samples->count; first += SAMPLES_A_READ)
    {
      uint64_t values[SAMPLES_A_READ];
      uint32_t left = samples->count - first;
      uint32_t count = left < SAMPLES_A_READ ? left : SAMPLES_A_READ;
      if (!read_samples (samples->items + first, count, values))
        return false;
      for (uint32_t i = 0; i < count; i++)
        if (values[i] != samples->items[first + i].value)
          return false;
    }
  return true;
}

static struct span
span_of (const struct sample *sample)
{
  return span_at ((void *)sample->address, sample->bytes);
}

/* Merging.  */

static int
compare_kinds (const struct extent *a, const struct extent *b)
{
  int order
      = 8 * (a->is_steady - b->is_steady) + 4 * (a->is_written - b->is_written)
        + 2 * (a->is_on_host - b->is_on_host) + a->is_loose - b->is_loose;
  return order ? order : (a->base > b->base) - (a->base < b->base);
}

static int
compare_extents (const void *left, const void *right)
{
  int order = compare_kinds (left, right);
  return order ? order : span_compare (left, right);
}

/* Makes one of the extents that meet, and differ only in their spans.  */
static void
merge (extent_list *list)
{
  if (list->count < 2)
    return;
  qsort (list->items, list->count, sizeof *list->items, compare_extents);
  struct extent *last = list->items;
  LIST_FOR_EACH (next, *list)
    if (compare_kinds (next, last) != 0 || next->span.start > last->span.end)
      *++last = *next;
    else
      last->span = span_hull (last->span, next->span);
  list->count = (size_t)(last + 1 - list->items);
}

/* Running a footprint.  */

struct evaluation
{
  struct effects *effects;
  const davit_node *node;
  const struct history *history;
};

static bool
lack_memory (struct effects *effects)
{
  effects->has_lacked_memory = true;
  return false;
}

static size_t
bytes_of (const struct davit_step *step)
{
  return (step->bits + 7u) / 8;
}

static struct interval
load (const struct evaluation *self, const struct davit_step *step)
{
  struct effects *effects = self->effects;
  struct interval address = effects->values.items[step->operands[0]];
  struct sample sample = { (uintptr_t)address.lower, bytes_of (step), 0 };
  if (!interval_is_point (address) || address.lower <= 0)
    return interval_unknown (step->bits);
  if (history_has_write (self->history, span_of (&sample)))
    effects->is_early = true;
  else if (read_samples (&sample, 1, &sample.value)
           && (LIST_PUSH (effects->samples, sample) || lack_memory (effects)))
    return interval_of (step->bits, sample.value);
  return interval_unknown (step->bits);
}

static struct interval
evaluate (const struct evaluation *self, const struct davit_step *step)
{
  const davit_node *node = self->node;
  uint64_t argument = 0;
  switch (step->op)
    {
    case DAVIT_STEP_UNKNOWN:
      return interval_unknown (step->bits);
    case DAVIT_STEP_ARGUMENT:
      memcpy (&argument, node->arguments + step->constant, bytes_of (step));
      return interval_of (step->bits, argument);
    case DAVIT_STEP_OBJECT:
      return interval_of (step->bits,
                          (uintptr_t)node->footprint->objects[step->constant]);
    case DAVIT_STEP_GRID:
      return interval_of (step->bits,
                          node->grid.values[DAVIT_AXES_ + step->constant]);
    case DAVIT_STEP_LOAD:
      return load (self, step);
    default:
      return interval_step (step, self->effects->values.items);
    }
}

/* The program's addresses are all positive.  */
static bool
add_access (struct effects *effects, const struct davit_step *step)
{
  struct interval base = effects->values.items[step->operands[1]];
  struct interval at
      = interval_address (base, effects->values.items[step->operands[2]]);
  struct extent extent = { .span = { at.lower < 0 ? 0 : (uintptr_t)at.lower,
                                     (uintptr_t)at.upper + step->constant },
                           .base = (void *)(uintptr_t)base.lower,
                           .is_written = step->op == DAVIT_STEP_WRITE,
                           .is_on_host = step->flags & DAVIT_STEP_ON_HOST,
                           .is_steady = step->flags & DAVIT_STEP_STEADY,
                           .is_loose = at.is_loose };
  return at.upper < 0 || LIST_PUSH (effects->extents, extent);
}

static bool
add_effect (struct effects *effects, const struct davit_step *step)
{
  wide times = effects->values.items[step->operands[0]].upper;
  if (step->op != DAVIT_STEP_WORK)
    return !times || add_access (effects, step);
  wide work = effects->work + times * step->constant;
  effects->work = work < MAX_WORK ? (uint64_t)work : MAX_WORK;
  return true;
}

static void
start_afresh (struct effects *effects)
{
  effects->extents.count = effects->samples.count = effects->values.count = 0;
  effects->work = 0;
  effects->is_early = false;
}

static bool
run_footprint (const struct evaluation *self)
{
  struct effects *effects = self->effects;
  const struct davit_footprint_code *code = self->node->footprint->code;
  const struct davit_step *steps = (const void *)(code + 1);
  for (const struct davit_step *step = steps; step < steps + code->step_count;
       step++)
    {
      bool is_effect = step->op >= DAVIT_STEP_WORK;
      struct interval value
          = is_effect ? interval_unknown (1) : evaluate (self, step);
      if (!LIST_PUSH (effects->values, value)
          || (is_effect && !add_effect (effects, step)))
        return false;
    }
  merge (&effects->extents);
  return !(code->flags & DAVIT_FOOTPRINT_RELAXED)
         || LIST_PUSH (effects->extents, relaxed_token);
}

static bool
writes (const struct effects *effects, struct span span)
{
  LIST_FOR_EACH (extent, effects->extents)
    if (extent->is_written && spans_meet (extent->span, span))
      return true;
  return false;
}

/* Whether the call may change something that its extents were worked out
   from.  */
static bool
overwrites_own_bounds (const struct effects *effects)
{
  LIST_FOR_EACH (sample, effects->samples)
    if (writes (effects, span_of (sample)))
      return true;
  LIST_FOR_EACH (extent, effects->extents)
    if (extent->is_steady && writes (effects, extent->span))
      return true;
  return false;
}

static bool
copy_declared (struct effects *effects, const davit_node *node)
{
  effects->work = DECLARED_WORK;
  LIST_FOR_EACH (extent, node->declared)
    if (!LIST_PUSH (effects->extents, *extent))
      return false;
  merge (&effects->extents);
  return true;
}

static bool
has_programs (const davit_node *node)
{
  const int64_t *size = node->grid.values + DAVIT_AXES_;
  return size[0] && size[1] && size[2];
}

bool
effects_find (struct effects *effects, const davit_node *node,
              const struct history *history)
{
  start_afresh (effects);
  if (node->is_declared || !has_programs (node))
    return copy_declared (effects, node) || lack_memory (effects);
  struct evaluation self = { effects, node, history };
  return node->footprint && (run_footprint (&self) || lack_memory (effects))
         && !overwrites_own_bounds (effects);
}

void
effects_free (struct effects *effects)
{
  free (effects->extents.items);
  free (effects->samples.items);
  free (effects->values.items);
}
