/* What the analyses of loops find, as comments in the IR's text.
   SPDX-License-Identifier: GPL-3.0-or-later

     for %i = 1 to %n {         ; flow a[4*i] -> a[4*i - 4], distance 1
       %a.1 = load f32 %2       ; reads a, bytes 0 to 4*n - 4  */

#include <inttypes.h>
#include <stdlib.h>

#include "driver/davit-opt/nest.h"
#include "ir/syntax.h"
#include "ir/text.h"
#include "loop/analysis/contraction.h"
#include "loop/analysis/delinearise.h"
#include "loop/analysis/dependence.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/recurrence.h"
#include "loop/analysis/reduction.h"
#include "loop/analysis/stencil.h"
#include "map/vector/scan.h"

enum
{
  DEEPEST_EXPRESSION = 3,
  FARTHEST_DISTANCE = 64
};

static const char *
comment (void *comments, const ir_node *node)
{
  return ir_map_get (comments, node);
}

/* Several analyses may add to one text.  */
static void
add_comment (nest *n, ir_print_options *options, const ir_node *node,
             const char *text)
{
  if (options->comment != comment)
    {
      ir_map *fresh = ARENA_NEW (n->arena, ir_map);
      fresh->arena = n->arena;
      options->comment = comment;
      options->context = fresh;
    }
  const char *before = ir_map_get (options->context, node);
  ir_map_put (options->context, node,
              arena_printf (n->arena, "%s%s%s", before ? before : "",
                            before ? "; " : "", text));
}

/* The first nest, in which each counter and carried value has a name for the
   comments to use: i0 is an outermost counter, x1 a second carried value.  */
static nest *
adopt_with_names (jit_job *job)
{
  nest *n = adopt_nest (job);
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    {
      if (loop->op == IR_FOR && !ir_counter (loop)->name)
        ir_counter (loop)->name
            = arena_printf (n->arena, "i%u", ir_loop_depth (loop));
      for (unsigned i = 0; ir_is_loop (loop) && i < loop->results.count; i++)
        if (!ir_carried (loop, i)->name)
          ir_carried (loop, i)->name = arena_printf (n->arena, "x%u", i);
    }
  return n;
}

/* Expressions.  */

static const char *
value_text (arena *memory, const ir_node *value, unsigned depth)
{
  if (value->op == IR_CONST)
    return arena_printf (memory, "%" PRId64, (int64_t)value->imm);
  if (value->name)
    return value->name;
  if (value->op == IR_ASSUME || value->op == IR_SEXT)
    return value_text (memory, ir_operand (value, 0), depth);
  if (!value->operands.count || depth == DEEPEST_EXPRESSION)
    return "?";
  const char *text = arena_printf (memory, "%s(", ir_ops[value->op].name);
  for (unsigned i = 0; i < value->operands.count; i++)
    text
        = arena_printf (memory, "%s%s%s", text, i ? ", " : "",
                        value_text (memory, ir_operand (value, i), depth + 1));
  return arena_printf (memory, "%s)", text);
}

/* TERM without its sign.  */
static const char *
term_text (arena *memory, const poly_term *term)
{
  uint64_t size = term->coefficient < 0 ? -(uint64_t)term->coefficient
                                        : (uint64_t)term->coefficient;
  const char *text = size == 1 && term->degree
                         ? ""
                         : arena_printf (memory, "%" PRIu64, size);
  for (unsigned i = 0; i < term->degree; i++)
    text = arena_printf (memory, "%s%s%s", text, *text ? "*" : "",
                         value_text (memory, term->atoms[i], 0));
  return text;
}

static const char *
poly_text (arena *memory, const poly *p)
{
  if (!p)
    return "?";
  const char *text = "";
  POLY_FOR_EACH (term, p)
  text = arena_printf (memory, "%s%s%s", text,
                       term->coefficient < 0 ? (*text ? " - " : "-")
                                             : (*text ? " + " : ""),
                       term_text (memory, term));
  return *text ? text : "0";
}

