/* The edges between nodes.
   SPDX-License-Identifier: MIT  */

#include "lib/graph/edges.h"

#include "lib/graph/effects.h"

enum
{
  EFFORT_AN_EXTENT = 64
};

static uint32_t
start_of (const struct edges *edges, uint32_t index)
{
  return index ? edges->ends.items[index - 1] : 0;
}

number_list
edges_of (const struct edges *edges, uint32_t index)
{
  uint32_t start = start_of (edges, index);
  uint32_t count = edges->ends.items[index] - start;
  return (number_list){ count ? edges->others.items + start : NULL, count, 0 };
}

bool
edges_add (struct edges *edges, number_list others)
{
  LIST_FOR_EACH (other, others)
    if (!LIST_PUSH (edges->others, *other))
      return false;
  return true;
}

bool
edges_follow (struct edges *edges, struct history *history,
              const extent_list *extents)
{
  LIST_FOR_EACH (extent, *extents)
    if (!history_add (history, edges->ends.count, extent, &edges->others))
      return false;
  return true;
}

static int
compare_numbers (const void *left, const void *right)
{
  uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

bool
edges_close (struct edges *edges)
{
  uint32_t *others = edges->others.items;
  uint32_t start = start_of (edges, edges->ends.count), end = start;
  if (edges->others.count > start)
    qsort (others + start, edges->others.count - start, sizeof *others,
           compare_numbers);
  for (uint32_t i = start; i < edges->others.count; i++)
    if (end == start || others[i] != others[end - 1])
      others[end++] = others[i];
  edges->others.count = end;
  return LIST_PUSH (edges->ends, end);
}

bool
history_is_costly (const struct history *history, uint64_t extents)
{
  return history->effort > EFFORT_AN_EXTENT * extents;
}

static void
drop_loose (extent_list *extents)
{
  uint32_t kept = 0;
  LIST_FOR_EACH (extent, *extents)
    if (!extent->is_loose)
      extents->items[kept++] = *extent;
  extents->count = kept;
}

bool
edges_from_data (struct edges *edges, const davit_graph *graph,
                 const uint32_t *order, enum certainty certainty)
{
  struct extent all
      = { .span = SPAN_ALL, .is_written = true, .is_loose = true };
  struct history history = { 0 };
  struct effects effects = { 0 };
  uint64_t seen = 0;
  bool has_memory = true;
  for (uint32_t i = 0; has_memory && i < graph->nodes.count; i++)
    {
      const davit_node *node = graph->nodes.items[order ? order[i] : i];
      extent_list extents = effects_find (&effects, node, &history)
                                ? effects.extents
                                : (extent_list){ &all, 1, 0 };
      if (certainty == EDGES_EVIDENT)
        drop_loose (&extents);
      has_memory = edges_follow (edges, &history, &extents)
                   && edges_close (edges) && !effects.has_lacked_memory;
      seen += extents.count;
      if (certainty == EDGES_EVIDENT && history_is_costly (&history, seen))
        {
          history_clear (&history);
          seen = 0;
        }
    }
  history_clear (&history);
  effects_free (&effects);
  return has_memory;
}

static bool
make_zeros (number_list *list, uint32_t count)
{
  *list = (number_list){ calloc (count + 1, sizeof *list->items), count,
                         count + 1 };
  return list->items;
}

/* A counting sort: each end starts as its list's start, and moves as the list
   is filled.  */
bool
edges_reverse (struct edges *reversed, const struct edges *edges)
{
  uint32_t count = edges->ends.count;
  if (!make_zeros (&reversed->ends, count)
      || !make_zeros (&reversed->others, edges->others.count))
    return false;
  uint32_t *ends = reversed->ends.items;
  LIST_FOR_EACH (other, edges->others)
    ends[*other + 1]++;
  for (uint32_t i = 1; i < count; i++)
    ends[i] += ends[i - 1];
  for (uint32_t i = 0; i < count; i++)
    {
      number_list others = edges_of (edges, i);
      LIST_FOR_EACH (other, others)
        reversed->others.items[ends[*other]++] = i;
    }
  return true;
}

void
edges_free (struct edges *edges)
{
  free (edges->others.items);
  free (edges->ends.items);
  *edges = (struct edges){ 0 };
}
