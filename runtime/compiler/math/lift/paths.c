/* Following the common paths through a function's machine code.
   SPDX-License-Identifier: GPL-3.0-or-later

   This is if-conversion by symbolic execution.  Instructions are taken in
   reverse postorder, so all the paths into one have arrived when its turn
   comes, and are joined by selects.  Calls are inlined.

   An argument is *lost* if it takes an edge that hardly any sample does, goes
   round a loop, or meets what cannot be lifted, such as a store to errno.  */

#include "math/lift/paths.h"

#include <string.h>

#include "math/lift/machine.h"

enum
{
  MAX_INSTRUCTIONS = 4096, /* Of one function.  */
  MAX_CALL_DEPTH = 6
};

/* The branches that a path has taken, and not yet joined again.  */
typedef struct turn
{
  const struct turn *before;
  unsigned fork;
  term *condition;
  term *reach_before;
} turn;

typedef struct path
{
  machine machine;
  const place *place;
  const turn *turn;
  /* Its arguments are all that took TURN, but for lost ones.  */
  bool is_whole;
} path;

typedef VEC (path *) paths;

typedef struct vertex
{
  instruction instruction;
  uint64_t address;
  struct vertex *next, *target;
  paths arrivals;
  bool is_done;
} vertex;

typedef struct walk
{
  graph *graph;
  ZydisDecoder decoder;
  unsigned blocks, forks, depth;
} walk;

/* One call's instructions.  */
typedef struct function
{
  VEC (vertex *) vertices, postorder;
  paths returns;
} function;

/* The control flow graph.  */

static ZydisInstructionCategory
category (const vertex *at)
{
  return at->instruction.decoded.meta.category;
}

/* Where a jump or call goes: to a constant, or through a slot that the loader
   has filled.  Zero if that is not known.  */
static uint64_t
destination (const walk *w, const vertex *at)
{
  const struct davit_libm *libm = &w->graph->libm;
  const ZydisDecodedOperand *operand = at->instruction.operands;
  ZyanU64 address;
  if (ZYAN_FAILED (ZydisCalcAbsoluteAddress (&at->instruction.decoded, operand,
                                             at->address, &address)))
    return 0;
  if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
    return address;
  return davit_segment_holds (libm->data, address, sizeof (uintptr_t))
             ? *(const uintptr_t *)(libm->base + address)
                   - (uintptr_t)libm->base
             : 0;
}

/* The instruction at ADDRESS, with all that follow it; or null.  */
static vertex *
discover (walk *w, function *f, uint64_t address)
{
  const struct davit_libm *libm = &w->graph->libm;
  VEC_FOR_EACH (known, f->vertices)
    if ((*known)->address == address)
      return *known;
  vertex *at = ARENA_NEW (w->graph->arena, vertex);
  instruction *it = &at->instruction;
  if (!address || !davit_segment_holds (libm->code, address, 1)
      || f->vertices.count == MAX_INSTRUCTIONS
      || ZYAN_FAILED (
          ZydisDecoderDecodeFull (&w->decoder, libm->base + address,
                                  libm->code.start + libm->code.size - address,
                                  &it->decoded, it->operands)))
    return NULL;
  at->address = address;
  it->next = address + it->decoded.length;
  VEC_PUSH (w->graph->arena, f->vertices, at);

  bool goes_on = category (at) != ZYDIS_CATEGORY_RET
                 && category (at) != ZYDIS_CATEGORY_UNCOND_BR;
  if (category (at) == ZYDIS_CATEGORY_COND_BR
      || category (at) == ZYDIS_CATEGORY_UNCOND_BR)
    at->target = discover (w, f, destination (w, at));
  if (goes_on)
    at->next = discover (w, f, it->next);
  VEC_PUSH (w->graph->arena, f->postorder, at);
  return at;
}

/* Paths.  */

/* REACH and CONDITION, for every argument.  */
static term *
narrowed (graph *g, term *reach, term *condition)
{
  const place *current = g->place;
  g->place = NULL;
  reach = term_binary (g, IR_AND, reach, condition);
  g->place = current;
  return reach;
}

static void
lose (graph *g, term *reach)
{
  const place *current = g->place;
  g->place = NULL;
  g->is_lost = term_binary (g, IR_OR, g->is_lost, reach);
  g->place = current;
}

static unsigned
count_samples (graph *g, term *reach)
{
  if (term_is (reach, false))
    return 0;
  const uint64_t *passes = term_column (g, reach),
                 *is_lost = term_column (g, g->is_lost);
  unsigned count = 0;
  for (unsigned i = 0; i < SAMPLES; i++)
    count += passes[i] && !is_lost[i];
  return count;
}

/* A block that comes after BEFORE.  The last number serves all that are over
   the limit, which only makes them look related.  */
static const place *
new_block (walk *w, const place *before, term *reach)
{
  place *block = ARENA_NEW (w->graph->arena, place);
  unsigned number = w->blocks < MAX_BLOCKS - 1 ? w->blocks++ : w->blocks;
  *block = (place){ .history = before->history,
                    .reach = reach,
                    .samples = count_samples (w->graph, reach) };
  block->blocks.words[number / 64] = UINT64_C (1) << number % 64;
  block->history.words[number / 64] |= block->blocks.words[number / 64];
  return block;
}

static void
arrive (walk *w, path *p, vertex *at)
{
  if (at && !at->is_done)
    VEC_PUSH (w->graph->arena, at->arrivals, p);
  else
    lose (w->graph, p->place->reach);
}

