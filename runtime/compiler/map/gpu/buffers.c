/* Putting a nest's arrays on the device.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [0, n)              map ({ x, 0, 4·n }, { y, 0, 4·n, filled })
       y[i] = 2 * x[i]            for i in [0, n)
                                    (y + shift)[i] = 2 * (x + shift')[i]

   An array has a buffer for what is read, one for each store that fills a run
   of bytes, and one for its other stores.  They share a shift.  */

#include "map/gpu/buffers.h"

#include <stddef.h>

#include "abi/device.h"
#include "analysis/slice.h"
#include "ir/service.h"
#include "loop/analysis/fills.h"
#include "loop/guard/guards.h"
#include "map/gpu/access.h"
#include "map/gpu/workload.h"

/* Finding them.  */

static bool
is_bare (const nest *n)
{
  return n->job->signature.flags & DAVIT_SIGNATURE_SERIAL;
}

static bool
is_same_array (const buffer *a, const buffer *b)
{
  return a->base == b->base && a->rows == b->rows && a->part == b->part;
}

static bool
can_join (const buffer *a, const buffer *b)
{
  return is_same_array (a, b) && a->writes == b->writes && a->flags == b->flags
         && (!(a->flags & DAVIT_BUFFER_FILLED)
             || (poly_equal (a->bytes.lower, b->bytes.lower)
                 && poly_equal (a->bytes.upper, b->bytes.upper)));
}

/* The buffer that now covers WANTED.  */
static buffer *
add_buffer (buffer_set *set, const buffer *wanted)
{
  nest *n = set->nest;
  buffer *leader = NULL;
  VEC_FOR_EACH (each, set->all)
    {
      buffer *known = *each;
      leader = is_same_array (known, wanted) ? known->leader : leader;
      if (!can_join (known, wanted))
        continue;
      bounder bd = nest_bounder (n);
      interval hull = known->bytes;
      widen_interval (&bd, &hull, wanted->bytes);
      if (!hull.lower || !hull.upper)
        continue;
      nest_require (n, bd.valid, DAVIT_REASON_UNBOUNDED_ACCESS, bd.b.location);
      known->bytes = hull;
      return known;
    }
  buffer *fresh = ARENA_NEW (n->arena, buffer);
  *fresh = *wanted;
  fresh->leader = leader ? leader : fresh;
  fresh->number = set->all.count + 1;
  VEC_PUSH (n->arena, set->all, fresh);
  return fresh;
}

static void
note_reach (buffer_set *set, const memory_access *a, buffer *reached)
{
  arena *memory = set->nest->arena;
  if (!ir_map_get (&set->reached, a->node))
    ir_map_put (&set->reached, a->node, ARENA_NEW (memory, buffer_list));
  buffer_list *list = ir_map_get (&set->reached, a->node);
  VEC_PUSH (memory, *list, reached);
  VEC_PUSH (memory, reached->accesses, (memory_access *)a);
  if (reached->rows && !(a->node->flags & IR_UNALIGNED)
      && a->bytes > reached->alignment)
    reached->alignment = a->bytes;
}

static bool
find_reach (nest *n, const memory_access *a, interval *bytes)
{
  if (!is_bare (n) || poly_is_constant (a->offset, NULL))
    return find_footprint (n, a, bytes);
  *bytes = (interval){ poly_constant (&n->algebra, 0),
                       poly_constant (&n->algebra,
                                      (int64_t)a->base->object_bytes) };
  return a->base->op == IR_INPUT && a->base->object_bytes;
}

static void
leave_unbounded (nest *n, buffer *wanted)
{
  wanted->flags = DAVIT_BUFFER_UNBOUNDED;
  wanted->bytes.lower = wanted->bytes.upper = poly_constant (&n->algebra, 0);
}

static void
check_alignment (nest *n, const memory_access *a, ir_node *base,
                 const poly *offset)
{
  ir_builder b = ir_before (n->fn, n->version);
  if (a->bytes == 1 || !ir_is_load_or_store (a->node))
    return;
  if (is_bare (n) || !offset
      || !may_be_aligned (n, offset, a->bytes, n->version))
    a->node->flags |= IR_UNALIGNED;
  else
    nest_require (n,
                  emit_is_aligned (n, &b, base, offset, a->bytes, n->version),
                  DAVIT_REASON_GPU_MISALIGNED, a->node->location);
}

/* The parts of an array count only if each access has one.  */
static uint64_t
part_of (const nest *n, const memory_access *a)
{
  if (n->unguarded)
    return 0;
  VEC_FOR_EACH (other, a->array->accesses)
    if (!(*other)->node->alias_scope)
      return 0;
  return a->node->alias_scope;
}

static buffer
buffer_for (const nest *n, const memory_access *a)
{
  return (buffer){ .base = a->via ? NULL : a->base,
                   .rows = a->via ? a->array : NULL,
                   .part = part_of (n, a),
                   .writes = a->writes };
}

