/* Describing footprints for libdavit, as davit_extents.
   SPDX-License-Identifier: GPL-3.0-or-later

   Rows that are reached through tables take a record for each table on the
   way. libdavit reads all the pointers in a box, some of which the loops may
   never load, so each record says how near to its ends they are sure to.  */

#include <stddef.h>

#include "abi/variant.h"
#include "loop/guard/guards.h"

void
set_field (ir_builder *b, ir_node *record, size_t offset, ir_node *value)
{
  ir_store (b, ir_binary_imm (b, IR_PTRADD, record, offset), value)->flags
      = IR_PRIVATE;
}

void
set_rows (ir_builder *b, ir_node *record, ir_node *rows, int64_t step,
          ir_node *certain)
{
  set_field (b, record, offsetof (struct davit_extent, rows), rows);
  set_field (b, record, offsetof (struct davit_extent, row_step),
             ir_i64 (b, step));
  set_field (b, record, offsetof (struct davit_extent, certain), certain);
}

/* A bool for: LOAD runs at both ends of its footprint.  */
static ir_node *
is_tightly_bounded (nest *n, ir_builder *b, const memory_access *load)
{
  ir_node *runs = ir_bool (b, true);
  POLY_FOR_EACH (term, load->offset)
  if (poly_term_varies (term, n->version)
      && !(term->degree == 1 && ir_counted_loop (term->atoms[0])))
    return ir_bool (b, false);
  for (ir_node *up = ir_parent (load->node); up != n->version;
       up = ir_parent (up))
    if (is_counted (up) && !ir_is_inside (ir_lower (up), n->version)
        && !ir_is_inside (ir_upper (up), n->version))
      runs = both (b, runs,
                   ir_binary (b, IR_SLT, ir_lower (up), ir_upper (up)));
    else
      return ir_bool (b, false);
  return runs;
}

/* What divides TERM.  A clamp may hide the size of an entry in an atom.  */
static int64_t
known_factor (nest *n, const poly_term *term)
{
  int64_t factor = term->coefficient;
  for (unsigned i = 0; i < term->degree; i++)
    for (unsigned zeros
         = range_of (n->algebra.ranges, term->atoms[i]).zero_bits;
         zeros && factor % (int64_t)sizeof (void *); zeros--)
      factor *= 2;
  return factor;
}

/* The load that is UP tables above A.  */
static const memory_access *
load_above (const memory_access *a, unsigned up)
{
  return up ? load_above (a->via, up - 1) : a;
}

/* Whether LOAD takes each entry between its first and its last, where they are
   STEP bytes apart, and BELOW does the same in each of them.  */
static bool
is_dense (nest *n, const memory_access *load, int64_t step,
          const memory_access *below)
{
  unsigned counters = 0;
  POLY_FOR_EACH (term, load->offset)
  if (poly_term_varies (term, n->version))
    {
      if (counters++
          || (term->coefficient != step && -term->coefficient != step))
        return false;
      for (const memory_access *a = below; a != load; a = a->via)
        if (poly_factor (&n->algebra, a->offset, term->atoms[0], NULL)->count)
          return false;
    }
  return true;
}

/* The pointers that some accesses load from one table, or from each of many.
 */
typedef struct table
{
  ir_node *lower, *upper; /* The offsets of the first and the last.  */
  /* Each access loads one up to the first of these, and one from the second
     on.  */
  ir_node *highest_lower, *lowest_upper;
  int64_t step;
  ir_node *is_tight; /* Whether they do so in each table, and not just may.  */
} table;

static ir_node *
extreme (ir_builder *b, ir_op op, ir_node *so_far, ir_node *value)
{
  return so_far ? ir_binary (b, op, so_far, value) : value;
}

