/* Lifting a function of libm, and comparing the routine with it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "math/lift/routine.h"

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#include "math/lift/meld.h"
#include "math/lift/paths.h"
#include "math/lift/rows.h"

enum
{
  /* After the batch that chose the paths, others take turns with batches of
     any bits.  */
  BATCHES = 4,
  SMALLEST_EXPONENT = -64,
  DEAR_TESTS = 48, /* Fewer instructions are not worth a shortcut.  */
  /* A shortcut must save this many instructions, and one more for every so
     many samples that it loses.  */
  LEAST_SAVING = 4,
  SAMPLES_PER_INSTRUCTION = 6
};

/* In samples: the fewest on an edge that is followed; the most that are lost.
 */
typedef struct coverage
{
  unsigned least_on_edge;
  int most_lost;
} coverage;

static const coverage full = { 2, SAMPLES / 64 },
                      partial = { SAMPLES / 12, SAMPLES / 6 };

static const struct function
{
  const char *name;
  unsigned count;
  double usual, far;
} functions[] = {
#define LIFTED(name, count, usual, far) { #name, count, usual, far },
#include "math/lift/functions.def"
#undef LIFTED
};

/* A function in one of its types.  */
typedef struct subject
{
  const struct function *function;
  ir_type type;
  void *address;
  uint64_t seed;
} subject;

typedef union number
{
  uint64_t bits;
  double as_double;
  float as_float;
} number;

/* Samples.  */

