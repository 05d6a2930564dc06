/* Linking the calls that the plugin could not see into.
   SPDX-License-Identifier: GPL-3.0-or-later

   What becomes of a call depends on what its address leads to:

     a function with IR      it is inlined
     one that is recursive   it stays, as IR_BOUNDED
     libc                    it stays, with the effects in analysis/libc.def
     anything else           it must never be reached

   The branch around the last kind becomes an assertion, which a nest's guards
   may check ahead.  So does the test that a pointer in memory is what it was
   when libdavit looked.  */

#include "pass/link.h"

#include <string.h>

#include "analysis/edit.h"
#include "analysis/libc.h"
#include "analysis/premise.h"
#include "ir/make.h"
#include "pass/passes.h"
#include "scalar/opt.h"

enum
{
  MAX_LINKED_NODES = 12000,
  MAX_DEPTH = 12
};

/* Addresses.  */

static jit_link *
first_link (const jit_job *job, unsigned number)
{
  return &job->links.items[job->links.items[number].place.first];
}

static const jit_link *
link_in_slot (const jit_job *job, ir_int slot)
{
  for (unsigned i = 1; i < job->links.count; i++)
    if (job->links.items[i].place.slot == slot)
      return first_link (job, i);
  return NULL;
}

const jit_link *
link_behind (const jit_job *job, const ir_node *pointer)
{
  VEC_FOR_EACH (link, job->links)
    if (link->address == pointer)
      return link;
  return pointer->op == IR_INPUT ? link_in_slot (job, pointer->imm) : NULL;
}

const jit_link *
link_of_symbol (const jit_job *job, const jit_link *owner,
                const ir_node *value)
{
  ir_int number = value->imm - owner->head.parameter_count;
  return value->op == IR_INPUT && number >= 0
                 && number < owner->head.symbol_count
             ? first_link (job, owner->place.symbols + (unsigned)number)
             : NULL;
}

/* It stands ahead of all else, as an input does.  */
static ir_node *
address_of (jit_job *job, const jit_link *link)
{
  ir_node **address = &job->links.items[link - job->links.items].address;
  if (*address && (*address)->block)
    return *address;
  ir_builder b = ir_before (job->fn, job->fn->body->first);
  ir_node *table = ir_emit (&b, IR_INPUT, IR_PTR, 0, NULL);
  table->imm = job->links_slot;
  table->flags = IR_READONLY;
  *address = ir_load (
      &b, IR_PTR,
      make_offset (&b, table,
                   (link - job->links.items) * (int64_t)sizeof (void *)));
  (*address)->flags = IR_PRIVATE;
  return *address;
}

/* Inlining.  */

/* C lets a declaration differ from the definition.  */
static bool
fits (const ir_node *call, const jit_link *link)
{
  unsigned parameters = link->head.parameter_count;
  bool is_fit = call->operands.count == 1 + parameters,
       has_result = call->type == IR_VOID;
  IR_FOR_EACH_NODE (node, link->fn->body)
    if (node->op == IR_OUTPUT)
      has_result |= ir_operand (node, 0)->type == call->type;
    else if (node->op == IR_INPUT)
      is_fit
          = is_fit && node->imm < parameters + link->head.symbol_count
            && node->type
                   == (node->imm < parameters
                           ? ir_operand (call, 1 + (unsigned)node->imm)->type
                           : IR_PTR);
  return is_fit && has_result && !(call->flags & IR_VARIADIC);
}

ir_node *
emit_linked_body (jit_job *job, ir_builder *b, const jit_link *link,
                  ir_node *const *arguments)
{
  ir_map map = { .arena = job->fn->arena };
  unsigned parameters = link->head.parameter_count;
  ir_node *result = NULL;
  ir_clone_body (b, link->fn, &map);
  IR_FOR_EACH_NODE (node, link->fn->body)
    {
      ir_node *copy = ir_mapped (&map, node);
      unsigned number = (unsigned)node->imm;
      if (node->op == IR_OUTPUT)
        result = ir_operand (copy, 0);
      else if (node->op == IR_INPUT)
        ir_replace (copy,
                    number < parameters
                        ? arguments[number]
                        : address_of (job, link_of_symbol (job, link, node)));
      if (node->op == IR_INPUT || node->op == IR_OUTPUT)
        ir_remove (copy);
    }
  return result;
}

static bool
calls_itself (const jit_job *job, const jit_link *link)
{
  for (unsigned i = 0; i < link->head.symbol_count; i++)
    if (first_link (job, link->place.symbols + i) == link)
      return true;
  return false;
}

static void link_block (jit_job *, ir_block *, unsigned depth);

/* The body stands in a branch of its own, so that its locals end with it.  */
static void
inline_call (jit_job *job, ir_node *call, const jit_link *link, unsigned depth)
{
  ir_builder b = ir_before (job->fn, call);
  ir_node *scope = ir_if (&b, ir_bool (&b, true));
  b = in_arm (&b, scope, 0);
  ir_node *result = emit_linked_body (job, &b, link, call->operands.items + 1);
  if (call->type != IR_VOID)
    ir_replace (call, ir_merge (job->fn, scope, result,
                                ir_undef (job->fn, call->type)));
  ir_remove (call);
  link_block (job, scope->blocks[0], depth + 1);
}

/* Calls.  */

