/* Loads, stores and atomics, each checked and counted.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ptx/machine.h"

#include <inttypes.h>
#include <stdio.h>

enum
{
  SECTOR_BYTES = 32,
  BANKS = 32
};

/* Where an access lands.  */
struct place
{
  enum space space;
  unsigned char *bytes;
  struct history *history; /* Null if no other thread can reach it.  */
  size_t offset;           /* In that history.  */
  uint64_t address;
};

/* What one warp's access touches, for the counts.  */
struct request
{
  size_t size;
  int global_count, shared_count;
  bool is_local;
  uint64_t sectors[WARP_SIZE], words[WARP_SIZE];
};

static const char *const space_names[]
    = { "global", "shared", "local", "param" };

static inline void
locate_global (const struct step *step, int lane, size_t size,
               struct place *place)
{
  struct block *block = step->warp->block;
  struct allocation *memory = block->recent;
  if (!memory || !allocation_holds (memory, place->address, size))
    {
      memory = block->recent = memory_find (place->address);
      if (!memory || !allocation_holds (memory, place->address, size))
        fault (step, lane, "out of bounds: %zu bytes at %s", size,
               memory_describe (place->address));
      if (memory->kind == MEMORY_DEVICE
          && memory->device != block->launch->device)
        fault (step, lane, "device %d uses memory of device %d",
               block->launch->device, memory->device);
    }
  place->offset = place->address - memory->address;
  place->bytes = memory->bytes + place->offset;
  place->history = &memory->history;
}

static inline void
locate_variable (const struct step *step, int lane, size_t size,
                 struct place *place)
{
  struct block *block = step->warp->block;
  enum space space = place->space;
  size_t number = place->address >> VARIABLE_SHIFT;
  if (number - 1 >= block->module->variable_count[space])
    fault (step, lane, "out of bounds: %#" PRIx64 " in %s memory",
           place->address, space_names[space]);
  const struct variable *variable = block->module->variables[space][number];
  size_t offset
      = place->address - (variable->address & low_bits (SPACE_SHIFT));
  if (offset > variable->size || size > variable->size - offset
      || variable->layout != block->module->layout)
    fault (step, lane, "out of bounds: %zu bytes at offset %zd of %s", size,
           offset, variable->name);

  place->offset = variable->offset + offset;
  place->history = space == SPACE_SHARED ? &block->shared_history : NULL;
  place->bytes = place->offset
                 + (space == SPACE_SHARED ? block->shared
                    : space == SPACE_LOCAL
                        ? step->warp->local + lane * block->layout.local_bytes
                        : (unsigned char *)block->launch->parameters);
}

static inline void
locate (const struct step *step, int lane, enum space space, uint64_t address,
        size_t size, struct place *place)
{
  if (space == SPACE_GENERIC)
    {
      uint64_t tag = address >> SPACE_SHIFT;
      space = tag < SPACE_GENERIC ? tag : SPACE_GLOBAL;
      address -= (uint64_t)space << SPACE_SHIFT;
    }
  place->space = space;
  place->address = address;
  if (space == SPACE_GLOBAL)
    locate_global (step, lane, size, place);
  else
    locate_variable (step, lane, size, place);
}

/* Finds the memory that the instruction's address names for thread LANE.  */
static inline void
locate_operand (const struct step *step, int lane, struct request *request,
                struct place *place)
{
  const struct instruction *in = step->in;
  uint64_t address
      = (step->sources[0][lane] + in->offset) & low_bits (in->sources[0].bits);
  if (address & (request->size - 1))
    fault (step, lane, "misaligned: %zu bytes at %#" PRIx64, request->size,
           address);
  locate (step, lane, in->space, address, request->size, place);
  if (place->space == SPACE_GLOBAL)
    request->sectors[request->global_count++] = address / SECTOR_BYTES;
  else if (place->space == SPACE_SHARED)
    request->words[request->shared_count++] = place->offset / 4;
  else
    request->is_local |= in->space == SPACE_LOCAL;
}

static inline void
check_race (const struct step *step, int lane, const struct place *place,
            size_t size, enum access access)
{
  if (!place->history)
    return;
  bool is_shared = place->space == SPACE_SHARED;
  const char *other = race_check (step->warp, lane, place->history, is_shared,
                                  place->offset, size, access);
  if (other && is_shared)
    fault (step, lane, "race with %s, at offset %zu of shared memory", other,
           place->offset);
  if (other)
    fault (step, lane, "race with %s, at %s", other,
           memory_describe (place->address));
}

/* Counting.  */

static inline void
start_request (struct request *request, const struct instruction *in)
{
  request->size = in->elements * type_bits (in->type) / 8;
  request->global_count = request->shared_count = 0;
  request->is_local = false;
}

/* Drops repeats from the COUNT VALUES, and returns how many are left.  */
static int
keep_distinct (uint64_t *values, int count)
{
  int kept = 0;
  uint64_t highest = 0;
  for (int i = 0; i < count; i++)
    {
      int j = values[i] > highest ? 0 : kept;
      while (j && values[j - 1] != values[i])
        j--;
      if (values[i] > highest)
        highest = values[i];
      if (!j)
        values[kept++] = values[i];
    }
  return kept;
}

