/* Writing each launch as an entry of the module, and starting that entry in
   its place.
   SPDX-License-Identifier: GPL-3.0-or-later

     launch %block, %thread of %n {        %values = local 8
       store %p, %thread             =>    store %values, %p
     }                                     service launch %module, "f_0", %n,
                                                   256, %values, 8

   An entry's one parameter holds the values from outside that its
   instructions name.  */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "abi/mma.h"
#include "analysis/edit.h"
#include "codegen/ptx/emit.h"
#include "scalar/opt.h"

#define ADD_LINE(arena, lines, ...)                                           \
  VEC_PUSH (arena, lines, arena_printf (arena, __VA_ARGS__))

/* Finding what is needed.  Accesses add constants to pointers themselves.  */

static bool
is_needed (const entry_writer *w, const ir_node *node)
{
  return !(ir_traits (node) & IR_PURE) || ir_map_get (&w->needed, node);
}

static void
find_needed (entry_writer *w, const ir_block *block)
{
  IR_FOR_EACH_NODE_REVERSE (node, block)
    {
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        find_needed (w, node->blocks[i]);
      bool is_access = ir_traits (node) & IR_TRAPS && !is_division (node);
      for (unsigned i = 0; i < node->operands.count && is_needed (w, node);
           i++)
        {
          ir_node *value = ir_operand (node, i);
          if (is_access && i == 0)
            value = address_base (value, &(int32_t){ 0 });
          ir_map_put (&w->needed, value, value);
          if (node->op == IR_SEXT && value->op == IR_LOAD)
            ir_map_put (&w->signed_loads, value, value);
        }
    }
}

/* Control.  A loop's carried values have the registers of its results.  */

static void write_block (entry_writer *, const ir_block *);

static unsigned
new_label (entry_writer *w)
{
  return w->labels++;
}

static void
place_label (entry_writer *w, unsigned label)
{
  ADD_LINE (w->arena, w->code, "L%u:", label);
}

/* Jumps to LABEL if CONDITION is as WANTED.  */
static void
jump_if (entry_writer *w, ir_node *condition, bool wanted, unsigned label)
{
  put (w, "@%s%s bra L%u", wanted ? "" : "!", part_name (w, condition, 0),
       label);
}

static void
copy_value (entry_writer *w, ir_node *to, ir_node *from)
{
  for (unsigned i = 0; i < part_count (to->type); i++)
    {
      const char *source = part_name (w, from, i);
      if (source != part_name (w, to, i))
        put (w, "mov.%s %s, %s", register_type (to->type),
             part_name (w, to, i), source);
    }
}

/* Sets the results of CONTROL to the last of VALUES.  */
static void
set_results (entry_writer *w, const ir_node *control, ir_nodes values)
{
  unsigned skipped = values.count - control->results.count;
  for (unsigned i = 0; i < control->results.count; i++)
    copy_value (w, control->results.items[i], values.items[skipped + i]);
}

static void
write_arm (entry_writer *w, const ir_block *arm)
{
  write_block (w, arm);
  set_results (w, arm->owner, arm->last->operands);
}

static bool
yields_constants (const ir_block *arm)
{
  VEC_FOR_EACH (value, arm->last->operands)
    if (ir_block_of (*value))
      return false;
  return is_empty_block (arm);
}

/* An arm that only yields constants goes ahead of the branch.  */
static void
write_if (entry_writer *w, const ir_node *branch)
{
  unsigned other = new_label (w), first = yields_constants (branch->blocks[0]);
  bool has_one_arm = yields_constants (branch->blocks[!first]);
  if (has_one_arm)
    write_arm (w, branch->blocks[!first]);
  jump_if (w, ir_operand (branch, 0), first, other);
  write_arm (w, branch->blocks[first]);
  if (has_one_arm)
    {
      place_label (w, other);
      return;
    }
  unsigned end = new_label (w);
  put (w, "bra L%u", end);
  place_label (w, other);
  write_arm (w, branch->blocks[1]);
  place_label (w, end);
}

/* Makes LOOP yield copies of the carried values that change places, as their
   registers are about to be written.  */
static void
save_moving_values (entry_writer *w, ir_node *loop)
{
  ir_nodes yielded = ir_body (loop)->last->operands;
  for (unsigned i = 0; i < yielded.count; i++)
    {
      ir_node *value = yielded.items[i];
      if (value->op != IR_ARG || value->block != ir_body (loop)
          || value->imm + 1 == i)
        continue;
      yielded.items[i] = ir_node_new (w->fn, IR_ARG, value->type);
      yielded.items[i]->block = value->block;
      copy_value (w, yielded.items[i], value);
    }
}

static void
write_while (entry_writer *w, ir_node *loop)
{
  for (unsigned i = 0; i < loop->results.count; i++)
    share_registers (w, ir_carried (loop, i), loop->results.items[i]);
  set_results (w, loop, loop->operands);
  unsigned head = new_label (w);
  place_label (w, head);
  if (loop->flags & IR_RARE)
    put (w, ".pragma \"nounroll\"");
  write_block (w, ir_body (loop));
  save_moving_values (w, loop);
  set_results (w, loop, ir_body (loop)->last->operands);
  jump_if (w, ir_go_on (loop), true, head);
}

static void
write_block (entry_writer *w, const ir_block *block)
{
  IR_FOR_EACH_NODE (node, block)
    if (node->op == IR_IF)
      write_if (w, node);
    else if (node->op == IR_WHILE)
      write_while (w, node);
    else if (node->op != IR_YIELD && is_needed (w, node))
      write_operation (w, node);
}

/* Entries.  */

