/* The vector forms of accesses whose lanes lie a few elements apart.
   SPDX-License-Identifier: GPL-3.0-or-later

     p[i].x, p[i].y        load p[i .. i+7], and shuffle out the x and the y

   The stores to the fields of one element wait for each other, and go out as
   whole vectors.  */

#include "map/vector/widen-memory.h"

/* How many elements B lies after A, if it is a field of the same kind.  */
static bool
field_distance (const memory_access *a, const memory_access *b,
                int64_t *elements)
{
  int64_t bytes;
  if (a->node->block != b->node->block || a->writes != b->writes
      || ir_access_type (a->node) != ir_access_type (b->node)
      || !constant_distance (a, b, &bytes))
    return false;
  *elements = bytes / a->bytes;
  return bytes % a->bytes == 0;
}

static unsigned
interleave_of (const widener *w, const memory_access *a)
{
  return (unsigned)poly_constant_term (lane_stride (w->view, a)) / a->bytes;
}

/* Loads whole elements, so that the other fields' loads become the same ones,
   but nothing before the first field that is read or after the last.  */
ir_node *
load_interleaved (widener *w, const memory_access *a)
{
  int64_t step = interleave_of (w, a), first = 0, last = 0, distance;
  VEC_FOR_EACH (other, w->view->nest->accesses)
    if (field_distance (a, *other, &distance) && distance < first)
      first = distance;
  first %= step;
  VEC_FOR_EACH (other, w->view->nest->accesses)
    if (field_distance (a, *other, &distance) && distance > last
        && distance < first + step)
      last = distance;

  /* Parts that would pass the last field are moved back, to end with it.  */
  int64_t lanes = w->lanes, starts[MAX_INTERLEAVE];
  int64_t latest = (lanes - 1) * step + last - first + 1 - lanes;
  ir_node *parts[MAX_INTERLEAVE];
  for (int64_t i = 0; i < step; i++)
    {
      starts[i] = i * lanes < latest ? i * lanes : latest;
      int64_t bytes = (first + starts[i]) * a->bytes;
      int *owners = new_picks (w);
      for (int64_t lane = 0; lane < lanes; lane++)
        owners[lane]
            = (starts[i] + lane) % step > last - first
                  ? -1
                  : lane_of (w, (unsigned)((starts[i] + lane) / step));
      ir_node *address = address_at (w, a, a->offset, bytes);
      parts[i] = move_contiguous (
          w, a, address, NULL,
          w->mask ? shuffle_mask (w, w->mask, owners, wide_type (w, a))
                  : NULL);
    }
  int *picks = new_picks (w);
  for (int64_t lane = 0; lane < lanes; lane++)
    {
      int64_t element = lane * step - first, part = element / lanes;
      picks[lane_of (w, (unsigned)lane)]
          = (int)(part * lanes + element - starts[part]);
    }
  return ir_shuffle (&w->b, w->lanes, picks, (unsigned)step, parts);
}

/* Whether STORE can wait for a later store to another field of its element. */
static bool
can_delay (const widener *w, const memory_access *store)
{
  nest *n = w->view->nest;
  int64_t step = interleave_of (w, store), distance;
  for (unsigned i = store->position + 1;
       w->independent && i < n->accesses.count; i++)
    {
      const memory_access *next = n->accesses.items[i];
      if (!ir_is_inside (next->node, ir_parent (store->node)))
        break;
      if (field_distance (store, next, &distance))
        {
          bool fits = distance != 0 && distance > -step && distance < step;
          VEC_FOR_EACH (waiting, w->delayed)
            if (field_distance (*waiting, next, &distance))
              fits &= distance != 0 && distance > -step && distance < step;
          return fits;
        }
      if (!may_share_memory (n, store, next))
        continue;
      /* It must pass by every store that waits.  */
      if (next->writes || next->base != store->base)
        return false;
      for (unsigned j = 0; j <= w->delayed.count; j++)
        {
          const memory_access *waiting = j ? w->delayed.items[j - 1] : store;
          if (field_distance (store, waiting, &distance)
              && (!poly_is_constant (poly_subtract (algebra_of (w),
                                                    next->offset,
                                                    waiting->offset),
                                     &distance)
                  || (distance < waiting->bytes && -distance < next->bytes)))
            return false;
        }
    }
  return false;
}