/* A wide access is aligned, so its first word stands for the others.  */
static int
shared_passes (struct request *request)
{
  int demand[BANKS] = { 0 }, most = 0;
  for (int i = keep_distinct (request->words, request->shared_count); i--;)
    if (++demand[request->words[i] % BANKS] > most)
      most++;
  return most;
}

static void
count_request (struct request *request, bool is_store)
{
  if (request->global_count)
    {
      ++*(is_store ? &counts.store_requests : &counts.load_requests);
      *(is_store ? &counts.store_bytes : &counts.load_bytes)
          += request->global_count * request->size;
      *(is_store ? &counts.store_sectors : &counts.load_sectors)
          += keep_distinct (request->sectors, request->global_count);
    }
  if (request->shared_count)
    {
      counts.shared_requests++;
      counts.shared_passes += shared_passes (request);
    }
  counts.local_requests += request->is_local;
}

/* Loads and stores.  */

/* As memcpy, but never a call.  */
static inline void
copy_element (void *to, const void *from, size_t size)
{
  if (size == 4)
    memcpy (to, from, 4);
  else if (size == 8)
    memcpy (to, from, 8);
  else if (size == 2)
    memcpy (to, from, 2);
  else
    memcpy (to, from, 1);
}

static inline uint64_t
get_element (const unsigned char *bytes, size_t size)
{
  uint32_t word;
  uint64_t value = 0;
  if (size != sizeof word)
    {
      copy_element (&value, bytes, size);
      return value;
    }
  memcpy (&word, bytes, sizeof word);
  return word;
}

/* After a fence, an atomic may tell a thread that others have finished, or
   have left a lock.  Which ones is not followed.  */
static void
acquire (const struct step *step)
{
  struct block *block = step->warp->block;
  block->launch_has_fenced |= step->in->synchronises;
  if (!block->launch_has_fenced)
    return;
  block->follows_others = true;
  step->warp->last_acquire = clock_tick ();
  step->warp->polls++;
}

static void
run_load (const struct step *step)
{
  const struct instruction *in = step->in;
  size_t size = type_bits (in->type) / 8;
  enum access access = in->modifiers & NONCOHERENT ? ACCESS_READ_ONLY
                       : in->modifiers & ORDERED   ? ACCESS_POLL
                                                   : ACCESS_READ;
  if (access == ACCESS_POLL)
    acquire (step);
  struct request request;
  start_request (&request, in);
  EACH_LANE (lane, step->mask)
    {
      struct place place;
      locate_operand (step, lane, &request, &place);
      check_race (step, lane, &place, request.size, access);
      for (int i = 0; i < in->elements; i++)
        step->results[i][lane]
            = extend (in->type, get_element (place.bytes + i * size, size))
              & low_bits (in->results[i].bits);
    }
  count_request (&request, false);
}

/* Threads may all store one value, as they do to raise a flag.  */
static void
run_store (const struct step *step)
{
  const struct instruction *in = step->in;
  size_t size = type_bits (in->type) / 8;
  struct request request;
  start_request (&request, in);
  EACH_LANE (lane, step->mask)
    {
      struct place place;
      bool changes = false;
      locate_operand (step, lane, &request, &place);
      if (place.space == SPACE_PARAM)
        fault (step, lane, "a store to a kernel's parameter");
      for (int i = 0; i < in->elements; i++)
        {
          uint64_t value = step->sources[1 + i][lane] & low_bits (8 * size);
          changes |= get_element (place.bytes + i * size, size) != value;
          copy_element (place.bytes + i * size, &value, size);
        }
      check_race (step, lane, &place, request.size,
                  in->modifiers & ORDERED ? ACCESS_ATOMIC
                  : changes               ? ACCESS_WRITE
                                          : ACCESS_REWRITE);
    }
  count_request (&request, true);
}

void
run_copy_parameter (const struct step *step)
{
  size_t size = step->in->offset;
  EACH_LANE (lane, step->mask)
    {
      struct place from, to;
      locate (step, lane, SPACE_GENERIC, step->sources[0][lane], size, &from);
      locate (step, lane, SPACE_GENERIC, step->sources[1][lane], size, &to);
      memmove (to.bytes, from.bytes, size);
    }
}

static uint64_t
space_tag (const struct instruction *in)
{
  return in->space == SPACE_GENERIC ? 0 : (uint64_t)in->space << SPACE_SHIFT;
}

static void
run_to_generic (const struct step *step)
{
  EACH_LANE (lane, step->mask)
    step->results[0][lane] = step->sources[0][lane] + space_tag (step->in);
}

static void
run_from_generic (const struct step *step)
{
  EACH_LANE (lane, step->mask)
    step->results[0][lane] = step->sources[0][lane] - space_tag (step->in);
}

