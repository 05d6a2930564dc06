/* Turning local memory into SSA values.
   SPDX-License-Identifier: GPL-3.0-or-later

     s = local 4
     store s, 0                                r = while (x = 0)
     while                              =>       ...
       ...; store s, (add (load s), 1)           yield c, (add x, 1)
     output (load s)                           output r

   1. Find the locals that are only loaded and stored, at constant offsets.
   2. Cut each into cells, wherever an access begins or ends.  An access to
      several cells, such as the copy of a struct, is put together from them.
   3. Walk the code with the value of each cell.  A branch or loop gets a
      result for each cell that is stored in it.

   A pointer to one local may be kept in another, so this repeats.  */

#include "analysis/edit.h"
#include "analysis/fold.h"
#include "scalar/opt.h"

enum
{
  MAX_LOCAL_BYTES = 4096
};

typedef struct cell
{
  unsigned bytes;
  ir_type type;
  const char *name;
  ir_node *value;            /* Null until it is stored.  */
  const ir_node *listed_for; /* See stored_cells.  */
} cell;

typedef VEC (cell *) cells;

typedef struct variable
{
  ir_node *local;
  bool escapes;
  ir_nodes accesses;
  cell **cell_at; /* For each byte that an access touches.  */
} variable;

/* Where a pointer points.  */
typedef struct place
{
  variable *in;
  ir_int offset;
} place;

typedef struct promoter
{
  ir_function *fn;
  arena *scratch;
  ir_map places, replaced;
  VEC (variable *) variables;
} promoter;

/* Finding the locals.  */

static void
set_place (promoter *self, const ir_node *pointer, variable *in, ir_int offset)
{
  place *at = ARENA_NEW (self->scratch, place);
  *at = (place){ in, offset };
  ir_map_put (&self->places, pointer, at);
}

static void
note_local (promoter *self, ir_node *local)
{
  const ir_node *size = ir_operand (local, 0);
  if (size->op != IR_CONST || size->imm < 0 || size->imm > MAX_LOCAL_BYTES)
    return;
  variable *found = ARENA_NEW (self->scratch, variable);
  found->local = local;
  VEC_PUSH (self->scratch, self->variables, found);
  set_place (self, local, found, 0);
}

static bool
is_plain_access (const ir_node *node, const place *at)
{
  if (!ir_is_load_or_store (node) || ir_access_mask (node))
    return false;
  return at->offset >= 0
         && at->offset + ir_bytes (ir_access_type (node))
                <= ir_operand (at->in->local, 0)->imm;
}

static void
note_uses (promoter *self, ir_node *node)
{
  for (unsigned i = 0; i < node->operands.count; i++)
    {
      const place *at = ir_map_get (&self->places, ir_operand (node, i));
      if (!at)
        continue;
      if (node->op == IR_PTRADD && ir_operand (node, 1)->op == IR_CONST)
        set_place (self, node, at->in, at->offset + ir_operand (node, 1)->imm);
      else if (i == 0 && is_plain_access (node, at))
        VEC_PUSH (self->scratch, at->in->accesses, node);
      else
        at->in->escapes = true;
    }
}

/* Cutting them up.  */

/* The bytes of its local that an access touches.  */
typedef struct span
{
  unsigned start, end;
} span;

static span
span_of (const promoter *self, const ir_node *access)
{
  const place *at = ir_map_get (&self->places, ir_operand (access, 0));
  unsigned start = (unsigned)at->offset;
  return (span){ start, start + ir_bytes (ir_access_type (access)) };
}

/* Whether a value of TYPE can be taken apart as an integer.  */
static bool
is_divisible (ir_type type)
{
  return ir_bytes (type) <= 16 && type != IR_FLONG
         && (type == IR_BOOL || ir_element (type) != IR_BOOL);
}

/* Makes the cell that starts at OFFSET and ends by the next cut.  */
static void
make_cell (promoter *self, variable *whole, const bool *cuts, unsigned offset)
{
  unsigned bytes = 1;
  while (!cuts[offset + bytes])
    bytes++;
  cell *made = ARENA_NEW (self->scratch, cell);
  *made = (cell){ .bytes = 1u << (int_bit_length (bytes) - 1),
                  .name = whole->local->name };
  for (unsigned i = 0; i < made->bytes; i++)
    whole->cell_at[offset + i] = made;
}

/* Gives the cells of ACCESS a type.  Fails if none suits all accesses.  */
static bool
type_cells (promoter *self, variable *whole, const ir_node *access)
{
  span bytes = span_of (self, access);
  ir_type type = ir_access_type (access);
  cell *first = whole->cell_at[bytes.start];
  if (first->bytes != ir_bytes (type))
    return is_divisible (type);
  if (first->type == IR_VOID || first->type == type)
    first->type = type;
  else if (!is_divisible (first->type) || !is_divisible (type))
    return false;
  else if (first->type == IR_BOOL)
    first->type = type;
  return true;
}

