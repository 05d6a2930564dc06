/* Turning a control-flow graph into `if' and `while'.
   SPDX-License-Identifier: GPL-3.0-or-later

       head: if (i >= n) goto done;        while {
             if (a || b) goto then;          if (i < n) {
             goto next;                        if a { reached = true }
       then: work ();                          else { if b { reached = true } }
       next: i++;                              if reached { work () }
             goto head;                        i++; go_on = true
       done:                                 }
                                             yield go_on
                                           }

   No node is copied.  Emitting a node leaves a pending jump to each of its
   successors, at the end of an arm.  A node is emitted at the first, and so
   the innermost, place where all the jumps to it are pending and its loop is
   the current one.  If other jumps are pending there too, it goes under a
   flag that its own jumps set.

   A loop's body ends with jumps to its header, which make it go on, and jumps
   out, which set flags.  The loop as a whole then branches on those flags as
   a node does on its conditions.  */

#include "ir/structure.h"

#include "ir/variable.h"

enum
{
  /* The target of a jump out of the graph, and the loop around all loops.  */
  OUTSIDE = -1,
  /* Leaves room, below the verifier's limit, for what later passes add.  */
  MAX_DEPTH = 160
};

typedef struct node_facts
{
  VEC (int) predecessors;
  int order; /* From 1, in reverse postorder; 0 if unreachable.  */
  unsigned forward_edges; /* How many lead here.  */
  bool is_header;
  int loop; /* The innermost header around it, itself aside; or OUTSIDE.  */
  int last_visitor;
} node_facts;

typedef struct structurer
{
  const flow_graph *graph;
  ir_function *fn;
  node_facts *facts;
  bool too_deep;
} structurer;

/* Control that has reached the end of BLOCK, and goes on at TARGET.  It
   stands for EDGES edges of the graph.  */
typedef struct jump
{
  int target;
  unsigned edges;
  ir_block *block;
} jump;

typedef VEC (jump) jumps;
typedef VEC (int) numbers;

/* Finding the loops.  */

/* The reachable nodes in postorder.  Also fills in their predecessors.  */
static numbers
postorder (structurer *s)
{
  arena *memory = s->fn->arena;
  unsigned *followed = ARENA_ARRAY (memory, unsigned, s->graph->nodes.count);
  numbers done = { 0 }, path = { 0 };
  VEC_PUSH (memory, path, 0);
  while (path.count)
    {
      int node = path.items[path.count - 1];
      const flow_node *from = &s->graph->nodes.items[node];
      if (followed[node] == from->successors.count)
        {
          VEC_PUSH (memory, done, node);
          path.count--;
          continue;
        }
      int next = (int)from->successors.items[followed[node]++];
      if (next != 0 && s->facts[next].predecessors.count == 0)
        VEC_PUSH (memory, path, next);
      VEC_PUSH (memory, s->facts[next].predecessors, node);
    }
  return done;
}

/* Puts what reaches LATCH without passing HEADER into HEADER's loop.  Returns
   false if some path from the start does.  */
static bool
collect_loop (structurer *s, int header, int latch)
{
  numbers work = { 0 };
  s->facts[header].is_header = true;
  VEC_PUSH (s->fn->arena, work, latch);
  while (work.count)
    {
      int node = work.items[--work.count];
      node_facts *facts = &s->facts[node];
      if (node == header || facts->last_visitor == header)
        continue;
      if (node == 0)
        return false;
      facts->last_visitor = facts->loop = header;
      VEC_FOR_EACH (predecessor, facts->predecessors)
        VEC_PUSH (s->fn->arena, work, *predecessor);
    }
  return true;
}

static bool
find_loops (structurer *s)
{
  numbers nodes = postorder (s);
  for (unsigned i = 0; i < nodes.count; i++)
    {
      node_facts *facts = &s->facts[nodes.items[i]];
      facts->order = (int)(nodes.count - i);
      facts->loop = facts->last_visitor = OUTSIDE;
    }

  /* Outer loops come first, so inner ones have the last word.  */
  for (unsigned i = nodes.count; i-- > 0;)
    {
      node_facts *facts = &s->facts[nodes.items[i]];
      VEC_FOR_EACH (predecessor, facts->predecessors)
        if (s->facts[*predecessor].order < facts->order)
          facts->forward_edges++;
        else if (!collect_loop (s, nodes.items[i], *predecessor))
          return false;
    }
  return true;
}

/* Pending jumps.  */

static unsigned
edges_to (jumps pending, int target)
{
  unsigned edges = 0;
  VEC_FOR_EACH (each, pending)
    edges += each->target == target ? each->edges : 0;
  return edges;
}

static void
append (structurer *s, jumps *to, jumps more)
{
  VEC_FOR_EACH (each, more)
    VEC_PUSH (s->fn->arena, *to, *each);
}

/* Removes the jumps to TARGET from PENDING, and returns them.  */
static jumps
take (structurer *s, jumps *pending, int target)
{
  jumps taken = { 0 };
  unsigned kept = 0;
  VEC_FOR_EACH (each, *pending)
    if (each->target == target)
      VEC_PUSH (s->fn->arena, taken, *each);
    else
      pending->items[kept++] = *each;
  pending->count = kept;
  return taken;
}

/* Whether control came to B by one of TAKEN.  */
static ir_node *
came_by (structurer *s, ir_builder *b, jumps taken)
{
  ir_variable *flag
      = ir_variable_new (s->fn, IR_BOOL, NULL, ir_bool (b, false));
  VEC_FOR_EACH (each, taken)
    {
      ir_builder end = ir_at_end (s->fn, each->block);
      ir_variable_store (&end, flag, ir_bool (b, true));
    }
  return ir_variable_load (b, flag);
}