static void
run_nothing (const struct step *step)
{
  (void)step;
}

/* Atomics.  */

struct update
{
  enum type type;
  enum space space;
  uint64_t old, operand, replacement;
};

/* A compare-and-swap loop starts with a plain load, so ACCESS varies.  */
static void
run_atomic (const struct step *step, enum access access,
            uint64_t (*combine) (const struct update *))
{
  const struct instruction *in = step->in;
  struct request request;
  start_request (&request, in);
  acquire (step);
  EACH_LANE (lane, step->mask)
    {
      struct place place;
      locate_operand (step, lane, &request, &place);
      if (!place.history)
        fault (step, lane, "an atomic on %s memory", space_names[place.space]);
      check_race (step, lane, &place, request.size, access);
      struct update update
          = { in->type, place.space, get_element (place.bytes, request.size),
              step->sources[1][lane],
              step->sources[2] ? step->sources[2][lane] : 0 };
      uint64_t value = combine (&update);
      copy_element (place.bytes, &value, request.size);
      if (in->result_count)
        step->results[0][lane] = update.old;
      counts.atomics++;
    }
}

/* In global memory, an atomic sum of floats flushes denormals.  */
static uint64_t
atomic_sum (const struct update *u)
{
  if (!type_in (u->type, REALS))
    return u->old + u->operand;
  bool flushes = u->type == TYPE_F32 && u->space == SPACE_GLOBAL;
  uint64_t a = flushes ? flush_single (u->old) : u->old;
  uint64_t b = flushes ? flush_single (u->operand) : u->operand;
  uint64_t sum = real_to_bits (u->type, real_from_bits (u->type, a)
                                            + real_from_bits (u->type, b));
  return flushes ? flush_single (sum) : sum;
}

static bool
operand_is_less (const struct update *u)
{
  return type_in (u->type, SIGNED) ? (int64_t)extend (u->type, u->operand)
                                         < (int64_t)extend (u->type, u->old)
                                   : u->operand < u->old;
}

#define ATOMIC(name, access, result)                                          \
  static uint64_t combine_##name (const struct update *u) { return result; }  \
  static void run_atomic_##name (const struct step *step)                     \
  {                                                                           \
    run_atomic (step, access, combine_##name);                                \
  }

ATOMIC (add, ACCESS_ATOMIC, atomic_sum (u))
ATOMIC (min, ACCESS_ATOMIC, operand_is_less (u) ? u->operand : u->old)
ATOMIC (max, ACCESS_ATOMIC, operand_is_less (u) ? u->old : u->operand)
ATOMIC (and, ACCESS_ATOMIC, (u->old & u->operand))
ATOMIC (or, ACCESS_ATOMIC, u->old | u->operand)
ATOMIC (xor, ACCESS_ATOMIC, u->old ^ u->operand)
ATOMIC (inc, ACCESS_ATOMIC, u->old >= u->operand ? 0 : u->old + 1)
ATOMIC (dec, ACCESS_ATOMIC,
        !u->old || u->old > u->operand ? u->operand : u->old - 1)
ATOMIC (exch, ACCESS_ATOMIC, u->operand)
ATOMIC (cas, ACCESS_POLL, u->old == u->operand ? u->replacement : u->old)

#define ATOM_AND_RED(name, types, run)                                        \
  { "atom." name, types, SPACE | ORDERED, "Tmt", run },                       \
  {                                                                           \
    "red." name, types, SPACE | ORDERED, "mt", run                            \
  }

const struct form access_forms[] = {
  { "ld", STORABLE, SPACE | VECTOR | NONCOHERENT | ORDERED | HINT, "Xm",
    run_load },
  { "st", STORABLE, SPACE | VECTOR | ORDERED | HINT, "mx", run_store },
  { "cvta", U64, SPACE, "Tt", run_to_generic },
  { "cvta.to", U64, SPACE, "Tt", run_from_generic },
  { "prefetch.L1", NO_TYPE, SPACE, "m", run_nothing },
  { "prefetch.L2", NO_TYPE, SPACE, "m", run_nothing },
  ATOM_AND_RED ("add", U32 | S32 | U64 | F32 | F64, run_atomic_add),
  ATOM_AND_RED ("add.noftz", F16, run_atomic_add),
  ATOM_AND_RED ("min", LONG_INTEGERS, run_atomic_min),
  ATOM_AND_RED ("max", LONG_INTEGERS, run_atomic_max),
  ATOM_AND_RED ("and", B32 | B64, run_atomic_and),
  ATOM_AND_RED ("or", B32 | B64, run_atomic_or),
  ATOM_AND_RED ("xor", B32 | B64, run_atomic_xor),
  ATOM_AND_RED ("inc", U32, run_atomic_inc),
  ATOM_AND_RED ("dec", U32, run_atomic_dec),
  { "atom.exch", B32 | B64, SPACE | ORDERED, "Tmt", run_atomic_exch },
  { "atom.cas", BITS, SPACE | ORDERED, "Tmtt", run_atomic_cas },
  { 0 },
};