static bool
add_direct (buffer_set *set, const memory_access *a)
{
  nest *n = set->nest;
  buffer wanted = buffer_for (n, a);
  if (a->via && (n->unguarded || has_written_table (a->array)))
    return false;
  if (a->node->op == IR_STORE && !a->via && !is_bare (n)
      && find_filled (n, a, &wanted.bytes))
    wanted.flags = DAVIT_BUFFER_FILLED | DAVIT_BUFFER_UNREAD;
  else if (!find_reach (n, a, &wanted.bytes))
    leave_unbounded (n, &wanted);
  if (a->via && wanted.flags)
    return false;
  check_alignment (n, a, a->base, a->offset);
  note_reach (set, a, add_buffer (set, &wanted));
  return true;
}

/* Adds what A reaches if its base is a copy of SOURCE.  */
static bool
add_source (buffer_set *set, const memory_access *a, ir_node *source)
{
  nest *n = set->nest;
  algebra *al = &n->algebra;
  bool varies = ir_is_inside (source, n->version);
  memory_access start = { .node = varies ? source : a->node };
  start.base = poly_of_address (al, source, &start.offset);
  check_alignment (n, a, start.base, start.offset);
  if (ir_is_inside (start.base, n->version))
    return start.base->op == IR_LOCAL;

  buffer wanted = { .base = start.base, .writes = a->writes };
  interval from = { 0 }, on = { 0 };
  if (find_reach (n, &start, &from) && find_reach (n, a, &on))
    wanted.bytes = (interval){ poly_add (al, from.lower, on.lower),
                               poly_add (al, from.upper, on.upper) };
  if (!wanted.bytes.lower || !wanted.bytes.upper)
    return false;
  note_reach (set, a, add_buffer (set, &wanted));
  return true;
}

static bool
add_chosen (buffer_set *set, const memory_access *a)
{
  node_set copies = { .arena = set->nest->arena };
  ir_nodes sources = find_sources (a->base, set->nest->version, &copies);
  check_alignment (set->nest, a, a->base, a->offset);
  VEC_FOR_EACH (source, sources)
    if (!ir_is_const (*source, 0) && !add_source (set, a, *source))
      return false;
  return true;
}

/* The analysis takes an atomic to reach anything, so as never to move it.  */
static void
locate_atomic (nest *n, memory_access *a)
{
  memory_access found = describe_access (&n->algebra, a->node);
  a->base = found.base;
  a->offset = found.offset;
  a->bytes = found.bytes;
  if (ir_is_inside (a->base, n->version))
    return;
  a->array = ARENA_NEW (n->arena, array);
  *a->array = (array){ ARRAY_PLAIN, a->base, .written = true };
}

static bool
add_access (buffer_set *set, memory_access *a)
{
  nest *n = set->nest;
  if (a->node->op == IR_ATOMIC)
    locate_atomic (n, a);
  if (!a->offset)
    return false;
  if (a->array->kind == ARRAY_LOCAL)
    {
      check_alignment (n, a, a->base, a->offset);
      return true;
    }
  if (is_rooted (a->array) ? add_direct (set, a) : add_chosen (set, a))
    return true;
  /* A pointer that was found in the device's memory points there.  */
  if (is_bare (n) && ir_is_load_or_store (a->node))
    a->node->flags |= IR_UNALIGNED;
  return is_bare (n);
}

obstacle
find_buffers (nest *n, buffer_set *set)
{
  *set = (buffer_set){ n, .reached.arena = n->arena };
  VEC_FOR_EACH (a, n->accesses)
    if (!add_access (set, *a))
      return (obstacle){ DAVIT_REASON_UNBOUNDED_ACCESS, (*a)->node->location };
  return (obstacle){ 0 };
}

void
allow_loads (buffer_set *set, const memory_access *a, interval bytes)
{
  buffer wanted = buffer_for (set->nest, a);
  wanted.writes = false;
  wanted.bytes = bytes;
  buffer *covering = add_buffer (set, &wanted);
  VEC_FOR_EACH (each, a->array->accesses)
    VEC_PUSH (set->nest->arena, covering->accesses, *each);
}

/* Mapping them.  */

#define SET_MEMBER(b, record, member, value)                                  \
  set_field (b, record, offsetof (struct davit_buffer, member), value)

static void
describe_elements (ir_builder *b, const buffer *it, ir_node *record)
{
  ir_type type = ir_access_type (it->accesses.items[0]->node);
  bool is_uniform = true;
  VEC_FOR_EACH (a, it->accesses)
    is_uniform &= ir_access_type ((*a)->node) == type;
  bool is_float = is_uniform && ir_is_float (type);
  SET_MEMBER (b, record, element_bytes,
              ir_i64 (b, is_uniform ? ir_bytes (type) : 0));
  SET_MEMBER (b, record, value_class,
              ir_i64 (b, is_float ? DAVIT_VALUE_FLOAT : DAVIT_VALUE_INTEGER));
}