/* Whether every access to more than one cell can take them apart.  */
static bool
finish_cells (promoter *self, variable *whole, const ir_node *access)
{
  span bytes = span_of (self, access);
  for (unsigned at = bytes.start; at < bytes.end;)
    {
      cell *part = whole->cell_at[at];
      bool is_whole = part->bytes == bytes.end - bytes.start;
      if (part->type == IR_VOID || (part->type == IR_BOOL && !is_whole))
        part->type = ir_int_type (8 * part->bytes);
      if (!is_whole && !is_divisible (part->type))
        return false;
      at += part->bytes;
    }
  return true;
}

static bool
cut_into_cells (promoter *self, variable *whole)
{
  unsigned size = (unsigned)ir_operand (whole->local, 0)->imm;
  bool *cuts = ARENA_ARRAY (self->scratch, bool, size + 1), fine = true;
  whole->cell_at = ARENA_ARRAY (self->scratch, cell *, size + 1);
  VEC_FOR_EACH (access, whole->accesses)
    {
      span bytes = span_of (self, *access);
      cuts[bytes.start] = cuts[bytes.end] = true;
    }
  VEC_FOR_EACH (access, whole->accesses)
    {
      span bytes = span_of (self, *access);
      for (unsigned at = bytes.start; at < bytes.end; at++)
        if (!whole->cell_at[at])
          make_cell (self, whole, cuts, at);
    }
  VEC_FOR_EACH (access, whole->accesses)
    fine &= type_cells (self, whole, *access);
  VEC_FOR_EACH (access, whole->accesses)
    fine = fine && finish_cells (self, whole, *access);
  return fine;
}

/* Rewriting accesses.  */

/* The variable that NODE loads or stores, if that is being promoted.  */
static variable *
variable_accessed (const promoter *self, const ir_node *node)
{
  if (!ir_is_load_or_store (node))
    return NULL;
  const place *at = ir_map_get (&self->places, ir_operand (node, 0));
  return at && !at->in->escapes ? at->in : NULL;
}

/* VALUE as TYPE, which has the same size.  */
static ir_node *
reinterpret (ir_builder *b, ir_type type, ir_node *value)
{
  if (value->type == type)
    return value;
  if (value->type == IR_BOOL)
    return ir_convert (b, IR_ZEXT, type, value);
  if (type == IR_BOOL)
    return ir_binary_imm (b, IR_NE, value, 0);
  return IR_EMIT (b, IR_BITCAST, type, value);
}

static ir_node *
as_integer (ir_builder *b, ir_node *value)
{
  return reinterpret (b, ir_int_type (8 * ir_bytes (value->type)), value);
}

static ir_node *
value_of (promoter *self, const cell *part)
{
  return part->value ? part->value : ir_undef (self->fn, part->type);
}

static ir_node *
rewrite_load (promoter *self, const variable *whole, ir_node *load)
{
  ir_builder b = ir_before (self->fn, load);
  span bytes = span_of (self, load);
  const cell *part = whole->cell_at[bytes.start];
  if (part->bytes == ir_bytes (load->type))
    return reinterpret (&b, load->type, value_of (self, part));

  ir_type wide = ir_int_type (8 * ir_bytes (load->type));
  ir_node *bits = ir_const (self->fn, wide, 0);
  for (unsigned at = bytes.start; at < bytes.end; at += part->bytes)
    {
      part = whole->cell_at[at];
      ir_node *piece = ir_resize (&b, IR_ZEXT, wide,
                                  as_integer (&b, value_of (self, part)));
      piece
          = ir_binary_imm (&b, IR_SHL, piece, 8 * (ir_int)(at - bytes.start));
      bits = ir_binary (&b, IR_OR, bits, piece);
    }
  return reinterpret (&b, load->type, bits);
}

static void
rewrite_store (promoter *self, const variable *whole, ir_node *store)
{
  ir_builder b = ir_before (self->fn, store);
  span bytes = span_of (self, store);
  for (unsigned at = bytes.start; at < bytes.end;)
    {
      cell *part = whole->cell_at[at];
      ir_node *piece = ir_operand (store, 1);
      if (part->bytes != ir_bytes (piece->type))
        {
          piece = ir_binary_imm (&b, IR_LSHR, as_integer (&b, piece),
                                 8 * (ir_int)(at - bytes.start));
          piece
              = ir_resize (&b, IR_ZEXT, ir_int_type (8 * part->bytes), piece);
        }
      part->value = reinterpret (&b, part->type, piece);
      at += part->bytes;
    }
}

