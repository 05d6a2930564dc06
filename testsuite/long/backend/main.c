/* backend-cases LEVEL FIRST LAST [STEP]: checks those cases on that CPU level,
   and prints each that fails.  With a case's number alone, prints its IR; with
   no arguments, the number of the first random case.
   SPDX-License-Identifier: GPL-3.0-or-later

   Any CPU can run the level "portable".  */

#include <dlfcn.h>
#include <error.h>
#include <stdlib.h>
#include <unistd.h>

#include "abi/cpu.h"
#include "abi/variant.h"
#include "cases.h"
#include "codegen/cpu/cpu.h"
#include "ir/text.h"
#include "ir/verify.h"

enum
{
  BATCH = 24,
  EXIT_CANNOT_RUN = 77
};

typedef struct tester
{
  cpu_target target;
  davit_slot frame[OUTPUT_SLOT + BATCH];
  unsigned char *areas[BATCH];
  expectation expected[BATCH];
  unsigned numbers[BATCH], count;
  unsigned checked, failed;
} tester;

static void
fill_frame (tester *t)
{
  fill_pools (t->frame);
  for (unsigned i = 0; i < BATCH; i++)
    t->frame[OUTPUT_SLOT + i] = (davit_slot)(t->areas[i] = guarded_area ());
}

static void
add_case (tester *t, ir_function *fn, unsigned number)
{
  ir_node *loop = generate_case (fn, number, OUTPUT_SLOT + t->count, false);
  if (!loop)
    return;
  expectation *expected = &t->expected[t->count];
  clear_area (t->areas[t->count], expected);
  if (interpret (loop, t->frame, t->areas[t->count], expected))
    t->numbers[t->count++] = number;
  else
    ir_remove (loop);
}

static void
require (const tester *t, const char *step, const char *cause)
{
  if (cause)
    error (EXIT_FAILURE, 0, "cases %u to %u: %s: %s", t->numbers[0],
           t->numbers[t->count - 1], step, cause);
}

static void
compile_and_run (tester *t, ir_function *fn)
{
  jit_job job
      = { .fn = fn,
          .target = t->target,
          .symbol = "cases",
          .output = arena_printf (fn->arena, "./cases-%d.so", getpid ()) };
  require (t, "generating", ir_verify (fn));
#define CPU_PASS(name, function)                                              \
  function (&job);                                                            \
  require (t, name, ir_verify (fn));
#include "codegen/cpu/passes.def"
  require (t, "emitting", cpu_emit (&job));

  void *library = dlopen (job.output, RTLD_NOW);
  unlink (job.output);
  if (!library)
    error (EXIT_FAILURE, 0, "%s", dlerror ());
  davit_variant_entry *entry
      = (davit_variant_entry *)dlsym (library, job.symbol);
  require (t, "running", entry (t->frame, NULL) ? "declined" : NULL);
  dlclose (library);
}

static void
print_case (unsigned number)
{
  arena *memory = arena_new ();
  ir_function *alone = empty_function (memory);
  generate_case (alone, number, OUTPUT_SLOT, false);
  ir_print (stdout, alone, NULL);
  fflush (stdout);
  arena_free (memory);
}

static void
judge (tester *t, unsigned index)
{
  unsigned at = first_difference (t->areas[index], &t->expected[index]);
  t->checked++;
  if (at == AREA_BYTES)
    return;
  t->failed++;
  printf ("; FAIL: case %u on %s: byte %u is %02x, not %02x\n",
          t->numbers[index], t->target.name, at, t->areas[index][at],
          t->expected[index].bytes[at]);
  print_case (t->numbers[index]);
}

int
main (int argc, char **argv)
{
  static tester t;
  if (argc == 1)
    printf ("%u\n", grid_size ());
  if (argc == 2)
    print_case ((unsigned)strtoul (argv[1], NULL, 10));
  if (argc <= 2)
    return EXIT_SUCCESS;
  if (argc < 4 || !cpu_target_find (argv[1], &t.target))
    error (EXIT_FAILURE, 0, "usage: LEVEL FIRST LAST [STEP]");
  if (t.target.isa != CPU_PORTABLE
      && (davit_cpu_find (argv[1]) < 0
          || davit_cpu_level_up_to (davit_cpu_find (argv[1]))
                 != davit_cpu_find (argv[1])))
    error (EXIT_CANNOT_RUN, 0, "this CPU cannot run %s", argv[1]);
  unsigned long number = strtoul (argv[2], NULL, 10);
  unsigned long last = strtoul (argv[3], NULL, 10);
  unsigned long step = argc > 4 ? strtoul (argv[4], NULL, 10) : 1;

  fill_frame (&t);
  while (number <= last)
    {
      arena *memory = arena_new ();
      ir_function *fn = empty_function (memory);
      for (t.count = 0; t.count < BATCH && number <= last;
           number += step ? step : 1)
        add_case (&t, fn, (unsigned)number);
      if (t.count)
        compile_and_run (&t, fn);
      for (unsigned i = 0; i < t.count; i++)
        judge (&t, i);
      arena_free (memory);
    }
  printf ("%u cases checked, %u failed\n", t.checked, t.failed);
  return t.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
