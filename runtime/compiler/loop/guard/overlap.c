/* Guards against overlapping arrays.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each array's footprint is one interval of bytes, and what one array writes
   must lie apart from all of every other.  Rows that are reached through a
   table lie anywhere, often between another matrix's, so libdavit compares
   those one by one.  It also sorts a crowd of arrays, whose pairs would be too
   many to compare.  */

#include <stddef.h>

#include "abi/variant.h"
#include "analysis/alias.h"
#include "analysis/slice.h"
#include "loop/guard/effects.h"
#include "loop/guard/guards.h"

enum
{
  /* Accesses more than this many of their longest steps apart are taken for
     different arrays.  */
  DISTANT_STEPS = 32,
  MAX_INSPECTIONS = 8,
  MAX_PAIRS = 200
};

/* Accesses that are compared with the others as one.  */
typedef struct part
{
  const array *array; /* Null for speculative loads, and reads through a chosen
                         pointer. */
  ir_node *base;
  access_list accesses;
  bool writes;
  bool measured;
  bool in_crowd;
  interval all, written;
} part;

typedef VEC (part) part_list;

/* Footprints.  */

bool
find_offsets (nest *n, const poly *offset, const ir_block *block,
              interval *found)
{
  for (unsigned tries = 0; tries < MAX_INSPECTIONS; tries++)
    {
      bounder bd = nest_bounder (n);
      if (find_interval (&bd, offset, domain_of (&n->algebra, block), found))
        {
          nest_require (n, bd.valid, DAVIT_REASON_UNBOUNDED_ACCESS,
                        bd.b.location);
          return true;
        }
      if (!bd.culprit || !inspect (n, bd.culprit))
        break;
    }
  return false;
}

bool
is_plainly_bounded (nest *n, const memory_access *a)
{
  bounder bd = nest_bounder (n);
  interval ignored;
  return find_interval (&bd, a->offset,
                        domain_of (&n->algebra, a->node->block), &ignored);
}

bool
find_footprint (nest *n, const memory_access *a, interval *found)
{
  algebra *al = &n->algebra;
  if (ir_is_input_with (a->base, IR_OBJECT) && a->base->object_bytes
      && !is_plainly_bounded (n, a))
    {
      *found
          = (interval){ poly_constant (al, 0),
                        poly_constant (al, (int64_t)a->base->object_bytes) };
      return found->upper;
    }
  if (!find_offsets (n, a->offset, a->node->block, found))
    return false;
  found->upper = poly_shift (al, found->upper, a->bytes);
  return found->upper;
}

static obstacle
measure (nest *n, part *p)
{
  if (p->measured)
    return (obstacle){ 0 };
  p->measured = true;
  VEC_FOR_EACH (a, p->accesses)
    {
      interval reach;
      bounder bd = nest_bounder (n);
      bool found = find_footprint (n, *a, &reach);
      if (found)
        widen_interval (&bd, &p->all, reach);
      if (found && (*a)->writes)
        widen_interval (&bd, &p->written, reach);
      if (!found || !p->all.lower || !p->all.upper
          || ((*a)->writes && !(p->written.lower && p->written.upper)))
        return (obstacle){ DAVIT_REASON_UNBOUNDED_ACCESS,
                           (*a)->node->location };
      nest_require (n, bd.valid, DAVIT_REASON_UNBOUNDED_ACCESS, bd.b.location);
    }
  return (obstacle){ 0 };
}

/* Parts.  */

static const poly *
invariant_terms (nest *n, const poly *p, int64_t *longest_step)
{
  const poly *fixed = poly_constant (&n->algebra, 0);
  POLY_FOR_EACH (term, p)
  if (!poly_term_varies (term, n->version))
    fixed = poly_add (&n->algebra, fixed, poly_from_term (&n->algebra, term));
  else if (term->degree > 1)
    *longest_step = INT32_MAX;
  else if (term->coefficient > *longest_step)
    *longest_step = term->coefficient;
  else if (-term->coefficient > *longest_step)
    *longest_step = -term->coefficient;
  return fixed;
}

static bool
belong_together (nest *n, const memory_access *a, const memory_access *b,
                 splitting how)
{
  if (how == SPLIT_NONE || a->array->kind != ARRAY_PLAIN || !a->array->written)
    return true;
  int64_t step = 8, gap;
  const poly *first = invariant_terms (n, a->offset, &step);
  const poly *second = invariant_terms (n, b->offset, &step);
  if (!poly_is_constant (poly_subtract (&n->algebra, first, second), &gap))
    return how != SPLIT_ALL;
  return (gap < 0 ? -gap : gap) / DISTANT_STEPS < step;
}

