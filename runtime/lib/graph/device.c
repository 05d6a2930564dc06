/* Running a segment on the GPU, with its data left there.
   SPDX-License-Identifier: MIT

   The nodes' regions offload themselves as they always do, each call on a
   stream of its own.  What the graph adds is to make arrays resident:

   - its own buffers, until a node on the CPU needs them;
   - an array of the program that several nodes touch, until the segment ends.

   Code outside the regions sees only the host's memory.  So an array is
   brought up to date for a node that reads it there, and stops being resident
   for a node that writes it there.  */

#include "lib/graph/device.h"

#include "lib/device/offload.h"
#include "lib/device/resident.h"
#include "lib/device/stream.h"
#include "lib/gate.h"
#include "lib/graph/scheduler.h"
#include "lib/settings.h"

#define ADDRESS_AND_BYTES(span) (void *)(span).start, span_bytes (span)

/* Finding the arrays.  */

/* A region takes all that it reaches from one pointer to be one array.  */
static struct span
array_around (const struct extent *extent, const extent_list *siblings)
{
  struct span span = span_hull (extent->span, span_at (extent->base, 1));
  LIST_FOR_EACH (other, *siblings)
    if (other->base == extent->base && !other->is_loose)
      span = span_hull (span, other->span);
  return span;
}

static bool
list_arrays (struct segment *segment, uint32_t place)
{
  extent_list extents = segment_extents (segment, place);
  LIST_FOR_EACH (extent, extents)
    if (!extent->is_loose
        && !LIST_PUSH (segment->arrays,
                       (struct array){ .span = array_around (extent, &extents),
                                       .user = place,
                                       .is_written = extent->is_written,
                                       .is_in_region = !extent->is_on_host }))
      return false;
  return true;
}

static void
merge_arrays (array_list *arrays)
{
  qsort (arrays->items, arrays->count, sizeof *arrays->items, span_compare);
  struct array *last = arrays->items;
  LIST_FOR_EACH (next, *arrays)
    if (next->span.start >= last->span.end)
      *++last = *next;
    else
      {
        last->span = span_hull (last->span, next->span);
        last->is_shared |= next->user != last->user;
        last->is_written |= next->is_written;
        last->is_in_region |= next->is_in_region;
      }
  arrays->count = (size_t)(last + 1 - arrays->items);
}

/* Each of ARRAYS, which are sorted, that meets SPAN.  */
#define FOR_EACH_MEETING(it, arrays, wanted)                                  \
  for (struct array *it = next_meeting (&(arrays), NULL, wanted); it;         \
       it = next_meeting (&(arrays), it, wanted))

static struct array *
next_meeting (const array_list *arrays, const struct array *last,
              struct span wanted)
{
  size_t index = last ? (size_t)(last + 1 - arrays->items)
                      : LIST_SEARCH (*arrays, wanted.start);
  return index < arrays->count
                 && spans_meet (arrays->items[index].span, wanted)
             ? &arrays->items[index]
             : NULL;
}

bool
device_find_arrays (const davit_graph *graph, struct segment *segment)
{
  for (uint32_t place = 0; place < segment->extent_ends.count; place++)
    if (!list_arrays (segment, place))
      return false;
  if (segment->arrays.count)
    merge_arrays (&segment->arrays);

  /* An access with a loose extent may start in one of these and leave it, as
     they need not be the whole of what the program thinks of as arrays.  */
  struct span loose = { 0, 0 };
  LIST_FOR_EACH (extent, segment->extents)
    if (extent->is_loose && extent->base)
      loose = span_hull (loose, extent->span);
  LIST_FOR_EACH (array, segment->arrays)
    {
      array->is_shared
          &= array->is_in_region && !spans_meet (array->span, loose);
      FOR_EACH_MEETING (buffer, graph->buffers, array->span)
        array->is_shared = array->is_in_region = false;
    }
  return true;
}

/* Choosing the device.  */

static bool
is_device_pointer (const void *pointer)
{
  return !resident_holds (pointer) && offload_is_on_device (pointer);
}

static bool
has_device_pointers (const struct segment *segment)
{
  if (segment->kernel_work && driver_is_running ())
    LIST_FOR_EACH (extent, segment->extents)
      if (extent->base && is_device_pointer (extent->base))
        return true;
  return false;
}

static bool
meets_resident (const struct segment *segment)
{
  if (resident_any ())
    LIST_FOR_EACH (extent, segment->extents)
      if (resident_meets (ADDRESS_AND_BYTES (extent->span)))
        return true;
  return false;
}

/* What a run would copy.  A buffer goes up only once, so it does not count. */
static size_t
traffic (const struct segment *segment)
{
  size_t bytes = 0;
  LIST_FOR_EACH (array, segment->arrays)
    if (array->is_in_region)
      bytes += span_bytes (array->span) * (1 + array->is_written);
  return bytes;
}

bool
device_is_wanted (const struct segment *segment)
{
  if (meets_resident (segment) || has_device_pointers (segment))
    return true;
  if (segment->prefers_gpu)
    return settings.allows_gpu && !driver_obstacle ();
  return segment->kernel_work
         && offload_pays (segment->kernel_work, segment->nodes.count,
                          traffic (segment));
}

/* Holding arrays.  */

static void
hold_buffer (struct array *buffer)
{
  if (!buffer->is_held)
    buffer->is_held = resident_enter (ADDRESS_AND_BYTES (buffer->span));
}

static void
hold_array (struct array *array)
{
  if (array->is_shared && !array->is_held
      && !is_device_pointer ((void *)array->span.start))
    array->is_held = (array->is_written
                          ? resident_enter_hull
                          : resident_enter) (ADDRESS_AND_BYTES (array->span));
}

