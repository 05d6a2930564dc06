/* Building a graph.
   SPDX-License-Identifier: MIT  */

#include "lib/graph/graph.h"

#include <stdarg.h>
#include <string.h>

#include "lib/export.h"
#include "lib/graph/device.h"
#include "lib/graph/plan.h"

enum
{
  BUFFER_ALIGNMENT = 256
};

/* Errors.  */

static const char no_memory[] = "there is not enough memory";
static const char in_use[]
    = "the graph is in use: neither its own nodes nor a second thread may "
      "change or run it";

bool
graph_fail (davit_graph *graph, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  free (graph->message);
  if (vasprintf (&graph->message, format, arguments) < 0)
    graph->message = NULL;
  va_end (arguments);
  graph->error = graph->message ? graph->message : no_memory;
  return false;
}

bool
graph_lacks_memory (davit_graph *graph)
{
  graph->error = no_memory;
  return false;
}

bool
graph_is_short_of_memory (const davit_graph *graph)
{
  return graph->error == no_memory;
}

EXPORT const char *
davit_graph_error (const davit_graph *graph)
{
  return graph ? graph->error
               : "the graph is null, as a new one is when there is not enough "
                 "memory";
}

/* A graph's life.  */

EXPORT davit_graph *
davit_graph_new (void)
{
  return calloc (1, sizeof (davit_graph));
}

static void
free_node (davit_node *node)
{
  free (node->name);
  free (node->predecessors.items);
  free (node->declared.items);
  free (node);
}

EXPORT void
davit_graph_free (davit_graph *graph)
{
  if (!graph)
    return;
  graph->is_freed = true;
  if (graph->is_busy)
    return;
  plan_forget (graph);
  device_drop_buffers (graph);
  LIST_FOR_EACH (node, graph->nodes)
    free_node (*node);
  LIST_FOR_EACH (buffer, graph->buffers)
    free ((void *)buffer->span.start);
  free (graph->nodes.items);
  free (graph->buffers.items);
  free (graph->message);
  free (graph->drawing);
  free (graph);
}

bool
graph_enter (davit_graph *graph)
{
  if (!graph || graph->is_broken)
    return false;
  bool was_busy = atomic_exchange (&graph->is_busy, true);
  graph->error = was_busy ? in_use : NULL;
  return !was_busy;
}

int
graph_leave (davit_graph *graph)
{
  /* That was the failure of another call, made during this one.  */
  bool was_intruded_on = graph->error == in_use;
  if (was_intruded_on && !graph->is_broken)
    graph->error = NULL;
  int result = graph->error && !was_intruded_on ? -1 : 0;
  bool is_freed = graph->is_freed;
  graph->is_busy = false;
  if (is_freed)
    davit_graph_free (graph);
  return result;
}

static bool
begin_change (davit_graph *graph)
{
  if (graph_enter (graph))
    {
      plan_forget (graph);
      return true;
    }
  if (graph)
    graph->is_broken = true;
  return false;
}

static int
end_change (davit_graph *graph)
{
  if (graph->error)
    graph->is_broken = true;
  return graph_leave (graph);
}

/* Adding calls.  */

/* What a davit_call_ has in its reserved part.  An argument of one call may
   add another, so there can be several.  */
struct opening
{
  struct davit_call_ *outer;
  davit_function_ *function;
  const struct davit_footprint *footprint;
  const void *arguments;
  size_t argument_bytes;
};

static _Thread_local struct davit_call_ *open_call;

static struct opening *
opening_of (struct davit_call_ *call)
{
  _Static_assert(sizeof (struct opening) <= sizeof call->reserved, "it fits");
  return (void *)call->reserved;
}

EXPORT davit_function_ *
davit_graph_open_ (struct davit_call_ *call, davit_function_ *function)
{
  *opening_of (call)
      = (struct opening){ .outer = open_call, .function = function };
  open_call = call;
  return record_call;
}

EXPORT void
davit_graph_describe_ (const struct davit_footprint *footprint,
                       const void *arguments, size_t bytes)
{
  struct opening *opening = opening_of (open_call);
  if (!footprint || footprint->function != opening->function
      || footprint->code->version != DAVIT_FOOTPRINT_VERSION
      || footprint->code->argument_bytes != bytes
      || (footprint->code->flags & DAVIT_FOOTPRINT_GRID
          && !open_call->launcher))
    return;
  opening->footprint = footprint;
  opening->arguments = arguments;
  opening->argument_bytes = bytes;
}

/* More than the arguments is copied, so no sanitizer must see it.  */
__attribute__ ((no_sanitize_address)) static void
copy_stack (uint64_t *to, const volatile uint64_t *from, size_t bytes)
{
  for (size_t i = 0; i < bytes / sizeof *to; i++)
    to[i] = from[i];
}

static davit_node *
new_node (struct davit_call_ *call, const struct registers *registers,
          const uint64_t *stack)
{
  const struct opening *opening = opening_of (call);
  size_t bytes = (uintptr_t)call->frame - (uintptr_t)stack;
  bytes = bytes < call->stack_bytes ? bytes : call->stack_bytes;
  bytes += -bytes % STACK_ALIGNMENT;
  davit_node *node = malloc (sizeof *node + bytes + opening->argument_bytes);
  if (!node)
    return NULL;
  unsigned char *arguments = (unsigned char *)node->stack + bytes;
  *node = (davit_node){ .graph = call->graph,
                        .number = call->graph->nodes.count,
                        .function_name = call->name,
                        .where = call->where,
                        .footprint = opening->footprint,
                        .arguments = arguments,
                        .function = opening->function,
                        .launcher = call->launcher,
                        .grid = call->grid,
                        .registers = *registers,
                        .stack_bytes = bytes };
  copy_stack (node->stack, stack, bytes);
  if (opening->argument_bytes)
    memcpy (arguments, opening->arguments, opening->argument_bytes);
  return node;
}