bool
would_split (nest *n, splitting how)
{
  VEC_FOR_EACH (a, n->accesses)
    if (!belong_together (n, (*a)->array->accesses.items[0], *a, how))
      return true;
  return false;
}

static part *
part_for (nest *n, part_list *parts, const memory_access *a, splitting how)
{
  VEC_FOR_EACH (p, *parts)
    if (p->array == a->array
        && (a->array ? belong_together (n, p->accesses.items[0], a, how)
                     : p->base == a->base))
      return p;
  VEC_PUSH (n->arena, *parts,
            (part){ .array = a->array,
                    .base = a->array ? a->array->base : a->base });
  return &parts->items[parts->count - 1];
}

static part_list
find_parts (nest *n, splitting how, access_list reads)
{
  part_list parts = { 0 };
  VEC_FOR_EACH (a, n->accesses)
    if (is_rooted ((*a)->array))
      {
        part *p = part_for (n, &parts, *a, how);
        VEC_PUSH (n->arena, p->accesses, *a);
        p->writes |= (*a)->writes;
        (*a)->node->alias_scope = (uint64_t)(p - parts.items) + 1;
      }
  VEC_FOR_EACH (speculative, n->speculative_loads)
    {
      memory_access *a = ARENA_NEW (n->arena, memory_access);
      *a = describe_access (&n->algebra, *speculative);
      VEC_PUSH (n->arena, reads, a);
    }
  VEC_FOR_EACH (a, reads)
    {
      part *p = part_for (n, &parts, *a, how);
      VEC_PUSH (n->arena, p->accesses, *a);
    }
  return parts;
}

static bool
is_rows (const part *p)
{
  return p->array && p->array->table;
}

/* What is known of P without a guard.  Its root says nothing of its rows.  */
static memory_reference
reference_of (const part *p)
{
  return (memory_reference){ .base = is_rows (p) ? NULL : p->base };
}

static bool
may_conflict (const part *a, const part *b)
{
  return a != b && (a->writes || b->writes)
         && may_alias (reference_of (a), reference_of (b));
}

/* Comparing.  */

static ir_node *
address_of (bounder *bd, ir_node *base, const poly *offset)
{
  return ir_binary (&bd->b, IR_ADD,
                    ir_convert (&bd->b, IR_BITCAST, IR_I64, base),
                    bound_value (bd, offset));
}

static ir_node *
ends_before (bounder *bd, ir_node *base, const poly *end, ir_node *other_base,
             const poly *start)
{
  if (base == other_base)
    return bound_is_nonnegative (bd, poly_subtract (bd->algebra, start, end));
  ir_node *gap = ir_binary (&bd->b, IR_SUB, address_of (bd, other_base, start),
                            address_of (bd, base, end));
  return ir_binary (&bd->b, IR_SLE, ir_i64 (&bd->b, 0), gap);
}

static void
require_apart (nest *n, const part *writer, interval written,
               const part *other, interval reached)
{
  bounder bd = nest_bounder (n);
  ir_node *below = ends_before (&bd, writer->base, written.upper, other->base,
                                reached.lower);
  ir_node *above = ends_before (&bd, other->base, reached.upper, writer->base,
                                written.lower);
  ir_node *apart = ir_is_const (below, 0) || ir_is_const (above, 1) ? above
                   : ir_is_const (below, 1)
                       ? below
                       : ir_binary (&bd.b, IR_OR, below, above);
  nest_require (n, both (&bd.b, apart, bd.valid), DAVIT_REASON_OVERLAP,
                writer->accesses.items[0]->node->location);
}

/* The fields of one struct are mixed, so each is compared on its own.  */
static void
require_fields_apart (nest *n, const part *writer,
                      const part *speculative_loads)
{
  interval written, reached;
  VEC_FOR_EACH (store, writer->accesses)
    VEC_FOR_EACH (speculative, speculative_loads->accesses)
      if ((*store)->writes && find_footprint (n, *store, &written)
          && find_footprint (n, *speculative, &reached))
        require_apart (n, writer, written, speculative_loads, reached);
}