static void
release (struct array *array)
{
  if (array->is_held)
    resident_exit (ADDRESS_AND_BYTES (array->span));
  array->is_held = false;
}

/* Whether a region of the node may change what it reads at EXTENT.  */
static bool
is_also_written (const struct extent *extent, const extent_list *extents)
{
  LIST_FOR_EACH (other, *extents)
    if (other->is_written && spans_meet (other->span, extent->span))
      return true;
  return false;
}

static void
hold_all (davit_graph *graph, struct segment *segment,
          const extent_list *extents)
{
  LIST_FOR_EACH (extent, *extents)
    if (!extent->is_on_host)
      {
        FOR_EACH_MEETING (buffer, graph->buffers, extent->span)
          hold_buffer (buffer);
        FOR_EACH_MEETING (array, segment->arrays, extent->span)
          hold_array (array);
      }
}

static bool
needs_release (const struct extent *extent, const extent_list *extents)
{
  return extent->is_on_host && is_also_written (extent, extents);
}

static void
release_for_host (davit_graph *graph, struct segment *segment,
                  const extent_list *extents)
{
  LIST_FOR_EACH (extent, *extents)
    if (needs_release (extent, extents))
      {
        FOR_EACH_MEETING (buffer, graph->buffers, extent->span)
          release (buffer);
        FOR_EACH_MEETING (array, segment->arrays, extent->span)
          release (array);
      }
}

/* Running.  */

static void
start_node (const extent_list *extents)
{
  LIST_FOR_EACH (extent, *extents)
    if (extent->is_on_host)
      resident_to_host (ADDRESS_AND_BYTES (extent->span));
}

/* The program's own resident arrays stay so, and must learn what the host has
   written.  */
static void
finish_node (const extent_list *extents)
{
  LIST_FOR_EACH (extent, *extents)
    if (extent->is_on_host && extent->is_written)
      {
        resident_to_host (ADDRESS_AND_BYTES (extent->span));
        resident_host_changed (ADDRESS_AND_BYTES (extent->span));
      }
}

struct hints
{
  struct offload_hints
      common; /* First, so that `acquire' can find the rest.  */
  extent_list extents;
};

static void
acquire (const struct offload_hints *hints)
{
  LIST_FOR_EACH (extent, ((const struct hints *)hints)->extents)
    resident_acquire_span (extent->span, extent->is_written);
}

struct run
{
  const struct segment *segment;
  bool has_device_pointers;
};

static void
run_node (const void *context, uint32_t place)
{
  const struct run *run = context;
  davit_node *node = run->segment->nodes.items[place];
  struct hints hints = { { run->has_device_pointers, acquire },
                         segment_extents (run->segment, place) };
  const struct offload_hints *outer = offload_hints;
  start_node (&hints.extents);
  offload_hints = node->is_declared ? NULL : &hints.common;
  node_run (node);
  offload_hints = outer;
  finish_node (&hints.extents);
}

/* Calls that share a resident array may run at once only if none writes it,
   so each extent counts as all the arrays that it meets.  False if memory is
   short, or if an array would have to be released.  */
static bool
add_edges (const struct segment *segment, struct edges *predecessors,
           struct history *history)
{
  uint32_t place = predecessors->ends.count;
  extent_list extents = segment_extents (segment, place);
  LIST_FOR_EACH (extent, extents)
    {
      struct extent whole = *extent;
      whole.span = resident_widen (extent->span);
      if ((needs_release (extent, &extents)
           && resident_meets (ADDRESS_AND_BYTES (extent->span)))
          || !history_add (history, place, &whole, &predecessors->others))
        return false;
    }
  return edges_add (predecessors, edges_of (&segment->predecessors, place))
         && edges_close (predecessors)
         && !history_is_costly (history, segment->extents.count);
}

/* A declared node may call kernels that have no hints.  The caller's stream is
   this thread's alone.  */
static bool
run_side_by_side (davit_graph *graph, struct segment *segment,
                  const struct run *run)
{
  LIST_FOR_EACH (node, segment->nodes)
    if ((*node)->is_declared || stream_of_caller)
      return false;
  hold_all (graph, segment, &segment->extents);
  struct edges predecessors = { 0 }, successors = { 0 };
  struct history history = { 0 };
  bool is_possible = true;
  while (is_possible && predecessors.ends.count < segment->nodes.count)
    is_possible = add_edges (segment, &predecessors, &history);
  history_clear (&history);
  is_possible = is_possible && edges_reverse (&successors, &predecessors)
                && scheduler_run (&predecessors, &successors, run_node, run,
                                  predecessors.ends.count);
  edges_free (&predecessors);
  edges_free (&successors);
  return is_possible;
}

void
device_run (davit_graph *graph, struct segment *segment, bool wants_threads)
{
  struct run run = { segment, has_device_pointers (segment) };
  gates_keep_open (true);
  if (!wants_threads || !run_side_by_side (graph, segment, &run))
    for (uint32_t place = 0; place < segment->nodes.count; place++)
      {
        extent_list extents = segment_extents (segment, place);
        hold_all (graph, segment, &extents);
        release_for_host (graph, segment, &extents);
        run_node (&run, place);
      }
  LIST_FOR_EACH (array, segment->arrays)
    release (array);
  gates_keep_open (false);
}

void
device_return_buffers (davit_graph *graph)
{
  if (resident_any ())
    LIST_FOR_EACH (buffer, graph->buffers)
      release (buffer);
}

void
device_drop_buffers (davit_graph *graph)
{
  LIST_FOR_EACH (buffer, graph->buffers)
    resident_discard (ADDRESS_AND_BYTES (buffer->span));
  device_return_buffers (graph);
}
