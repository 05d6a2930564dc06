/* Reading ahead of a loop what it loads from invariant addresses.
   SPDX-License-Identifier: GPL-3.0-or-later

     while (y = 0)                    h = speculative_load img + 4, true
       if y < (load img + 4)     =>   w = speculative_load img, 0 < h
         while (x = 0)                while (y = 0)
           if x < (load img) ...        if y < h ...

   One walk over the nest keeps two views of its values.  The guessed one
   takes every speculative load to be right, and tells which addresses are
   invariant.  The certain one follows the first iteration of each loop, for as
   long as no store can have interfered, and tells under which condition a load
   is really made: that is what makes its speculative load safe.

   A speculative load that is not safe may not read memory at all.  So an
   address or a test that is worked out from speculative loads counts only if
   they are safe; see `trusting', which every such use goes through.  */

#include "scalar/speculate.h"

#include "analysis/alias.h"
#include "analysis/premise.h"
#include "analysis/recompute.h"
#include "scalar/opt.h"

enum
{
  PAGE_BYTES = 4096,
  /* A field further than this behind an array's start is taken not to be an
     element of it.  */
  NEAR_BYTES = 64
};

typedef struct speculated
{
  ir_node *speculative;
  footprint bytes;
  const ir_block *first_in; /* Where the first load stood.  */
  bool is_certain;          /* The certain view has that load's value.  */
  bool widened;             /* See widen_safety.  */
} speculated;

typedef struct speculator
{
  ir_function *fn;
  arena *scratch;
  ir_node *loop;
  unsigned first_id; /* Of the nodes that are made here.  */
  recomputer guessed, certain;
  ir_nodes stores;
  VEC (footprint) written; /* By the stores that the walk has passed.  */
  VEC (speculated) speculative_loads;
  ir_map *speculative_for;
  /* How many of the tests around the walk's place may fail in the first
     iteration and yet hold in a later one.  */
  unsigned fickle_tests;
} speculator;

/* Which loads to guess about.  */

ir_node *
pointer_origin (ir_node *pointer)
{
  ir_node *base = pointer_base (pointer);
  unsigned index;
  const ir_node *loop = carrying_loop (base, &index);
  return loop ? pointer_origin (*ir_initial (loop, index)) : base;
}

static bool
has_constant_offset (const footprint *access)
{
  return access->address.count == 1
         && access->base == pointer_origin (access->base);
}

static bool
looks_to_overwrite (const ir_node *store, const ir_node *load)
{
  if (!edit_same_expression (pointer_origin (ir_operand (store, 0)),
                             pointer_origin (ir_operand (load, 0))))
    return false;
  footprint written = footprint_of (store), read = footprint_of (load);
  if (!has_constant_offset (&read))
    return true;
  ir_int gap = (ir_int)read.address.constant - written.address.constant;
  if (gap + read.bytes <= 0)
    return false;
  if (has_constant_offset (&written) && written.bytes)
    return gap < written.bytes;
  return gap < NEAR_BYTES;
}

static bool
is_candidate (const ir_node *node)
{
  return node->op == IR_LOAD && !ir_is_vector (node->type)
         && (ir_is_int (node->type) || node->type == IR_PTR)
         && ir_bits (node->type) <= 64 && !ir_access_mask (node);
}

static bool
looks_unwritten (const speculator *self, const ir_node *load)
{
  VEC_FOR_EACH (store, self->stores)
    if (looks_to_overwrite (*store, load))
      return false;
  return true;
}

/* The loop in the nest whose counter LOAD's address moves with, or null.  */
static const ir_node *
loop_walked_by (const speculator *self, const ir_node *load)
{
  footprint entry = footprint_of (load);
  for (unsigned i = 0; i < entry.address.count; i++)
    {
      const ir_node *value = entry.address.terms[i].value;
      if (value->op == IR_ARG && ir_is_inside (ir_parent (value), self->loop))
        return ir_parent (value);
    }
  return NULL;
}