/* Compares the parts that are not rows, once both are measured.  */
static void
compare (nest *n, const part *writer, const part *other)
{
  if (!writer->writes || is_rows (writer) || is_rows (other)
      || (writer->in_crowd && other->in_crowd)
      || !may_conflict (writer, other))
    return;
  if (!other->array && other->base == writer->base)
    require_fields_apart (n, writer, other);
  else
    require_apart (n, writer, writer->written, other, other->all);
}

/* Rows.  */

static unsigned
record_count (const part *p)
{
  return is_rows (p) ? path_depth (p->accesses.items[0]) : 1;
}

/* If a requirement has failed, the RECORDS may be anything.  */
static void
require_extents_apart (nest *n, ir_builder *b, ir_node *records,
                       unsigned count, ir_location location)
{
  ir_node *length
      = ir_select (b, nest_requirements (n), ir_i64 (b, count), ir_i64 (b, 0));
  nest_require (n, IR_EMIT (b, IR_APART, IR_BOOL, records, length),
                DAVIT_REASON_OVERLAP, location);
}

static obstacle
require_rows_apart (nest *n, const part_list *parts)
{
  unsigned count = 0;
  const part *rows = NULL;
  VEC_FOR_EACH (p, *parts)
    {
      count += p->measured ? record_count (p) : 0;
      rows = p->measured && is_rows (p) ? p : rows;
    }
  if (!rows)
    return (obstacle){ 0 };

  ir_location location = rows->accesses.items[0]->node->location;
  if (n->in_parallel)
    return (obstacle){ DAVIT_REASON_UNBOUNDED_ACCESS, location };
  bounder bd = nest_bounder (n);
  ir_builder *b = &bd.b;
  size_t size = sizeof (struct davit_extent), at = 0;
  ir_node *records
      = IR_EMIT (b, IR_LOCAL, IR_PTR, ir_i64 (b, (int64_t)(count * size)));
  VEC_FOR_EACH (p, *parts)
    if (p->measured)
      {
        if (!describe_extent (
                n, &bd, is_rows (p) ? NULL : p->base, &p->accesses, p->all,
                p->writes, ir_binary_imm (b, IR_PTRADD, records, at * size)))
          return (obstacle){ DAVIT_REASON_UNBOUNDED_ACCESS, location };
        at += record_count (p);
      }
  nest_require (n, bd.valid, DAVIT_REASON_UNBOUNDED_ACCESS, location);

  require_extents_apart (n, b, records, count, location);
  return (obstacle){ 0 };
}

/* Each array of the crowd is described as a table of one row.  */
static void
require_crowd_apart (nest *n, const part_list *parts)
{
  VEC (const part *) crowd = { 0 };
  VEC_FOR_EACH (p, *parts)
    if (p->in_crowd)
      VEC_PUSH (n->arena, crowd, p);
  if (!crowd.count)
    return;

  bounder bd = nest_bounder (n);
  ir_builder *b = &bd.b;
  size_t size = sizeof (struct davit_extent), tables = crowd.count * size;
  ir_node *records = IR_EMIT (
      b, IR_LOCAL, IR_PTR,
      ir_i64 (b, (int64_t)(tables + crowd.count * sizeof (void *))));
  for (unsigned i = 0; i < crowd.count; i++)
    {
      const part *p = crowd.items[i];
      ir_node *record = ir_binary_imm (b, IR_PTRADD, records, i * size);
      ir_node *table = ir_binary_imm (b, IR_PTRADD, records,
                                      tables + i * sizeof (void *));
      set_field (b, table, 0, p->base);
      describe_extent (n, &bd, table, &p->accesses, p->all, p->writes, record);
      set_rows (b, record, ir_i64 (b, 1), sizeof (void *), ir_i64 (b, 1));
    }
  ir_location location = crowd.items[0]->accesses.items[0]->node->location;
  nest_require (n, bd.valid, DAVIT_REASON_UNBOUNDED_ACCESS, location);
  require_extents_apart (n, b, records, crowd.count, location);
}

/* The whole.  */

static bool
needs_measuring (const part_list *parts, const part *p)
{
  VEC_FOR_EACH (other, *parts)
    if (may_conflict (p, other))
      return true;
  return p->writes && is_rows (p);
}

static bool
is_wholly_bounded (nest *n, const part *p)
{
  VEC_FOR_EACH (a, p->accesses)
    if (!is_plainly_bounded (n, *a))
      return false;
  return true;
}