/* A with its subscripts, of which the last is in bytes.  */
static const char *
access_text (nest *n, const memory_access *a)
{
  if (!a->base)
    return ir_ops[a->node->op].name;
  const char *text = value_text (n->arena, a->base, 0);
  unsigned dimensions = a->array->dimensions;
  unsigned outer = dimensions ? a->rank : 0;
  outer = dimensions && outer >= dimensions ? dimensions - 1 : outer;
  for (unsigned i = 0; i < outer; i++)
    text = arena_printf (n->arena, "%s[%s]", text,
                         poly_text (n->arena, a->subscripts[i]));
  return arena_printf (
      n->arena, "%s[%s]", text,
      poly_text (n->arena, outer ? a->rests[outer] : a->offset));
}

/* Accesses.  */

/* A's root, and the offset of each step from there.  */
static const char *
path_text (nest *n, const memory_access *a)
{
  const char *start
      = a->via ? arena_printf (n->arena, "%s->", path_text (n, a->via))
               : value_text (n->arena, a->base, 0);
  return arena_printf (n->arena, "%s[%s]", start,
                       poly_text (n->arena, a->offset));
}

/* Each access's line gets its effect, its path and its kind of array.  */
void
annotate_accesses (jit_job *job, ir_print_options *options)
{
  static const char *const kinds[]
      = { [ARRAY_PLAIN] = "plain",   [ARRAY_INDIRECT] = "indirect",
          [ARRAY_LOCAL] = "local",   [ARRAY_CHOSEN] = "chosen",
          [ARRAY_HIDDEN] = "hidden", [ARRAY_UNKNOWN] = "unknown" };
  nest *n = adopt_with_names (job);
  VEC_FOR_EACH (a, n->accesses)
    add_comment (n, options, (*a)->node,
                 arena_printf (n->arena, "%s %s, %s array",
                               (*a)->writes ? "writes" : "reads",
                               (*a)->base ? path_text (n, *a) : "anything",
                               kinds[(*a)->array->kind]));
}

/* Dependences.  */

static bool
meets_within (nest *n, const memory_access *source, const memory_access *sink,
              const ir_node *loop, int64_t least, int64_t most)
{
  dependence_query how = carried_by (loop);
  how.distances[0] = (distance){ loop, least, most };
  return may_depend (n, source, sink, how);
}

static const char *
dependence_text (nest *n, const memory_access *source,
                 const memory_access *sink, const ir_node *loop)
{
  int64_t least = 1;
  while (least < FARTHEST_DISTANCE
         && !meets_within (n, source, sink, loop, least, least))
    least++;
  bool is_exact = !meets_within (n, source, sink, loop, least + 1, UNLIMITED);
  const char *kind = !source->writes ? "anti"
                     : sink->writes  ? "output"
                                     : "flow";
  return arena_printf (n->arena, "%s %s -> %s, distance %" PRId64 "%s", kind,
                       access_text (n, source), access_text (n, sink), least,
                       is_exact ? "" : " or more");
}

static void
comment_on_dependences (nest *n, ir_print_options *options,
                        const ir_node *loop)
{
  const carried_dependences *found = loop_dependences (n, loop);
  if (!is_counted (loop) || is_independent (found))
    {
      add_comment (n, options, loop,
                   is_counted (loop) ? "no dependence" : "not counted");
      return;
    }
  VEC_FOR_EACH (each, found->histograms)
    add_comment (n, options, loop,
                 arena_printf (n->arena, "histogram %s",
                               value_text (n->arena, each->base, 0)));
  VEC_FOR_EACH (source, n->accesses)
    VEC_FOR_EACH (sink, n->accesses)
      if (found->obstacle.reason && ir_is_inside ((*source)->node, loop)
          && ir_is_inside ((*sink)->node, loop)
          && may_depend (n, *source, *sink, carried_by (loop)))
        add_comment (n, options, loop,
                     dependence_text (n, *source, *sink, loop));
}

/* Each loop's line gets the dependences that it carries through memory.  */
void
annotate_dependences (jit_job *job, ir_print_options *options)
{
  nest *n = adopt_with_names (job);
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (ir_is_loop (node))
      comment_on_dependences (n, options, node);
  dependence_release (n);
}