/* The part of P for which CONDITION holds.  */
static path *
take_turn (walk *w, const path *p, term *condition)
{
  arena *memory = w->graph->arena;
  path *part = ARENA_NEW (memory, path);
  turn *taken = ARENA_NEW (memory, turn);
  *taken = (turn){ p->is_whole ? p->turn : NULL, w->forks, condition,
                   p->place->reach };
  *part = (path){ p->machine,
                  new_block (w, p->place,
                             narrowed (w->graph, p->place->reach, condition)),
                  taken, true };
  return part;
}

static void
branch (walk *w, path *p, const vertex *at)
{
  graph *g = w->graph;
  term *jumps = tested_condition (&p->machine, &at->instruction);
  if (!jumps || at->instruction.decoded.opcode >= 0xe0)
    {
      lose (g, p->place->reach);
      return;
    }
  term *conditions[2] = { term_not (g, jumps), jumps }, *reaches[2];
  vertex *ends[2] = { at->next, at->target };
  bool is_common[2];
  for (unsigned i = 0; i < 2; i++)
    {
      reaches[i] = narrowed (g, p->place->reach, conditions[i]);
      is_common[i] = count_samples (g, reaches[i]) >= g->least_samples;
    }
  w->forks++;
  for (unsigned i = 0; i < 2; i++)
    if (is_common[i])
      arrive (w, is_common[!i] ? take_turn (w, p, conditions[i]) : p, ends[i]);
    else
      lose (g, reaches[i]);
}

/* Joins.  */

static bool
are_siblings (const path *one, const path *other)
{
  return one->is_whole && other->is_whole && one->turn && other->turn
         && one->turn->fork == other->turn->fork;
}

/* Siblings are told apart by their own branch, which is cheaper than by all
   that led to it, and leaves their arms nested.  */
static void
join_two (walk *w, path *p, const path *other)
{
  graph *g = w->graph;
  bool is_rejoined = are_siblings (p, other);
  const place *either = place_union (g, p->place, other->place);
  g->place = p->place = new_block (
      w, either, is_rejoined ? p->turn->reach_before : either->reach);
  machine_merge (&p->machine,
                 is_rejoined ? other->turn->condition : other->place->reach,
                 &other->machine);
  p->turn = is_rejoined ? p->turn->before : p->turn;
  p->is_whole = is_rejoined;
}

/* How much it pays to join two paths before others.  */
static unsigned
affinity (const path *one, const path *other)
{
  if (are_siblings (one, other))
    return UINT32_MAX;
  unsigned shared = 0;
  for (unsigned i = 0; i < MAX_BLOCKS / 64; i++)
    shared += (unsigned)__builtin_popcountll (
        one->place->history.words[i] & other->place->history.words[i]);
  return shared;
}

/* Null if there are none.  */
static path *
join (walk *w, paths all)
{
  while (all.count > 1)
    {
      unsigned first = 0, second = 1;
      for (unsigned i = 0; i < all.count; i++)
        for (unsigned j = i + 1; j < all.count; j++)
          if (affinity (all.items[i], all.items[j])
              > affinity (all.items[first], all.items[second]))
            first = i, second = j;
      join_two (w, all.items[first], all.items[second]);
      all.items[second] = all.items[--all.count];
    }
  return all.count ? all.items[0] : NULL;
}

/* Functions.  */

static path *run_function (walk *, path *, uint64_t entry);

static void
run_instruction (walk *w, function *f, path *p, vertex *at)
{
  machine *m = &p->machine;
  w->graph->place = p->place;
  switch (category (at))
    {
    case ZYDIS_CATEGORY_COND_BR:
      branch (w, p, at);
      break;
    case ZYDIS_CATEGORY_UNCOND_BR:
      arrive (w, p, at->target);
      break;
    case ZYDIS_CATEGORY_RET:
      machine_pop (m);
      VEC_PUSH (w->graph->arena, f->returns, p);
      break;
    case ZYDIS_CATEGORY_CALL:
      if (w->depth == MAX_CALL_DEPTH || !machine_push (m, &(contents){ 0 }))
        arrive (w, p, NULL);
      else if ((p = run_function (w, p, destination (w, at))))
        arrive (w, p, at->next);
      break;
    default:
      arrive (w, p,
              execute_sse (m, &at->instruction)
                      || execute_integer (m, &at->instruction)
                  ? at->next
                  : NULL);
    }
}

/* Returns what is left of P after the function at ENTRY, or null.  */
static path *
run_function (walk *w, path *p, uint64_t entry)
{
  function f = { 0 };
  arrive (w, p, discover (w, &f, entry));
  w->depth++;
  for (unsigned i = f.postorder.count; i-- > 0;)
    {
      vertex *at = f.postorder.items[i];
      at->is_done = true;
      if ((p = join (w, at->arrivals)))
        run_instruction (w, &f, p, at);
    }
  w->depth--;
  return join (w, f.returns);
}

bool
follow_paths (graph *g, uint64_t entry, ir_type type, unsigned count)
{
  walk w = { .graph = g };
  ZydisDecoderInit (&w.decoder, ZYDIS_MACHINE_MODE_LONG_64,
                    ZYDIS_STACK_WIDTH_64);
  g->is_lost = term_constant (g, IR_BOOL, false);
  path *p = ARENA_NEW (g->arena, path);
  p->place = new_block (&w, &(place){ 0 }, term_constant (g, IR_BOOL, true));
  machine_start (&p->machine, g, type, count);
  if (!(p = run_function (&w, p, entry)))
    return false;
  g->place = p->place;
  g->result = get_element (g, &p->machine.xmm[0], type, 0);
  return g->result;
}