/* SplitMix64.  A fixed seed makes a compile repeatable.  */
static uint64_t
random_bits (subject *s)
{
  uint64_t bits = s->seed += UINT64_C (0x9e3779b97f4a7c15);
  bits = (bits ^ bits >> 30) * UINT64_C (0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C (0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

static double
uniform (subject *s, double low, double high)
{
  return low + (high - low) * ldexp ((double)(random_bits (s) >> 11), -53);
}

/* Programs have many small arguments, some whole ones, and zeros.  */
static double
typical_magnitude (subject *s)
{
  double usual = s->function->usual;
  unsigned kind = random_bits (s) % 128;
  if (kind < 2)
    return kind;
  if (kind < 3)
    return exp2 (uniform (s, log2 (usual), log2 (s->function->far)));
  if (kind < 7)
    return exp2 (uniform (s, SMALLEST_EXPONENT, 0));
  if (kind < 11)
    return ceil (uniform (s, 0, usual));
  return uniform (s, 0, kind < 50 ? 1 : kind < 90 ? sqrt (usual) : usual);
}

static uint64_t
bits_of (ir_type type, double value)
{
  return type == IR_F32 ? (uint32_t)(number){ .as_float = (float)value }.bits
                        : (number){ .as_double = value }.bits;
}

static uint64_t
typical_argument (subject *s)
{
  /* A masked softmax has these.  */
  if (random_bits (s) % 256 == 0 && !strncmp (s->function->name, "exp", 3))
    return bits_of (s->type, -INFINITY);
  double magnitude = typical_magnitude (s);
  return bits_of (s->type, random_bits (s) % 2 ? magnitude : -magnitude);
}

static void
next_batch (graph *g, subject *s, bool is_typical)
{
  g->batch++;
  for (unsigned i = 0; i < s->function->count; i++)
    for (unsigned at = 0; at < SAMPLES; at++)
      g->arguments[i][at] = is_typical ? typical_argument (s)
                                       : random_bits (s) & all_ones (s->type);
}

/* Comparing.  */

static uint64_t
call_function (const subject *s, number x, number y)
{
  typedef float of_floats (float, float);
  typedef double of_doubles (double, double);
  /* A function of one argument does not look at the second register.  */
  if (s->type == IR_F32)
    return bits_of (IR_F32,
                    ((of_floats *)s->address) (x.as_float, y.as_float));
  return bits_of (IR_F64,
                  ((of_doubles *)s->address) (x.as_double, y.as_double));
}

static bool
is_nan (ir_type type, uint64_t bits)
{
  return type == IR_F32 ? isnan ((number){ bits }.as_float)
                        : isnan ((number){ bits }.as_double);
}

/* How many samples the routine gives the result for; -1 if one is wrong.  */
static int
compare_batch (graph *g, const subject *s)
{
  const uint64_t *results = term_column (g, g->result),
                 *is_lost = term_column (g, g->is_lost);
  int count = 0;
  for (unsigned at = 0; at < SAMPLES; at++)
    if (!is_lost[at])
      {
        errno = 0;
        uint64_t expected = call_function (s, (number){ g->arguments[0][at] },
                                           (number){ g->arguments[1][at] });
        if (errno
            || (expected != results[at]
                && !(is_nan (s->type, expected)
                     && is_nan (s->type, results[at]))))
          return -1;
        count++;
      }
  return count;
}

/* The first batch passes along every path, since it chose them.  */
static bool
agrees (graph *g, subject *s, coverage wanted)
{
  if (compare_batch (g, s) < SAMPLES - wanted.most_lost)
    return false;
  for (unsigned batch = 1; batch < BATCHES; batch++)
    {
      next_batch (g, s, batch % 2);
      if (compare_batch (g, s) < 0)
        return false;
    }
  return true;
}

/* Lifting.  */

static int
describe (struct dl_phdr_info *object, size_t size, void *libm)
{
  (void)size;
  return davit_libm_describe (object, libm);
}

uint64_t
routine_libm_identity (void)
{
  struct davit_libm libm;
  return dl_iterate_phdr (describe, &libm) ? libm.identity : 0;
}

uint64_t
libm_offset_of (const char *name)
{
  struct davit_libm libm = { 0 };
  dl_iterate_phdr (describe, &libm);
  return (uintptr_t)dlsym (RTLD_DEFAULT, name) - (uintptr_t)libm.base;
}

static bool
find_subject (const char *name, subject *s)
{
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    {
      size_t length = strlen (functions[i].name);
      if (strncmp (name, functions[i].name, length) == 0
          && (!name[length] || strcmp (name + length, "f") == 0))
        {
          *s = (subject){ &functions[i], name[length] ? IR_F32 : IR_F64,
                          .address = dlsym (RTLD_DEFAULT, name) };
          return true;
        }
    }
  return false;
}

/* Puts others in the place of the samples that are lost.  Returns whether any
   were.  */
static bool
drop_lost_samples (graph *g)
{
  const uint64_t *is_lost = term_column (g, g->is_lost);
  unsigned kept = 0;
  for (unsigned at = 0; at < SAMPLES; at++)
    if (!is_lost[at])
      {
        for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
          g->arguments[i][kept] = g->arguments[i][at];
        kept++;
      }
  for (unsigned at = kept; at < SAMPLES; at++)
    for (unsigned i = 0; i < MAX_ARGUMENTS; i++)
      g->arguments[i][at] = g->arguments[i][at - kept];
  g->batch++;
  return kept < SAMPLES - SAMPLES / 128;
}

/* The second time, no path is followed that only leads to an error.  */
static bool
follow_fruitful_paths (graph *g, const subject *s, uint64_t entry,
                       coverage wanted)
{
  g->least_samples = full.least_on_edge;
  if (!follow_paths (g, entry, s->type, s->function->count))
    return false;
  g->least_samples = wanted.least_on_edge;
  return (!drop_lost_samples (g) && g->least_samples == full.least_on_edge)
         || follow_paths (g, entry, s->type, s->function->count);
}

static bool
is_rare (graph *g, term *condition)
{
  const uint64_t *holds = term_column (g, condition),
                 *is_lost = term_column (g, g->is_lost);
  for (unsigned at = 0; at < SAMPLES; at++)
    if (holds[at] && !is_lost[at])
      return false;
  return true;
}

static bool
is_wide_test (const term *test)
{
  return test->type == IR_BOOL
             ? test->count && is_wide_test (test->operands[0])
             : ir_bits (test->type) == 64;
}

/* Adds the tests of IS_LOST to those of their width in TESTS.  It does no harm
   to lose more arguments.  So a test that no sample fails on any path need not
   ask which path an argument is on.  */
static void
add_loosened (graph *g, term *is_lost, term *tests[2])
{
  term *const *parts = is_lost->operands;
  if (is_lost->op == IR_OR)
    {
      add_loosened (g, parts[0], tests);
      add_loosened (g, parts[1], tests);
    }
  else if (is_lost->op == IR_AND && is_rare (g, parts[1]))
    add_loosened (g, parts[1], tests);
  else if (is_lost->op == IR_AND && is_rare (g, parts[0]))
    add_loosened (g, parts[0], tests);
  else
    {
      term **all = &tests[is_wide_test (is_lost)];
      *all = term_binary (g, IR_OR, *all, is_lost);
    }
}

/* Masks of two widths then meet only once.  */
static term *
loosen (graph *g, term *is_lost)
{
  term *never = term_constant (g, IR_BOOL, 0), *tests[2] = { never, never };
  add_loosened (g, is_lost, tests);
  return term_binary (g, IR_OR, tests[0], tests[1]);
}

static void
add_costs (routine *it)
{
  terms live = live_terms (it->graph);
  VEC_FOR_EACH (each, live)
    {
      const term *value = *each;
      bool is_wide
          = ir_bits (value->type) == 64
            || (value->count && ir_bits (value->operands[0]->type) == 64);
      *(is_wide ? &it->wide_cost : &it->narrow_cost) += term_cost (value);
    }
}

static routine
lift (arena *memory, const char *name, coverage wanted)
{
  routine it = { .name = name };
  subject s;
  if (!find_subject (name, &s))
    return it;
  graph *g = ARENA_NEW (memory, graph);
  g->arena = memory;
  if (!dl_iterate_phdr (describe, &g->libm))
    return it;
  it.offset = libm_offset_of (name);
  next_batch (g, &s, true);
  if (!follow_fruitful_paths (g, &s, it.offset, wanted))
    return it;
  pair_fields (g);
  meld_paths (g);
  g->batch++;
  g->is_lost = loosen (g, g->is_lost);
  if (!agrees (g, &s, wanted))
    return it;
  next_batch (g, &s, true);
  const uint64_t *is_lost = term_column (g, g->is_lost);
  for (unsigned at = 0; at < SAMPLES; at++)
    it.lost_samples += is_lost[at] != 0;
  it.graph = g;
  it.constants = g->libm.constants;
  it.type = s.type;
  add_costs (&it);
  return it;
}

/* That of finding the lost lanes.  Unlike a path, it is never skipped.  */
static int
cost_of_tests (const routine *it)
{
  graph tests = *it->graph;
  tests.result = tests.is_lost;
  routine part = { .graph = &tests };
  add_costs (&part);
  return (int)(part.narrow_cost + 2 * part.wide_cost);
}

routine
routine_lift (arena *memory, const char *name)
{
  routine it = lift (memory, name, full);
  if (!it.graph || cost_of_tests (&it) < DEAR_TESTS)
    return it;
  routine *shortcut = ARENA_NEW (memory, routine);
  *shortcut = lift (memory, name, partial);
  if (shortcut->graph
      && cost_of_tests (&it) - cost_of_tests (shortcut)
             >= LEAST_SAVING
                    + (shortcut->lost_samples - it.lost_samples)
                          / SAMPLES_PER_INSTRUCTION)
    it.shortcut = shortcut;
  return it;
}