/* The first node of LOOP to which all jumps are PENDING, or OUTSIDE.  */
static int
next_ready (const structurer *s, jumps pending, int loop)
{
  int ready = OUTSIDE;
  VEC_FOR_EACH (each, pending)
    {
      if (each->target == OUTSIDE)
        continue;
      const node_facts *facts = &s->facts[each->target];
      if (facts->loop == loop
          && (ready == OUTSIDE || facts->order < s->facts[ready].order)
          && edges_to (pending, each->target) == facts->forward_edges)
        ready = each->target;
    }
  return ready;
}

/* Emitting.  Each function returns the jumps that it leaves pending.  */

/* Where a node or a loop leads: to the first of WAYS whose condition holds,
   or else to the last.  */
typedef struct branch
{
  jumps ways;
  ir_node **conditions;
} branch;

static jumps emit_item (structurer *, ir_builder *, int node);

static ir_builder
enter (structurer *s, ir_block *block)
{
  unsigned depth = 0;
  for (const ir_node *up = block->owner; up; up = up->block->owner)
    depth++;
  s->too_deep |= depth > MAX_DEPTH;
  return ir_at_end (s->fn, block);
}

/* Emits at B all the nodes of LOOP that PENDING makes ready.  */
static jumps
emit_ready (structurer *s, ir_builder *b, jumps pending, int loop)
{
  int node;
  while (!s->too_deep && (node = next_ready (s, pending, loop)) != OUTSIDE)
    {
      jumps taken = take (s, &pending, node);
      if (pending.count == 0)
        {
          pending = emit_item (s, b, node);
          continue;
        }
      ir_builder arm = enter (s, ir_if (b, came_by (s, b, taken))->blocks[0]);
      append (s, &pending,
              emit_ready (s, &arm, emit_item (s, &arm, node), loop));
    }
  return pending;
}

static jumps
jump_from (structurer *s, const ir_builder *b, jump way)
{
  jumps pending = { 0 };
  way.block = b->block;
  VEC_PUSH (s->fn->arena, pending, way);
  return pending;
}

/* Emits the ways of CHOICE from number FIRST on.  */
static jumps
emit_branch (structurer *s, ir_builder *b, branch choice, unsigned first,
             int loop)
{
  if (first >= choice.ways.count || s->too_deep)
    return jump_from (s, b, (jump){ OUTSIDE, 1, NULL });
  if (first + 1 == choice.ways.count)
    return jump_from (s, b, choice.ways.items[first]);

  ir_node *test = ir_if (b, choice.conditions[first]);
  ir_builder yes = enter (s, test->blocks[0]), no = enter (s, test->blocks[1]);
  jumps pending = emit_ready (
      s, &yes, jump_from (s, &yes, choice.ways.items[first]), loop);
  jumps others = emit_branch (s, &no, choice, first + 1, loop);
  append (s, &pending, emit_ready (s, &no, others, loop));
  return pending;
}

static jumps
emit_node (structurer *s, ir_builder *b, int number, int loop)
{
  const flow_node *node = &s->graph->nodes.items[number];
  branch choice = { .conditions = ARENA_ARRAY (s->fn->arena, ir_node *,
                                               node->successors.count + 1) };
  VEC_FOR_EACH (successor, node->successors)
    VEC_PUSH (s->fn->arena, choice.ways, (jump){ (int)*successor, 1, NULL });
  s->graph->emit (s->graph->context, (unsigned)number, b, choice.conditions);
  return emit_branch (s, b, choice, 0, loop);
}

/* The branch at B, after a loop, that finishes the jumps in EXITS.  */
static branch
leave_loop (structurer *s, ir_builder *b, jumps exits)
{
  branch choice = { .conditions
                    = ARENA_ARRAY (s->fn->arena, ir_node *, exits.count + 1) };
  while (exits.count)
    {
      int target = exits.items[0].target;
      jump way = { target, edges_to (exits, target), NULL };
      jumps taken = take (s, &exits, target);
      if (exits.count)
        choice.conditions[choice.ways.count] = came_by (s, b, taken);
      VEC_PUSH (s->fn->arena, choice.ways, way);
    }
  return choice;
}

static jumps
emit_loop (structurer *s, ir_builder *b, int header)
{
  b->location = s->graph->nodes.items[header].location;
  ir_node *loop = ir_while (b);
  ir_builder body = enter (s, ir_body (loop));
  jumps pending
      = emit_ready (s, &body, emit_node (s, &body, header, header), header);
  ir_body (loop)->last->operands.items[0]
      = came_by (s, &body, take (s, &pending, header));
  return emit_branch (s, b, leave_loop (s, b, pending), 0,
                      s->facts[header].loop);
}

/* Emits NODE, or the whole loop that it heads.  */
static jumps
emit_item (structurer *s, ir_builder *b, int node)
{
  return s->facts[node].is_header
             ? emit_loop (s, b, node)
             : emit_node (s, b, node, s->facts[node].loop);
}

structure_result
ir_structure (ir_builder *b, const flow_graph *graph)
{
  structurer s = { .graph = graph, .fn = b->fn };
  s.facts = ARENA_ARRAY (b->fn->arena, node_facts, graph->nodes.count);
  if (!find_loops (&s))
    return STRUCTURE_IRREDUCIBLE;
  emit_ready (&s, b, emit_item (&s, b, 0), OUTSIDE);
  return s.too_deep ? STRUCTURE_TOO_DEEP : STRUCTURE_DONE;
}