static void
find_crowd (nest *n, part_list *parts)
{
  unsigned pairs = 0;
  VEC_FOR_EACH (p, *parts)
    for (const part *other = parts->items; other < p; other++)
      pairs += may_conflict (p, other);
  if (pairs > MAX_PAIRS && !n->in_parallel)
    VEC_FOR_EACH (p, *parts)
      p->in_crowd = p->array && !is_rows (p) && needs_measuring (parts, p)
                    && is_wholly_bounded (n, p);
}

static obstacle
measure_and_compare (nest *n, part_list *parts, part *p)
{
  obstacle problem = measure (n, p);
  VEC_FOR_EACH (other, *parts)
    if (!problem.reason && other->measured)
      {
        compare (n, p, other);
        compare (n, other, p);
      }
  return problem;
}

/* If LOAD goes through a copy of one of a few pointers, as `hit->z' does after
   a search, adds to READS what it would read through each of them.  */
static bool
resolve_choice (nest *n, const memory_access *load, access_list *reads)
{
  node_set copies = { .arena = n->arena };
  ir_nodes sources = find_sources (load->base, n->version, &copies);
  if (poly_varies (load->offset, n->version))
    VEC_FOR_EACH (source, sources)
      if (ir_is_inside (*source, n->version))
        return false;

  VEC_FOR_EACH (source, sources)
    {
      if (ir_is_const (*source, 0))
        continue;
      memory_access *a = ARENA_NEW (n->arena, memory_access);
      a->node = ir_is_inside (*source, n->version) ? *source : load->node;
      a->bytes = load->bytes;
      a->base = poly_of_address (&n->algebra, *source, &a->offset);
      a->offset = poly_add (&n->algebra, a->offset, load->offset);
      if (!a->offset || ir_is_inside (a->base, n->version))
        return false;
      VEC_FOR_EACH (arr, n->arrays)
        if ((*arr)->written && (*arr)->base == a->base)
          return false;
      VEC_PUSH (n->arena, *reads, a);
    }
  return true;
}

static access_list
resolve_choices (nest *n)
{
  access_list reads = { 0 };
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->array->kind == ARRAY_UNKNOWN && (*a)->node->op == IR_LOAD
        && resolve_choice (n, *a, &reads))
      (*a)->node->alias_scope = CHOSEN_SCOPE;
  nest_refresh (n);
  return reads;
}

static obstacle
find_unknown_access (const nest *n)
{
  const memory_access *unknown = NULL;
  bool writes = false;
  VEC_FOR_EACH (a, n->accesses)
    {
      writes |= (*a)->writes;
      /* Rows are compared once, so their pointers must stay.  */
      if (!unknown
          && ((*a)->array->kind == ARRAY_UNKNOWN
              || has_written_table ((*a)->array)))
        unknown = *a;
    }
  return unknown && writes ? (obstacle){ DAVIT_REASON_UNBOUNDED_ACCESS,
                                         unknown->node->location }
                           : (obstacle){ 0 };
}

static obstacle
require_parts_apart (nest *n, splitting how)
{
  access_list chosen = resolve_choices (n);
  obstacle problem = find_unknown_access (n);
  if (problem.reason)
    return problem;

  /* An inspection trusts the index arrays, so it waits for what can be
     compared without one.  */
  part_list parts = find_parts (n, how, chosen);
  find_crowd (n, &parts);
  for (unsigned inspecting = 0; inspecting < 2; inspecting++)
    {
      VEC_FOR_EACH (p, parts)
        if (!problem.reason && !p->measured && needs_measuring (&parts, p)
            && (inspecting || p->in_crowd || is_wholly_bounded (n, p)))
          problem = measure_and_compare (n, &parts, p);
      if (!problem.reason && !inspecting)
        require_crowd_apart (n, &parts);
    }
  if (!problem.reason)
    problem = require_rows_apart (n, &parts);

  VEC_FOR_EACH (p, parts)
    VEC_PUSH (n->arena, n->guarded_bases, p->base);
  return problem;
}

void
guard_against_overlap (nest *n)
{
  if (n->unguarded)
    return;
  ir_nodes stand_ins = add_stand_ins (n);
  obstacle problem = require_parts_apart (n, n->splitting);
  if (problem.reason)
    n->hopeless = problem;
  remove_stand_ins (n, stand_ins);
  nest_record (n, DAVIT_STEP_OVERLAP_GUARDS, n->version, NULL);
}