/* Takes from the delayed stores those that go with LAST, and sets FIELDS to
   the values of all, from the first one on.  Returns that one's distance.  */
static int64_t
take_fields (widener *w, const memory_access *last, ir_node **fields)
{
  VEC_PUSH (w->b.fn->arena, w->delayed, (memory_access *)last);
  int64_t first = 0, distance;
  VEC_FOR_EACH (store, w->delayed)
    if (field_distance (last, *store, &distance) && distance < first)
      first = distance;
  unsigned kept = 0;
  VEC_FOR_EACH (store, w->delayed)
    if (field_distance (last, *store, &distance))
      fields[distance - first] = widened (w, ir_operand ((*store)->node, 1));
    else
      w->delayed.items[kept++] = *store;
  w->delayed.count = kept;
  return first;
}

/* Whether each iteration reads the gaps between the FIELDS that it stores, or
   those SHIFT elements earlier.  */
static bool
owns_gaps (const widener *w, const memory_access *store, int64_t first,
           ir_node *const *fields, int64_t shift)
{
  bool owns = !w->mask;
  for (unsigned field = 0; field < interleave_of (w, store); field++)
    owns &= fields[field]
            || is_reached_with (w->view, store,
                                (first + field - shift) * store->bytes,
                                &w->unmasked);
  return owns;
}

void
store_interleaved (widener *w, const memory_access *a)
{
  if (can_delay (w, a))
    {
      VEC_PUSH (w->b.fn->arena, w->delayed, (memory_access *)a);
      return;
    }
  ir_builder *b = &w->b;
  ir_node *fields[MAX_INTERLEAVE] = { NULL }, *sources[MAX_INTERLEAVE + 1];
  int64_t first = take_fields (w, a, fields);
  unsigned step = interleave_of (w, a), count = 0, source_of[MAX_INTERLEAVE],
           overhang = 0;
  for (unsigned field = 0; field < step; field++)
    {
      overhang = fields[field] ? 0 : overhang + 1;
      source_of[field] = count;
      if (fields[field])
        sources[count++] = fields[field];
    }

  /* Gaps get what they had.  The last part is then moved back by those at its
     end, which may not be writable, and which the next vector would wait for.
   */
  bool rewrites = count < step && w->lanes >= step
                  && (owns_gaps (w, a, first, fields, 0)
                      || (step == 2 && owns_gaps (w, a, first, fields, step)));
  ir_node *addresses[MAX_INTERLEAVE], *held[MAX_INTERLEAVE];
  unsigned starts[MAX_INTERLEAVE];
  for (unsigned part = 0; part < step; part++)
    {
      starts[part]
          = part * w->lanes - (rewrites && part + 1 == step ? overhang : 0);
      addresses[part]
          = address_at (w, a, a->offset, (first + starts[part]) * a->bytes);
      held[part]
          = rewrites ? ir_load (b, wide_type (w, a), addresses[part]) : NULL;
    }

  ir_node *runs
      = w->mask ? w->mask : ir_const (b->fn, ir_vector (IR_BOOL, w->lanes), 1);
  for (unsigned part = 0; part < step; part++)
    {
      int *picks = new_picks (w), *owners = new_picks (w);
      for (unsigned lane = 0; lane < w->lanes; lane++)
        {
          unsigned element = starts[part] + lane, field = element % step;
          owners[lane] = fields[field] ? lane_of (w, element / step) : -1;
          picks[lane] = fields[field]
                            ? (int)(source_of[field] * w->lanes) + owners[lane]
                        : rewrites ? (int)(count * w->lanes + lane)
                                   : -1;
        }
      ir_node *mask = w->mask || (count < step && !rewrites)
                          ? shuffle_mask (w, runs, owners, sources[0]->type)
                          : NULL;
      sources[count] = held[part];
      move_contiguous (
          w, a, addresses[part],
          ir_shuffle (b, w->lanes, picks, count + rewrites, sources), mask);
    }
}