/* Following control.  */

static void
list_cells (promoter *self, cells *found, const ir_node *store,
            const ir_node *control)
{
  const variable *whole = variable_accessed (self, store);
  if (!whole || ir_is_inside (whole->local, control))
    return;
  span bytes = span_of (self, store);
  for (unsigned at = bytes.start; at < bytes.end; at++)
    if (whole->cell_at[at]->listed_for != control)
      {
        whole->cell_at[at]->listed_for = control;
        VEC_PUSH (self->scratch, *found, whole->cell_at[at]);
      }
}

/* The cells that outlive CONTROL and are stored in it.  */
static cells
stored_cells (promoter *self, const ir_node *control)
{
  cells found = { 0 };
  for (unsigned i = 0; i < 2 && control->blocks[i]; i++)
    IR_FOR_EACH_NESTED (node, control->blocks[i])
      if (node->op == IR_STORE)
        list_cells (self, &found, node, control);
  return found;
}

static void
set_named_value (cell *part, ir_node *value)
{
  part->value = value;
  value->name = part->name;
}

static void rewrite_block (promoter *, ir_block *);

static void
rewrite_branch (promoter *self, ir_node *branch, cells stored)
{
  ir_nodes before = { 0 };
  VEC_FOR_EACH (part, stored)
    VEC_PUSH (self->scratch, before, (*part)->value);
  for (unsigned arm = 0; arm < 2; arm++)
    {
      rewrite_block (self, branch->blocks[arm]);
      for (unsigned i = 0; i < stored.count; i++)
        {
          ir_add_operand (self->fn, branch->blocks[arm]->last,
                          value_of (self, stored.items[i]));
          stored.items[i]->value = before.items[i];
        }
    }
  VEC_FOR_EACH (part, stored)
    set_named_value (*part, ir_add_result (self->fn, branch, (*part)->type));
}

static void
rewrite_loop (promoter *self, ir_node *loop, cells stored)
{
  unsigned first = loop->results.count;
  VEC_FOR_EACH (part, stored)
    {
      unsigned index = ir_add_carried (self->fn, loop, value_of (self, *part));
      set_named_value (*part, ir_carried (loop, index));
    }
  rewrite_block (self, ir_body (loop));
  for (unsigned i = 0; i < stored.count; i++)
    {
      *ir_next (loop, first + i) = stored.items[i]->value;
      set_named_value (stored.items[i], loop->results.items[first + i]);
    }
}

static void
rewrite_block (promoter *self, ir_block *block)
{
  IR_FOR_EACH_NODE_SAFE (node, block)
    {
      const variable *whole = variable_accessed (self, node);
      edit_update (&self->replaced, node);
      if (node->op == IR_IF)
        rewrite_branch (self, node, stored_cells (self, node));
      else if (ir_is_loop (node))
        rewrite_loop (self, node, stored_cells (self, node));
      else if (ir_is_concurrent (node))
        rewrite_block (self, ir_body (node));
      else if (whole && node->op == IR_LOAD)
        ir_map_put (&self->replaced, node, rewrite_load (self, whole, node));
      else if (whole)
        rewrite_store (self, whole, node);
      if (whole)
        ir_remove (node);
    }
}

/* What threads write for each other must stay in memory.  */
static void
keep_shared (promoter *self, const ir_node *parallel)
{
  IR_FOR_EACH_NESTED (node, ir_body (parallel))
    {
      variable *whole = variable_accessed (self, node);
      if (whole && node->op == IR_STORE
          && !ir_is_inside (whole->local, parallel))
        whole->escapes = true;
    }
}

static bool
promote_once (promoter *self, ir_block *scope)
{
  IR_FOR_EACH_NESTED (node, scope)
    if (node->op == IR_LOCAL)
      note_local (self, node);
    else
      note_uses (self, node);
  IR_FOR_EACH_NESTED (node, scope)
    if (ir_is_concurrent (node))
      keep_shared (self, node);

  bool any = false;
  VEC_FOR_EACH (it, self->variables)
    {
      variable *whole = *it;
      whole->escapes = whole->escapes || !cut_into_cells (self, whole);
      any |= !whole->escapes;
    }
  if (any)
    rewrite_block (self, scope);
  return any;
}

void
opt_promote_locals (ir_function *fn, ir_block *scope)
{
  for (bool promoted = true; promoted;)
    {
      arena *scratch = arena_new ();
      promoter self = { .fn = fn,
                        .scratch = scratch,
                        .places = { .arena = scratch },
                        .replaced = { .arena = scratch } };
      promoted = promote_once (&self, scope);
      arena_free (scratch);
      if (promoted)
        opt_remove_dead (fn, scope);
    }
}