static bool
loads_from_table (const ir_node *node, ir_node *table)
{
  return node->op == IR_LOAD && node->type == IR_PTR
         && edit_same_expression (pointer_origin (ir_operand (node, 0)),
                                  table);
}

/* Whether LOAD takes one row of a table that only other loops go through, as a
   boundary condition does.  Loaded ahead, it would overlap their rows.  If
   such a loop has a fixed row too, as an elimination has, all are loaded
   ahead.  */
static bool
is_one_of_many_rows (const speculator *self, const ir_node *load)
{
  ir_node *table = pointer_origin (ir_operand (load, 0));
  bool is_walked = false;
  if (load->type != IR_PTR)
    return false;
  IR_FOR_EACH_NESTED (other, ir_body (self->loop))
    {
      const ir_node *rows = loads_from_table (other, table)
                                ? loop_walked_by (self, other)
                                : NULL;
      if (!rows)
        continue;
      is_walked = true;
      IR_FOR_EACH_NESTED (fixed, ir_body (rows))
        if (loads_from_table (fixed, table) && !loop_walked_by (self, fixed))
          return false;
    }
  return is_walked;
}

/* When an address is safe.  */

static bool
lies_in_object (const footprint *bytes)
{
  const ir_node *base = bytes->base;
  return base->op == IR_INPUT && base->flags & IR_OBJECT
         && bytes->address.count == 1 && bytes->address.constant >= 0
         && (uint64_t)bytes->address.constant + bytes->bytes
                <= base->object_bytes;
}

/* A bool: whether the speculative load ANCHOR is safe, and BYTES lie in the
   page that it starts in.  Null if they are not neighbours.  */
static ir_node *
shares_safe_page (ir_builder *b, const speculated *anchor,
                  const footprint *bytes)
{
  ir_int gap
      = (ir_int)bytes->address.constant - anchor->bytes.address.constant;
  ir_node *safe = ir_operand (anchor->speculative, 1);
  if (!linear_same_terms (&anchor->bytes.address, &bytes->address)
      || gap <= -PAGE_BYTES / 2 || gap >= PAGE_BYTES / 2
      || (gap < 0 && gap + bytes->bytes > 1) || ir_is_const (safe, false))
    return NULL;
  ir_node *in_page = ir_binary_imm (
      b, IR_AND,
      edit_resized (b, IR_ZEXT, IR_I32, ir_operand (anchor->speculative, 0)),
      PAGE_BYTES - 1);
  ir_node *fits = gap < 0 ? ir_binary (b, IR_SLE,
                                       ir_const (b->fn, IR_I32, -gap), in_page)
                          : ir_binary_imm (b, IR_SLE, in_page,
                                           PAGE_BYTES - gap - bytes->bytes);
  return edit_folded (b, IR_AND, 0, safe, fits);
}

/* Lets IT be safe next to an earlier speculative load as well.  That costs
   instructions, so it is only for a load that the first iteration may miss. */
static void
widen_safety (speculator *self, speculated *it)
{
  ir_builder b = ir_before (self->fn, it->speculative);
  ir_node **safe = &it->speculative->operands.items[1], *nearby = NULL;
  if (it->widened || ir_is_const (*safe, true))
    return;
  it->widened = true;
  for (const speculated *anchor = self->speculative_loads.items;
       anchor < it && !nearby; anchor++)
    nearby = shares_safe_page (&b, anchor, &it->bytes);
  if (nearby)
    *safe = edit_folded (&b, IR_OR, 0, *safe, nearby);
}

/* When a value can be trusted.  */

static bool
implies (const ir_node *premise, const ir_node *test)
{
  if (premise == test)
    return true;
  if (test->op == IR_OR && implies (premise, ir_operand (test, 0)))
    return true;
  return premise->op == IR_AND
         && (implies (ir_operand (premise, 0), test)
             || ir_operand (premise, 1) == test);
}

