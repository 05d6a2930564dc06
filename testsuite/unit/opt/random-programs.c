/* The scalar passes keep what random functions do, as an interpreter tells.
   SPDX-License-Identifier: GPL-3.0-or-later

   Usage: random-programs [FIRST-SEED [COUNT]]  */

/* { dg-additional-sources inputs/interpret.c inputs/programs.c } */

#include <string.h>

#include "inputs/programs.h"
#include "ir/build.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "outline/survey.h"
#include "scalar/narrow.h"
#include "scalar/opt.h"
#include "unit.h"

enum
{
  RUNS = 8,
  FUEL = 20000
};

/* A run of the source that ended well.  */
typedef struct sample
{
  machine before, after;
} sample;

typedef struct trial
{
  unsigned long seed;
  ir_function *fn, *previous;
  sample samples[RUNS];
  unsigned count;
} trial;

static void
narrow (ir_function *fn, ir_block *scope)
{
  opt_narrow (fn, scope, 16);
}

static const struct pass
{
  const char *name;
  void (*run) (ir_function *, ir_block *);
} passes[] = { { "promote", opt_promote_locals },
               { "simplify", opt_simplify },
               { "count", opt_count_loops },
               { "unroll", opt_unroll_small },
               { "hoist", opt_hoist_invariants },
               { "simplify", opt_simplify },
               { "narrow", narrow },
               { "divide", opt_expand_divisions } };

static void
take_samples (trial *self, dice *rng)
{
  for (unsigned i = 0; i < 3 * RUNS && self->count < RUNS; i++)
    {
      sample *it = &self->samples[self->count];
      prepare_machine (self->fn, rng, &it->before);
      it->after = it->before;
      it->after.fuel = FUEL;
      it->after.strict = true;
      it->before.fuel = 8 * FUEL;
      self->count += !interpret (self->fn, &it->after);
    }
}

static void
require (const trial *self, const char *pass, const char *complaint,
         const ir_function *made, const sample *on)
{
  if (!complaint)
    return;
  ir_print (stdout, self->previous, NULL);
  ir_print (stdout, made, NULL);
  for (unsigned slot = 0; on && slot < PROGRAM_SLOTS; slot++)
    printf ("slot %u: %ld, then %ld\n", slot, (long)on->before.slots[slot],
            (long)on->after.slots[slot]);
  UNIT_ASSERT_THAT (false, "seed %lu, after %s: %s", self->seed, pass,
                    complaint);
}

static void
check_results (const trial *self, const char *pass)
{
  require (self, pass, ir_verify (self->fn), self->fn, NULL);
  for (const sample *it = self->samples; it < self->samples + self->count;
       it++)
    {
      machine state = it->before;
      const char *complaint = interpret (self->fn, &state);
      if (!complaint && memcmp (state.memory, it->after.memory, MACHINE_BYTES))
        complaint = "memory differs";
      if (!complaint
          && memcmp (state.slots, it->after.slots, sizeof state.slots))
        complaint = "an output differs";
      require (self, pass, complaint, self->fn, it);
    }
}

/* The probe must not fault, whatever the region would have done.  */
static void
check_probe (const trial *self)
{
  ir_map copies = { .arena = self->fn->arena };
  ir_function *copy = ir_clone_function (self->fn, &copies);
  region_survey survey = opt_survey (copy, PROGRAM_SLOTS, true);
  require (self, "survey", ir_verify (survey.probe), survey.probe, NULL);
  for (const sample *it = self->samples;
       it < self->samples + self->count && survey.slot_limit <= MACHINE_SLOTS;
       it++)
    {
      machine state = it->before;
      const char *complaint = interpret (survey.probe, &state);
      require (self, "survey", complaint, survey.probe, it);
    }
}

static unsigned
count_ops (const ir_function *fn, ir_op op)
{
  unsigned count = 0;
  IR_FOR_EACH_NESTED (node, fn->body)
    count += node->op == op;
  return count;
}

int
main (int argc, char **argv)
{
  static trial self;
  unsigned long first = argc > 1 ? strtoul (argv[1], NULL, 10) : 1;
  unsigned long count = argc > 2 ? strtoul (argv[2], NULL, 10) : 1500;
  unsigned long runs = 0, counted = 0;
  for (self.seed = first; self.seed < first + count; self.seed++)
    {
      arena *memory = arena_new ();
      dice rng = { self.seed };
      self.fn
          = (self.seed % 4 ? scalar_program : vector_program) (memory, &rng);
      self.count = 0;
      take_samples (&self, &rng);
      for (unsigned i = 0; i < sizeof passes / sizeof *passes; i++)
        {
          ir_map copies = { .arena = memory };
          self.previous = ir_clone_function (self.fn, &copies);
          if (passes[i].run == opt_count_loops && self.seed % 4)
            check_probe (&self);
          passes[i].run (self.fn, self.fn->body);
          check_results (&self, passes[i].name);
        }
      runs += self.count;
      counted += self.seed % 4 ? count_ops (self.fn, IR_FOR) : 0;
      arena_free (memory);
    }
  printf ("%lu runs, %lu counted loops\n", runs, counted);
  UNIT_ASSERT (count < 100 || (runs > 2 * count && counted > count / 10));
}