static void
describe (nest *n, const buffer *it, ir_node *record)
{
  bounder bd = nest_bounder (n);
  ir_builder *b = &bd.b;
  bool found = describe_extent (n, &bd, it->base, &it->accesses, it->bytes,
                                it->writes, record);
  SET_MEMBER (b, record, flags, ir_i64 (b, it->flags));
  SET_MEMBER (b, record, group, ir_i64 (b, it->leader->number));
  SET_MEMBER (b, record, alignment, ir_i64 (b, it->alignment));
  if (it->writes)
    describe_elements (b, it, record);
  nest_require (n, found ? bd.valid : ir_bool (b, false),
                DAVIT_REASON_UNBOUNDED_ACCESS, b->location);
}

/* The shift of whichever of the buffers in LIST holds ADDRESS; zero for a
   `local'.  */
static ir_node *
choose_shift (nest *n, ir_builder *b, const buffer_list *list,
              ir_node *address)
{
  ir_node *shift = ir_i64 (b, 0);
  ir_node *at = ir_convert (b, IR_BITCAST, IR_I64, address);
  VEC_FOR_EACH (each, *list)
    {
      ir_builder ahead = ir_before (n->fn, n->version);
      ir_node *lower = poly_emit (&ahead, (*each)->bytes.lower, NULL);
      ir_node *size
          = ir_binary (&ahead, IR_SUB,
                       poly_emit (&ahead, (*each)->bytes.upper, NULL), lower);
      ir_node *first
          = ir_binary (&ahead, IR_ADD, lower,
                       ir_convert (&ahead, IR_BITCAST, IR_I64, (*each)->base));
      ir_node *is_in = ir_binary (b, IR_ULT, ir_binary (b, IR_SUB, at, first),
                                  ir_binary_imm (&ahead, IR_SMAX, size, 0));
      shift = ir_select (b, is_in, (*each)->leader->shift, shift);
    }
  return shift;
}

ir_node *
shifted (ir_builder *b, ir_node *pointer, const ir_node *base, ir_node *shift)
{
  if (pointer == base || pointer->op != IR_PTRADD)
    return ir_binary (b, IR_PTRADD, pointer, shift);
  return ir_binary (b, IR_PTRADD,
                    shifted (b, ir_operand (pointer, 0), base, shift),
                    ir_operand (pointer, 1));
}

ir_node *
on_device (const buffer_set *set, ir_builder *b, const memory_access *a,
           ir_node *pointer)
{
  const buffer_list *list = ir_map_get (&set->reached, a->node);
  if (!list)
    return pointer;
  if (is_rooted (a->array))
    return shifted (b, pointer, a->base, list->items[0]->leader->shift);
  return ir_binary (b, IR_PTRADD, pointer,
                    choose_shift (set->nest, b, list, pointer));
}

/* An alias scope for A that says all that the guards do, since the nest's
   arrays are not kept up from here on.  */
static unsigned
device_scope (const buffer_set *set, const memory_access *a)
{
  const nest *n = set->nest;
  unsigned number = set->all.count + 1;
  if (a->array->kind == ARRAY_UNKNOWN)
    return 0;
  if (is_rooted (a->array))
    {
      const buffer_list *list = ir_map_get (&set->reached, a->node);
      return n->unguarded ? 1 : list->items[0]->leader->number;
    }
  for (array **arr = n->arrays.items; *arr != a->array; arr++)
    number++;
  return number + 1;
}

unsigned
spare_alias_scope (const buffer_set *set, unsigned index)
{
  return set->all.count + set->nest->arrays.count + 2 + index;
}

ir_node *
is_mapped_whole (const buffer_set *set, ir_builder *b)
{
  return ir_binary_imm (
      b, IR_NE, ir_binary_imm (b, IR_AND, set->mapping, DAVIT_MAPPED_WHOLE),
      0);
}

void
map_buffers (buffer_set *set)
{
  nest *n = set->nest;
  const int64_t size = sizeof (struct davit_buffer);
  ir_builder ahead = ir_before (n->fn, n->version);
  ir_node *records = IR_EMIT (&ahead, IR_LOCAL, IR_PTR,
                              ir_i64 (&ahead, (set->all.count + 1) * size));
  VEC_FOR_EACH (each, set->all)
    describe (n, *each,
              ir_binary_imm (&ahead, IR_PTRADD, records,
                             ((*each)->number - 1) * size));

  ir_node *workload = describe_workload (n);
  ir_builder b = ir_before (n->fn, nest_body (n)->first);
  set->mapping = IR_CALL_SERVICE (&b, map, records,
                                  ir_i64 (&b, set->all.count), workload);
  VEC_FOR_EACH (each, set->all)
    {
      int64_t at = ((*each)->number - 1) * size
                   + (int64_t)offsetof (struct davit_buffer, shift);
      (*each)->shift
          = ir_load (&b, IR_I64, ir_binary_imm (&b, IR_PTRADD, records, at));
      (*each)->shift->flags = IR_PRIVATE;
    }

  VEC_FOR_EACH (a, n->accesses)
    {
      ir_node *node = (*a)->node;
      b = ir_before (n->fn, node);
      node->operands.items[0] = on_device (set, &b, *a, ir_operand (node, 0));
      node->flags &= ~(unsigned)IR_HINTED;
      node->alias_scope = device_scope (set, *a);
    }
}