/* Recurrences.  */

static const char *
carry_text (nest *n, const ir_node *loop, const carry *carried)
{
  const char *op = ir_ops[carried->op].name;
  switch (carried->kind)
    {
    case CARRY_ORDERED_SUM:
      return arena_printf (n->arena, "ordered reduction by %s", op);
    case CARRY_REDUCTION:
      return arena_printf (n->arena, "reduction by %s", op);
    case CARRY_LAST:
      return "last value";
    case CARRY_BEST:
      return arena_printf (n->arena, "extreme by %s",
                           ir_ops[carried->contest.compare].name);
    case CARRY_PAYLOAD:
    case CARRY_WHEN:
      return arena_printf (
          n->arena, "follows %s",
          value_text (n->arena, ir_carried (loop, carried->leader), 0));
    case CARRY_SCAN:
      return "scan";
    case CARRY_RECURRENCE:
      break;
    }
  return "recurrence";
}

static const char *
links_text (nest *n, const recurrence *r)
{
  static const char *const kinds[] = {
    [LINK_CHOICE] = "choice", [LINK_CONTEST] = "contest", [LINK_LOOP] = "loop"
  };
  const char *text = "";
  VEC_FOR_EACH (link, r->links)
    if ((*link)->kind != LINK_START)
      text = arena_printf (n->arena, "%s %s", *text ? text : ", through",
                           (*link)->kind == LINK_OP
                               ? ir_ops[(*link)->value->op].name
                               : kinds[(*link)->kind]);
  return text;
}

static void
comment_on_carried (nest *n, ir_print_options *options, const ir_node *loop)
{
  carry_list carried = classify_carried (n->fn, loop);
  scan_list scans = find_scans (n, loop);
  VEC_FOR_EACH (each, scans)
    carried.items[each->index].kind = CARRY_SCAN;
  for (unsigned i = 0; i < carried.count; i++)
    {
      recurrence r = trace_carried (n->fn, loop, i);
      add_comment (n, options, loop,
                   arena_printf (n->arena, "%s: %s%s",
                                 value_text (n->arena, r.start, 0),
                                 carry_text (n, loop, &carried.items[i]),
                                 links_text (n, &r)));
    }
}

/* Each loop's line gets the kind and the links of each value that it carries.
   So does that of each store which updates an element.  */
void
annotate_recurrences (jit_job *job, ir_print_options *options)
{
  nest *n = adopt_with_names (job);
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    if (loop->op == IR_FOR)
      comment_on_carried (n, options, loop);
  recurrence r;
  VEC_FOR_EACH (store, n->accesses)
    for (memory_access **load = n->accesses.items; load < store; load++)
      if (trace_stored (n->fn, *load, *store, &r))
        add_comment (
            n, options, r.store,
            arena_printf (n->arena, "%s update%s",
                          is_private (&r, NULL, 0) ? "private" : "visible",
                          links_text (n, &r)));
}

/* Contractions.  */

/* O with the counters of the loops from SCOPE inwards that it moves with.  */
static const char *
operand_text (arena *memory, const contraction_operand *o,
              const ir_node *scope)
{
  const char *counters = "";
  for (const ir_node *up = o->load; up != scope;)
    if (set_has (&o->moves_with, up = ir_loop_around (up)) && up->op == IR_FOR)
      counters = arena_printf (memory, "%s%s%s", ir_counter (up)->name,
                               *counters ? ", " : "", counters);
  return arena_printf (
      memory, "%s %s%s[%s]", ir_type_name (memory, o->load->type),
      o->is_index ? "index " : "", value_text (memory, o->load, 0), counters);
}