/* A bool: whether VALUE owes nothing to a speculative load that is not safe,
   provided that PREMISE holds.  */
static ir_node *
is_sound (speculator *self, ir_map *known, const ir_node *premise,
          const ir_node *value)
{
  ir_builder *b = &self->guessed.at;
  ir_node *sound = ir_map_get (known, value), *parts[3] = { 0 };
  if (sound)
    return sound;
  sound = ir_bool (b, true);
  if (value->id < self->first_id)
    return sound;
  if (value->op == IR_SPECULATIVE_LOAD)
    return implies (premise, ir_operand (value, 1)) ? sound
                                                    : ir_operand (value, 1);

  unsigned count = value->operands.count;
  for (unsigned i = 0; i < count; i++)
    parts[i] = is_sound (self, known, premise, ir_operand (value, i));
  if (value->op == IR_SELECT && parts[1] != parts[2])
    parts[--count - 1]
        = ir_select (b, ir_operand (value, 0), parts[1], parts[2]);
  for (unsigned i = 0; i < count; i++)
    sound = edit_folded (b, IR_AND, 0, sound, parts[i]);
  ir_map_put (known, value, sound);
  return sound;
}

/* The bool CONDITION, made false wherever VALUE cannot be trusted.  */
static ir_node *
trusting (speculator *self, ir_node *condition, const ir_node *value)
{
  ir_map known = { .arena = self->scratch };
  return edit_folded (&self->guessed.at, IR_AND, 0, condition,
                      is_sound (self, &known, condition, value));
}

/* Loads.  */

static ir_node *
emit_speculative_load (speculator *self, const ir_node *load, ir_node *address,
                       ir_node *safe)
{
  safe = trusting (self, safe, address);
  ir_node *speculative = ir_emit_like (&self->guessed.at, load, load->type);
  speculative->op = IR_SPECULATIVE_LOAD;
  ir_add_operand (self->fn, speculative, address);
  ir_add_operand (self->fn, speculative, safe);
  return speculative;
}

static speculated *
find_speculative_load (const speculator *self, const ir_node *load,
                       const ir_node *address)
{
  VEC_FOR_EACH (it, self->speculative_loads)
    if (it->speculative->type == load->type
        && edit_same_expression (ir_operand (it->speculative, 0), address))
      return it;
  return NULL;
}

static speculated *
add_speculative_load (speculator *self, const ir_node *load, ir_node *address,
                      ir_node *loaded)
{
  footprint bytes = { pointer_base (address), linear_form_of (address),
                      .bytes = ir_bytes (load->type) };
  if (lies_in_object (&bytes))
    loaded = ir_bool (&self->guessed.at, true);
  VEC_PUSH (self->scratch, self->speculative_loads,
            (speculated){ .speculative = emit_speculative_load (
                              self, load, address, loaded),
                          .bytes = bytes,
                          .first_in = load->block });
  return &self->speculative_loads.items[self->speculative_loads.count - 1];
}

static bool
may_have_changed (const speculator *self, const ir_node *load)
{
  footprint bytes = footprint_of (load);
  VEC_FOR_EACH (store, self->written)
    if (may_overlap (store, &bytes))
      return true;
  return false;
}

static bool
encloses (const ir_block *outer, const ir_block *block)
{
  while (block && block != outer)
    block = block->owner ? block->owner->block : NULL;
  return block;
}