static bool
measure_table (nest *n, bounder *bd, const access_list *accesses, unsigned up,
               table *t)
{
  ir_builder *b = &bd->b;
  interval slots = { 0 };
  const poly *first = load_above (accesses->items[0], up)->offset;
  VEC_FOR_EACH (a, *accesses)
    {
      const memory_access *row = load_above (*a, up);
      interval reach;
      if (!find_offsets (n, row->offset, row->node->block, &reach))
        return false;
      widen_interval (bd, &slots, reach);
      t->is_tight = both (b, t->is_tight, is_tightly_bounded (n, b, row));
      if (!slots.lower || !slots.upper)
        return false;
      t->highest_lower = extreme (b, IR_SMAX, t->highest_lower,
                                  bound_value (bd, reach.lower));
      t->lowest_upper = extreme (b, IR_SMIN, t->lowest_upper,
                                 bound_value (bd, reach.upper));
      POLY_FOR_EACH (term, row->offset)
      t->step = greatest_common_divisor (
          t->step, term->degree
                       ? known_factor (n, term)
                       : term->coefficient - poly_constant_term (first));
      if (!poly_constant_term (row->offset))
        t->step
            = greatest_common_divisor (t->step, poly_constant_term (first));
    }
  t->step = t->step ? t->step : (int64_t)sizeof (void *);
  t->lower = bound_value (bd, slots.lower);
  t->upper = bound_value (bd, slots.upper);
  return true;
}

/* A bool for: some access goes through each pointer of T, as it does through
   any other.  */
static ir_node *
is_covered (nest *n, ir_builder *b, const access_list *accesses, unsigned up,
            const table *t)
{
  VEC_FOR_EACH (a, *accesses)
    if (!is_dense (n, load_above (*a, up), t->step, (*a)->via))
      return ir_bool (b, false);
  ir_node *gap = ir_binary (b, IR_SUB, t->highest_lower, t->lowest_upper);
  return both (b, t->is_tight, ir_binary_imm (b, IR_SLE, gap, t->step));
}

/* How many pointers of T lie within so many BYTES of one.  */
static ir_node *
entries_in (ir_builder *b, const table *t, ir_node *bytes)
{
  return ir_binary_imm (b, IR_SDIV, ir_binary_imm (b, IR_ADD, bytes, t->step),
                        t->step);
}

static void
describe_table (ir_builder *b, const table *t, ir_node *root, ir_node *record)
{
  ir_node *certain = ir_i64 (b, 1);
  if (!root)
    certain = entries_in (
        b, t,
        ir_binary (b, IR_SMAX,
                   ir_binary (b, IR_SUB, t->highest_lower, t->lower),
                   ir_binary (b, IR_SUB, t->upper, t->lowest_upper)));
  set_field (b, record, offsetof (struct davit_extent, base),
             root ? ir_binary (b, IR_PTRADD, root, t->lower) : t->lower);
  set_rows (b, record,
            entries_in (b, t, ir_binary (b, IR_SUB, t->upper, t->lower)),
            t->step, ir_select (b, t->is_tight, certain, ir_i64 (b, 0)));
}

static void
set_bytes (ir_builder *b, ir_node *record, ir_node *lower, ir_node *upper,
           int64_t flags)
{
  set_field (b, record, offsetof (struct davit_extent, lower), lower);
  set_field (b, record, offsetof (struct davit_extent, upper), upper);
  set_field (b, record, offsetof (struct davit_extent, flags),
             ir_i64 (b, flags));
}

bool
describe_extent (nest *n, bounder *bd, ir_node *base,
                 const access_list *accesses, interval bytes, bool written,
                 ir_node *record)
{
  ir_builder *b = &bd->b;
  unsigned depth = base ? 0 : path_depth (accesses->items[0]);
  ir_node *is_tight = ir_bool (b, true);
  int64_t flags = 0;
  for (unsigned up = depth; up; up--)
    {
      table t = { .is_tight = is_tight };
      if (!measure_table (n, bd, accesses, up, &t))
        return false;
      describe_table (b, &t,
                      up == depth ? load_above (accesses->items[0], up)->base
                                  : NULL,
                      record);
      if (up == 1)
        break;
      set_bytes (b, record, ir_i64 (b, 0), ir_i64 (b, 0), flags);
      is_tight = is_covered (n, b, accesses, up, &t);
      flags = DAVIT_EXTENT_NESTED;
      record
          = ir_binary_imm (b, IR_PTRADD, record, sizeof (struct davit_extent));
    }
  set_bytes (b, record, bound_value (bd, bytes.lower),
             bound_value (bd, bytes.upper),
             flags | (written ? DAVIT_EXTENT_WRITTEN : 0));
  if (base)
    {
      set_field (b, record, offsetof (struct davit_extent, base), base);
      set_field (b, record, offsetof (struct davit_extent, row_step),
                 ir_i64 (b, 0));
    }
  return true;
}