static void
write_body (entry_writer *w)
{
  const ir_block *body = ir_body (w->launch);
  find_needed (w, body);
  VEC_FOR_EACH (number, body->args)
    put (w, "mov.u32 %s, %s", part_name (w, *number, 0),
         number_register (*number));
  write_block (w, body);
  put (w, "ret");
  w->parameter_bytes
      = w->parameter_bytes ? (w->parameter_bytes + 7) / 8 * 8 : 8;
}

/* A name that a profiler can show: the region's, with what is plain of it.  */
static const char *
entry_name (const ir_function *fn, unsigned number)
{
  char *name = arena_printf (fn->arena, "davit_%.64s_%u", fn->name, number);
  for (char *c = name; *c; c++)
    if (!isascii (*c) || !isalnum (*c))
      *c = '_';
  return name;
}

static void
add_entry (entry_writer *w, const char *name, text_lines *module)
{
  ADD_LINE (w->arena, *module,
            "\n// From line %u.\n"
            ".visible .entry %s (.param .align 8 .b8 values[%u])\n"
            ".maxntid %u, 1, 1",
            w->launch->location.line, name, w->parameter_bytes,
            (unsigned)w->launch->imm);
  if (w->launch->min_blocks)
    ADD_LINE (w->arena, *module, ".minnctapersm %u",
              (unsigned)w->launch->min_blocks);
  VEC_PUSH (w->arena, *module, "{");
  declare_registers (w, module);
  const text_lines parts[] = { w->variables, w->prologue, w->code };
  for (unsigned i = 0; i < sizeof parts / sizeof *parts; i++)
    VEC_FOR_EACH (line, parts[i])
      VEC_PUSH (w->arena, *module, *line);
  VEC_PUSH (w->arena, *module, "}");
}

static ir_node *
make_string (ir_builder *b, const char *text)
{
  ir_node *string = ir_emit (b, IR_STRING, IR_PTR, 0, NULL);
  string->name = text;
  return string;
}

static void
start_entry (const entry_writer *w, ir_node *module, const char *name)
{
  ir_builder b = ir_before (w->fn, w->launch);
  ir_node *bytes = ir_i64 (&b, w->parameter_bytes);
  ir_node *values = IR_EMIT (&b, IR_LOCAL, IR_PTR, bytes);
  VEC_FOR_EACH (each, w->captures)
    {
      ir_node *part = make_part (&b, each->value, each->part);
      if (ir_bits (part->type) < 32 && part->type != IR_F16)
        part = ir_convert (&b, IR_ZEXT, IR_I32, part);
      ir_store (&b, make_offset (&b, values, each->offset), part)->flags
          = IR_PRIVATE;
    }
  IR_CALL_SERVICE (&b, launch, module, make_string (&b, name),
                   ir_operand (w->launch, 0),
                   ir_i64 (&b, (int64_t)w->launch->imm), values, bytes);
  ir_remove (w->launch);
}

static void
emit_launch (jit_job *job, ir_node *launch, const char *name, ir_node *module,
             text_lines *text)
{
  arena *memory = job->fn->arena;
  entry_writer w = { .fn = job->fn,
                     .arena = memory,
                     .launch = launch,
                     .spaces = space_analysis_new (memory, launch),
                     .needed = { .arena = memory },
                     .signed_loads = { .arena = memory },
                     .names = { .arena = memory } };
  write_body (&w);
  if (w.refused)
    jit_decline (job, DAVIT_REASON_OPERATION, w.refused);
  else if (w.parameter_bytes > GPU_PARAMETER_BYTES
           || w.shared_bytes > GPU_SHARED_BYTES
           || w.local_bytes > GPU_LOCAL_BYTES)
    jit_decline (job, DAVIT_REASON_GPU_LIMIT, launch);
  add_entry (&w, name, text);
  start_entry (&w, module, name);
}

static const char *
joined (arena *memory, text_lines lines)
{
  size_t bytes = 1;
  VEC_FOR_EACH (line, lines)
    bytes += strlen (*line) + 1;
  char *text = arena_alloc (memory, bytes), *end = text;
  VEC_FOR_EACH (line, lines)
    end = stpcpy (stpcpy (end, *line), "\n");
  return text;
}

/* Those for tensor cores have a module of their own, which older cards never
   load.  */
static const char *
emit_module (jit_job *job, const ir_nodes *launches, bool for_tensor_cores)
{
  ir_function *fn = job->fn;
  ir_builder start = ir_before (fn, fn->body->first);
  ir_node *module = make_string (&start, "");
  text_lines text = { 0 };
  VEC_PUSH (fn->arena, text,
            for_tensor_cores
                ? DAVIT_MMA_HEADER
                : ".version 6.0\n.target sm_70\n.address_size 64");
  for (unsigned i = 0; i < launches->count; i++)
    if (ir_holds_op (launches->items[i], IR_MMA) == for_tensor_cores)
      emit_launch (job, launches->items[i], entry_name (fn, i), module, &text);
  return module->name = text.count > 1 ? joined (fn->arena, text) : "";
}

void
ptx_emit (jit_job *job)
{
  ir_function *fn = job->fn;
  ir_nodes launches = launches_of (fn);
  if (!launches.count)
    return;
  const char *plain = emit_module (job, &launches, false),
             *text = arena_printf (fn->arena, "%s%s", plain,
                                   emit_module (job, &launches, true));
  opt_remove_dead (fn, fn->body);
  if (job->outcome.declined)
    return;
  job->outcome.ptx = text;
  if (job->dump)
    fprintf (job->dump, "\n;; ptx\n%s", text);
}