/* REACHED implies that the first iteration gets to LOAD.  */
static void
visit_load (speculator *self, ir_node *load, ir_node *reached)
{
  ir_node *address = recompute (&self->guessed, ir_operand (load, 0));
  if (!address || !looks_unwritten (self, load)
      || is_one_of_many_rows (self, load))
    return;
  if (!recompute (&self->certain, ir_operand (load, 0)))
    reached = ir_bool (&self->guessed.at, false);
  bool is_certain
      = !ir_is_const (reached, false) && !may_have_changed (self, load);

  speculated *shared = find_speculative_load (self, load, address);
  if (!shared)
    {
      shared = add_speculative_load (self, load, address, reached);
      shared->is_certain = is_certain;
    }
  else if (load->flags & IR_HINTED
           && !(shared->speculative->flags & IR_HINTED))
    shared->speculative->flags |= IR_HINTED,
        shared->speculative->imm = load->imm;
  bool follows_first = encloses (shared->first_in, load->block);
  if (!follows_first
      || ir_is_const (ir_operand (shared->speculative, 1), false)
      || (self->fickle_tests && shared->first_in == load->block))
    widen_safety (self, shared);
  ir_map_put (self->speculative_for, load, shared->speculative);
  ir_map_put (&self->guessed.given, load, shared->speculative);

  /* The shared speculative load may not be safe whenever this load is reached.
   */
  if (is_certain)
    ir_map_put (
        &self->certain.given, load,
        (follows_first && shared->is_certain)
                || ir_is_const (ir_operand (shared->speculative, 1), true)
            ? shared->speculative
            : emit_speculative_load (self, load, address, reached));
}

/* The walk.  Each step returns what implies that the first iteration gets
   past it.  */

static ir_node *visit_block (speculator *, const ir_block *, ir_node *reached);

static ir_node *
both (speculator *self, ir_node *reached, ir_node *test)
{
  ir_builder *b = &self->guessed.at;
  return test
             ? edit_folded (b, IR_AND, 0, trusting (self, reached, test), test)
             : ir_bool (b, false);
}

/* Whether VALUE is the same whenever LOOP, which may be null, begins.  */
static bool
is_steady (speculator *self, ir_node *value, const ir_node *loop,
           unsigned depth)
{
  unsigned index;
  if (recompute (&self->guessed, value))
    return true;
  if (value->op == IR_ARG && loop && carrying_loop (value, &index) == loop)
    return recompute (&self->guessed, *ir_initial (loop, index));
  if (!depth || !ir_can_speculate (value))
    return false;
  VEC_FOR_EACH (operand, value->operands)
    if (!is_steady (self, *operand, loop, depth - 1))
      return false;
  return true;
}

static ir_node *
visit_branch (speculator *self, const ir_node *branch, ir_node *reached)
{
  ir_builder *b = &self->guessed.at;
  ir_node *test = recompute (&self->certain, ir_operand (branch, 0));
  ir_node *entered[2]
      = { both (self, reached, test),
          both (self, reached, test ? ir_not (b, test) : NULL) };
  bool is_fickle
      = !is_steady (self, ir_operand (branch, 0),
                    decides_loop (branch) ? ir_parent (branch) : NULL, 4);
  self->fickle_tests += is_fickle;
  ir_node *first = visit_block (self, branch->blocks[0], entered[0]);
  ir_node *second = visit_block (self, branch->blocks[1], entered[1]);
  self->fickle_tests -= is_fickle;
  return may_not_return (branch) ? edit_folded (b, IR_OR, 0, first, second)
                                 : reached;
}

static void
give_first_value (speculator *self, const ir_node *argument, ir_node *initial)
{
  ir_node *value = recompute (&self->certain, initial);
  if (value)
    ir_map_put (&self->certain.given, argument, value);
}

static void
visit_loop (speculator *self, const ir_node *loop, ir_node *reached)
{
  ir_node *entered = reached;
  bool is_fickle = false;
  for (unsigned i = 0; i < loop->results.count; i++)
    give_first_value (self, ir_carried (loop, i), *ir_initial (loop, i));
  if (loop->op == IR_FOR)
    {
      ir_node *lower = recompute (&self->certain, ir_lower (loop));
      ir_node *upper = recompute (&self->certain, ir_upper (loop));
      give_first_value (self, ir_counter (loop), ir_lower (loop));
      is_fickle = !is_steady (self, ir_lower (loop), NULL, 0)
                  || !is_steady (self, ir_upper (loop), NULL, 0);
      entered = both (self, reached,
                      lower && upper ? edit_folded (&self->guessed.at, IR_SLT,
                                                    0, lower, upper)
                                     : NULL);
    }
  self->fickle_tests += is_fickle;
  visit_block (self, ir_body (loop), entered);
  self->fickle_tests -= is_fickle;
}