static bool
check_call (struct davit_call_ *call)
{
  const int64_t *size = call->grid.values + DAVIT_AXES_;
  if (!opening_of (call)->function)
    return graph_fail (call->graph, "%s: the function '%s' is null",
                       call->where, call->name);
  if (size[0] < 0 || size[1] < 0 || size[2] < 0)
    return graph_fail (
        call->graph,
        "%s: the grid (%ld, %ld, %ld) of '%s' has a negative size",
        call->where, size[0], size[1], size[2], call->name);
  return true;
}

__attribute__ ((used)) void
call_was_recorded (const struct registers *registers, const uint64_t *stack)
{
  struct davit_call_ *call = open_call;
  davit_graph *graph = call->graph;
  open_call = opening_of (call)->outer;
  if (!begin_change (graph))
    return;
  if (check_call (call))
    {
      davit_node *node = new_node (call, registers, stack);
      if (node && LIST_PUSH (graph->nodes, node))
        call->node = node;
      else
        {
          free (node);
          graph_lacks_memory (graph);
        }
    }
  end_change (graph);
}

static void
replay (void *subject)
{
  const davit_node *node = subject;
  replay_call (node->function, &node->registers, node->stack,
               node->stack_bytes);
}

void
node_run (davit_node *node)
{
  if (node->launcher)
    node->launcher (node->grid, node->function, node->where, replay, node);
  else
    replay (node);
}

const char *
node_name (const davit_node *node)
{
  return node->name ? node->name : node->function_name;
}

/* Adding all else.  */

static void *
add_buffer (davit_graph *graph, size_t bytes)
{
  void *memory;
  if (bytes > PTRDIFF_MAX - BUFFER_ALIGNMENT
      || posix_memalign (&memory, BUFFER_ALIGNMENT, bytes))
    return NULL;
  struct array buffer = { .span = span_at (memory, bytes) };
  size_t index = LIST_SEARCH (graph->buffers, buffer.span.start);
  if (LIST_INSERT (graph->buffers, index, buffer))
    return memset (memory, 0, bytes);
  free (memory);
  return NULL;
}

EXPORT void *
davit_graph_buffer (davit_graph *graph, size_t bytes)
{
  if (!begin_change (graph))
    return NULL;
  void *memory = add_buffer (graph, bytes ? bytes : 1);
  if (!memory)
    graph_fail (graph, "%s for a buffer of %zu bytes", no_memory, bytes);
  end_change (graph);
  return memory;
}

/* CALLER is the public function that was given NODE.  */
static bool
check_node (davit_graph *graph, const davit_node *node, const char *caller)
{
  if (!node)
    return graph_fail (graph, "%s was given a null node", caller);
  if (node->graph != graph)
    return graph_fail (graph, "%s was given '%s', a node of another graph",
                       caller, node_name (node));
  return true;
}

EXPORT int
davit_graph_order (davit_graph *graph, davit_node *first, davit_node *then)
{
  if (!begin_change (graph))
    return -1;
  if (check_node (graph, first, __func__) && check_node (graph, then, __func__)
      && !LIST_PUSH (then->predecessors, first->number))
    graph_lacks_memory (graph);
  return end_change (graph);
}

static void
add_declared (davit_graph *graph, davit_node *node, struct extent extent,
              const char *caller)
{
  node->is_declared = true;
  if (extent.span.start == extent.span.end)
    return;
  if (!extent.span.start)
    graph_fail (graph, "%s was given a null address for '%s'", caller,
                node_name (node));
  else if (extent.span.end < extent.span.start)
    graph_fail (graph, "%s was given more bytes for '%s' than there can be",
                caller, node_name (node));
  else if (!LIST_PUSH (node->declared, extent))
    graph_lacks_memory (graph);
}

static int
declare (davit_graph *graph, davit_node *node, const void *address,
         size_t bytes, bool is_written)
{
  const char *caller = is_written ? "davit_graph_writes" : "davit_graph_reads";
  if (!begin_change (graph))
    return -1;
  if (check_node (graph, node, caller))
    add_declared (graph, node,
                  (struct extent){ .span = { (uintptr_t)address,
                                             (uintptr_t)address + bytes },
                                   .base = address,
                                   .is_written = is_written,
                                   .is_on_host = true },
                  caller);
  return end_change (graph);
}

EXPORT int
davit_graph_reads (davit_graph *graph, davit_node *node, const void *address,
                   size_t bytes)
{
  return declare (graph, node, address, bytes, false);
}

EXPORT int
davit_graph_writes (davit_graph *graph, davit_node *node, void *address,
                    size_t bytes)
{
  return declare (graph, node, address, bytes, true);
}

static void
rename_node (davit_graph *graph, davit_node *node, const char *name)
{
  if (!name)
    {
      graph_fail (graph, "davit_graph_name was given a null name for '%s'",
                  node_name (node));
      return;
    }
  free (node->name);
  node->name = strdup (name);
  if (!node->name)
    graph_lacks_memory (graph);
}

EXPORT int
davit_graph_name (davit_graph *graph, davit_node *node, const char *name)
{
  if (!begin_change (graph))
    return -1;
  if (check_node (graph, node, __func__))
    rename_node (graph, node, name);
  return end_change (graph);
}