/* Adds what stands for a place that the variant must not come to.  */
static void
emit_unreached (ir_builder *b, const ir_node *call)
{
  ir_node *mark = IR_EMIT (b, IR_CALL, IR_VOID, ir_undef (b->fn, IR_PTR));
  mark->flags = IR_UNSEEN | IR_FATAL;
  mark->name = call->name;
  mark->location = call->location;
}

/* What CALL leads to, if its pointer is what its hint was.  */
static const jit_link *
expect_hint (jit_job *job, ir_node *call)
{
  ir_node *pointer = ir_operand (call, 0);
  const jit_link *link = pointer->op == IR_LOAD && pointer->flags & IR_HINTED
                             ? link_in_slot (job, pointer->imm)
                             : NULL;
  if (!link)
    return NULL;
  ir_builder b = ir_before (job->fn, call);
  call->operands.items[0] = address_of (job, link);
  b = in_arm (&b, ir_if (&b, ir_binary (&b, IR_NE, pointer, link->address)),
              0);
  emit_unreached (&b, call);
  return link;
}

/* DAVIT_VERIFY can neither see nor undo what a call does.  */
static void
keep_call (const jit_job *job, ir_node *call, unsigned effects)
{
  if (!(job->signature.flags & DAVIT_SIGNATURE_VERIFY))
    call->flags = (call->flags & ~(unsigned)IR_UNSEEN) | effects;
}

static void
link_call (jit_job *job, ir_node *call, unsigned depth)
{
  const jit_link *link = link_behind (job, ir_operand (call, 0));
  libc_kind kind = libc_function_of (call)->kind;
  if (!link && !(link = expect_hint (job, call)))
    return;
  if (link->place.is_libc && kind)
    keep_call (job, call,
               kind == LIBC_ORDERED   ? IR_ORDERED
               : kind == LIBC_BOUNDED ? IR_BOUNDED
                                      : 0);
  else if (!link->fn || !fits (call, link))
    return;
  else if (calls_itself (job, link) && link->head.is_callable)
    {
      call->flags &= ~(unsigned)IR_LIBC;
      keep_call (job, call, IR_BOUNDED);
    }
  else if (depth < MAX_DEPTH && job->fn->id_limit < MAX_LINKED_NODES)
    {
      jit_record (job, DAVIT_STEP_LINK, call,
                  arena_printf (job->fn->arena, "%s inlined", link->fn->name));
      inline_call (job, call, link, depth);
    }
}

static void
link_block (jit_job *job, ir_block *block, unsigned depth)
{
  IR_FOR_EACH_NODE_SAFE (node, block)
    if (node->flags & IR_UNSEEN)
      link_call (job, node, depth);
    else
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        link_block (job, node->blocks[i], depth);
}

/* Puts the pieces that follow CALL's arguments where its first one points.  */
static void
spill_pieces (ir_function *fn, ir_node *call, const char *kinds)
{
  unsigned first = 1 + (unsigned)strlen (kinds);
  int64_t bytes = 1;
  for (unsigned i = 1; i < first; i++)
    if (kinds[i - 1] == 'n')
      bytes *= (int64_t)ir_operand (call, i)->imm;
  unsigned size = libc_piece_bytes ((uint64_t)bytes);
  ir_builder b = ir_before (fn, call);
  ir_node *buffer = IR_EMIT (&b, IR_LOCAL, IR_PTR, ir_i64 (&b, bytes));
  for (unsigned i = first; i < call->operands.count; i++)
    ir_store (
        &b, make_offset (&b, buffer, (int64_t)(i - first) * size),
        ir_resize (&b, IR_ZEXT, ir_int_type (8 * size), ir_operand (call, i)));
  call->operands.items[1] = buffer;
  call->operands.count = first;
  call->flags &= ~(unsigned)(IR_LIBC | IR_ORDERED);
}

void
spill_passed_values (ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    if (libc_function_of (node)->arguments[0] == 'v')
      spill_pieces (fn, node, libc_function_of (node)->arguments);
}

/* What is left.  */

/* if c { r = call unseen } else { r = x }   =>   if c { unreached }  r = x  */
static void
make_assertion (ir_function *fn, ir_node *branch, unsigned arm,
                const ir_node *call)
{
  ir_builder b = ir_before (fn, branch);
  b = in_arm (&b, ir_if (&b, ir_operand (branch, 0)), arm);
  emit_unreached (&b, call);
  branch->operands.items[0] = ir_bool (&b, arm == 1);
}

/* Returns a call that is made whenever BLOCK runs, or one in its loops.  */
static const ir_node *
rule_out_unseen (ir_function *fn, const ir_block *block)
{
  IR_FOR_EACH_NODE (node, block)
    {
      if (node->flags & IR_UNSEEN)
        return node;
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        {
          const ir_node *call = rule_out_unseen (fn, node->blocks[i]);
          if (call
              && (node->op != IR_IF || is_constant (ir_operand (node, 0))
                  || decides_loop (node)))
            return call;
          if (call)
            make_assertion (fn, node, i, call);
        }
    }
  return NULL;
}

void
jit_link_calls (jit_job *job)
{
  ir_function *fn = job->fn;
  if (!ir_has_flags_inside (fn->body, IR_UNSEEN))
    return;
  link_block (job, fn->body, 0);
  opt_simplify (fn, fn->body);
  opt_promote_locals (fn, fn->body);
  opt_simplify (fn, fn->body);
  const ir_node *call = rule_out_unseen (fn, fn->body);
  if (call)
    jit_decline (job, DAVIT_REASON_UNKNOWN_CALL, call);
}
