/* The parts of a region whose time the run report tells apart.
   SPDX-License-Identifier: GPL-3.0-or-later

   Steps replace loops, but keep their locations.  So an account is known by
   its lines.  */

#include "pass/accounts.h"

#include <string.h>

#include "abi/variant.h"

static bool
on_same_line (ir_location first, ir_location second)
{
  return first.line && first.line == second.line
         && strcmp (first.file, second.file) == 0;
}

/* The number of the account that has the line of LOCATION, or zero.  */
static unsigned
owner_of (const jit_job *job, ir_location location)
{
  VEC_FOR_EACH (it, job->accounts)
    VEC_FOR_EACH (loop, it->loops)
      if (on_same_line (*loop, location))
        return (unsigned)(it - job->accounts.items) + 1;
  return 0;
}

static account *
numbered (const jit_job *job, unsigned number)
{
  return &job->accounts.items[number - 1];
}

static bool
has_sibling (const ir_node *loop)
{
  const ir_node *outer = ir_loop_around (loop);
  IR_FOR_EACH_NESTED (node, ir_body (outer))
    if (ir_is_loop (node) && node != loop && ir_loop_around (node) == outer)
      return true;
  return false;
}

void
accounts_open (jit_job *job)
{
  arena *memory = job->fn->arena;
  IR_FOR_EACH_NESTED (node, job->fn->body)
    {
      if (!ir_is_loop (node) || !node->location.line
          || owner_of (job, node->location))
        continue;
      const ir_node *outer = ir_loop_around (node);
      unsigned number = outer ? owner_of (job, outer->location) : 0;
      if ((!number || has_sibling (node))
          && job->accounts.count + 1 < DAVIT_ACCOUNTS)
        {
          VEC_PUSH (memory, job->accounts, (account){ .outer = number });
          number = job->accounts.count;
        }
      if (number)
        VEC_PUSH (memory, numbered (job, number)->loops, node->location);
    }
}

/* Workers share the host, so only the calling thread posts.  */
unsigned
accounts_number (jit_job *job, const ir_node *node)
{
  if (!ir_is_loop (node) && node->op != IR_PARALLEL)
    return 0;
  unsigned number = owner_of (job, node->location);
  for (const ir_node *it = ir_parent (node); it; it = ir_parent (it))
    if (it->op == IR_PARALLEL
        || (ir_is_loop (it) && owner_of (job, it->location) == number))
      return 0;
  if (number)
    numbered (job, number)->is_posted = true;
  return number;
}

/* The account whose time has that of the loop at LOCATION.  */
static unsigned
payer_of (const jit_job *job, ir_location location)
{
  unsigned number = owner_of (job, location);
  while (number && !numbered (job, number)->is_posted)
    number = numbered (job, number)->outer;
  return number;
}

static const char *
plan_of (const jit_job *job, unsigned number)
{
  step_log own = { 0 };
  VEC_FOR_EACH (record, job->outcome.log)
    if (record->subject && payer_of (job, record->subject->location) == number)
      VEC_PUSH (job->fn->arena, own, *record);
  return log_plan (job->fn->arena, &own,
                   numbered (job, number)->loops.items[0].line);
}

static bool
has_threads (const jit_job *job, unsigned number)
{
  VEC_FOR_EACH (record, job->outcome.log)
    if (record->is_gain && record->step == DAVIT_STEP_THREADS
        && payer_of (job, record->subject->location) == number)
      return true;
  return false;
}

static finding
findings_of (const jit_job *job, unsigned number)
{
  finding all = { 0 };
  bool is_serial = !has_threads (job, number);
  VEC_FOR_EACH (it, job->outcome.findings)
    if (payer_of (job, it->loop) == number && !all.reason && is_serial)
      {
        all.reason = it->reason;
        all.culprit = it->culprit;
      }
  /* The check stands ahead of the whole nest.  */
  for (; number && !all.compared; number = numbered (job, number)->outer)
    VEC_FOR_EACH (it, job->outcome.findings)
      if (owner_of (job, it->loop) == number && !all.compared)
        all.compared = it->compared;
  return all;
}

static const char *
as_field (arena *memory, const char *text)
{
  char *field = arena_strdup (memory, text ? text : "");
  for (char *at = field; (at = strpbrk (at, "\t\n"));)
    *at = ' ';
  return field;
}

const char *
accounts_text (const jit_job *job)
{
  arena *memory = job->fn->arena;
  const char *text = "";
  /* The original loops' time is told apart in the same way.  */
  VEC_FOR_EACH (it, job->accounts)
    it->is_posted |= job->outcome.declined;
  for (unsigned number = 1; number <= job->accounts.count; number++)
    if (numbered (job, number)->is_posted)
      {
        ir_location head = numbered (job, number)->loops.items[0];
        finding found = findings_of (job, number);
        text = arena_printf (memory, "%s%u\t%u\t%u\t%u\t%s\t%s\t%s\n", text,
                             number, head.line, found.reason,
                             found.culprit.line, as_field (memory, head.file),
                             as_field (memory, found.compared),
                             as_field (memory, plan_of (job, number)));
      }
  return text;
}