static ir_node *
visit_node (speculator *self, ir_node *node, ir_node *reached)
{
  if (node->op == IR_IF)
    return visit_branch (self, node, reached);
  if (ir_is_loop (node))
    visit_loop (self, node, reached);
  else if (is_candidate (node))
    visit_load (self, node, reached);
  else if (ir_traits (node) & IR_WRITES)
    VEC_PUSH (self->scratch, self->written, footprint_of (node));
  return may_not_return (node) ? both (self, reached, NULL) : reached;
}

static ir_node *
visit_block (speculator *self, const ir_block *block, ir_node *reached)
{
  IR_FOR_EACH_NODE (node, block)
    reached = visit_node (self, node, reached);
  return reached;
}

/* Removes the unused nodes between FIRST and the loop.  */
static void
remove_unused (speculator *self, const ir_node *first)
{
  ir_map used = { .arena = self->scratch };
  VEC_FOR_EACH (it, self->speculative_loads)
    ir_map_put (&used, it->speculative, self);
  for (ir_node *node = self->loop->prev, *earlier; node != first;
       node = earlier)
    {
      earlier = node->prev;
      if (!ir_map_get (&used, node))
        ir_remove (node);
      else
        VEC_FOR_EACH (operand, node->operands)
          ir_map_put (&used, *operand, self);
    }
}

static void
replace_loads (speculator *self)
{
  ir_block *body = ir_body (self->loop);
  edit_update_block (self->speculative_for, body);
  for (ir_node *node = body->first, *next; node; node = next)
    {
      next = ir_next_nested (node, body);
      if (ir_map_get (self->speculative_for, node))
        ir_remove (node);
    }
}

ir_nodes
speculate_invariants (ir_function *fn, ir_node *loop, ir_map *speculative_for)
{
  speculator self = { .fn = fn,
                      .scratch = arena_new (),
                      .loop = loop,
                      .first_id = fn->id_limit,
                      .speculative_for = speculative_for };
  self.guessed = recomputer_before (fn, loop, self.scratch);
  self.guessed.plain_only = true;
  self.certain = self.guessed;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (node->op == IR_STORE || node->op == IR_SCATTER)
      VEC_PUSH (self.scratch, self.stores, node);

  const ir_node *ahead = loop->prev;
  visit_loop (&self, loop, ir_bool (&self.guessed.at, true));
  replace_loads (&self);
  remove_unused (&self, ahead);

  ir_nodes speculative_loads = { 0 };
  VEC_FOR_EACH (it, self.speculative_loads)
    VEC_PUSH (fn->arena, speculative_loads, it->speculative);
  arena_free (self.scratch);
  return speculative_loads;
}

ir_nodes
opt_speculate_invariants (ir_function *fn, ir_node *loop)
{
  ir_map speculative_for = { .arena = fn->arena };
  return speculate_invariants (fn, loop, &speculative_for);
}

ir_node *
wrap_in_loop (ir_function *fn)
{
  ir_builder b = ir_at_end (fn, fn->body);
  ir_node *loop = ir_while (&b), *yield = ir_body (loop)->last;
  yield->operands.items[0] = ir_bool (&b, false);
  IR_FOR_EACH_NODE_SAFE (node, fn->body)
    if (node->op != IR_INPUT && node->op != IR_YIELD && node != loop)
      ir_move_before (node, yield);
  return loop;
}