static const char *
contraction_text (arena *memory, const contraction *c, const ir_node *scope)
{
  static const char *const roles[LOOP_ROLES]
      = { "batch", "rows", "columns", "sums" };
  const char *text = "";
  VEC_FOR_EACH (total, c->totals)
    text = arena_printf (memory, "%s%s ", text,
                         ir_type_name (memory, (*total)->type));
  text = arena_printf (memory, "%scontraction", text);
  const char *separator = ":";
  for (unsigned role = 0; role < LOOP_ROLES; role++)
    if (c->loops[role].count)
      {
        text = arena_printf (memory, "%s%s %s", text, separator, roles[role]);
        separator = ";";
        VEC_FOR_EACH (loop, c->loops[role])
          text = arena_printf (memory, "%s %s", text,
                               (*loop)->op == IR_FOR ? ir_counter (*loop)->name
                                                     : "while");
      }
  VEC_FOR_EACH (o, c->operands)
    text = arena_printf (memory, "%s; %s", text,
                         operand_text (memory, o, scope));
  return text;
}

/* The root of each contraction gets its loops and operands.  */
void
annotate_contractions (jit_job *job, ir_print_options *options)
{
  nest *n = adopt_with_names (job);
  ir_nodes loops = loops_in (n->arena, nest_body (n));
  VEC_FOR_EACH (loop, loops)
    {
      contraction_list found = find_contractions (n, *loop);
      VEC_FOR_EACH (c, found)
        add_comment (n, options, c->root,
                     contraction_text (n->arena, c, *loop));
    }
}

/* Footprints.  */

static const char *
footprint_text (nest *n, const memory_access *a)
{
  bounder bd = nest_bounder (n);
  interval reach;
  if (!a->base || a->array->kind == ARRAY_UNKNOWN
      || !find_interval (&bd, a->offset,
                         domain_of (&n->algebra, a->node->block), &reach))
    return "unbounded";
  return arena_printf (
      n->arena, "%s %s, bytes %s to %s", a->writes ? "writes" : "reads",
      value_text (n->arena, a->base, 0), poly_text (n->arena, reach.lower),
      poly_text (n->arena, poly_shift (&n->algebra, reach.upper, a->bytes)));
}

/* Each access's line gets the bytes that it reaches in the whole nest.  */
void
annotate_footprints (jit_job *job, ir_print_options *options)
{
  nest *n = adopt_with_names (job);
  const ir_node *ahead = n->version->prev;
  VEC_FOR_EACH (a, n->accesses)
    add_comment (n, options, (*a)->node, footprint_text (n, *a));
  /* Nothing is to compute these bounds.  */
  while (n->version->prev != ahead)
    ir_remove (n->version->prev);
}

/* Stencils.  */

static void
comment_on_taps (nest *n, ir_print_options *options, const stencil *s)
{
  VEC_FOR_EACH (p, s->passes)
    VEC_FOR_EACH (t, (*p)->taps)
      add_comment (n, options, t->access->node,
                   arena_printf (n->arena, "tap [%d, %d] [%d, %d]",
                                 t->least[DOWN], t->most[DOWN],
                                 t->least[ACROSS], t->most[ACROSS]));
  for (unsigned axis = !s->has_rows; axis < AXES; axis++)
    add_comment (n, options, s->loop,
                 arena_printf (n->arena, "a step reaches %d to %u %s",
                               -(int)reach_of_steps (s, 1, axis, 0),
                               reach_of_steps (s, 1, axis, 1),
                               axis == DOWN ? "down" : "across"));
}

/* The line of a loop over time gets its fields and its reach, and those of its
   accesses their offsets.  */
void
annotate_stencils (jit_job *job, ir_print_options *options)
{
  nest *n = adopt_with_names (job);
  stencil s;
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    if (find_stencil (n, loop, &s) && loops_in (n->arena, ir_body (loop)).count
        && !is_independent (loop_dependences (n, loop)))
      {
        VEC_FOR_EACH (f, s.fields)
          add_comment (n, options, loop,
                       arena_printf (n->arena, "field %s",
                                     f->model->base ? value_text (
                                         n->arena, f->model->base, 0)
                                                    : "?"));
        if (find_row_reach (&s))
          add_comment (n, options, loop,
                       arena_printf (n->arena, "%u sweeps, reach %" PRId64,
                                     s.sweeps.count, s.reach));
        if (find_taps (&s))
          comment_on_taps (n, options, &s);
      }
  dependence_release (n);
}
