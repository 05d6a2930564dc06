/* From a region's IR to a shared object.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "jit/compile.h"

#include <time.h>

#include "ir/text.h"
#include "ir/verify.h"
#include "jit/cpu/cpu.h"
#include "jit/passes.h"
#include "jit/sketch.h"

static const struct
{
  const char *name;
  void (*run) (jit_job *);
} passes[] = {
#define JIT_PASS(name, function) { name, function },
#include "jit/passes.def"
#undef JIT_PASS
};

static void
dump_title (const jit_job *job, const char *title)
{
  if (job->dump)
    fprintf (job->dump, "\n;; after %s, at %ld ms\n", title,
             (long)(clock () / (CLOCKS_PER_SEC / 1000)));
}

void
jit_dump (const jit_job *job, const char *title)
{
  dump_title (job, title);
  if (job->dump)
    {
      ir_print (job->dump, job->fn, NULL);
      fflush (job->dump);
    }
}

const char *
jit_compile (jit_job *job)
{
  jit_dump (job, "reading");
  for (size_t i = 0; i < sizeof passes / sizeof *passes; i++)
    {
      passes[i].run (job);
      jit_dump (job, passes[i].name);
      const char *flaw = ir_verify (job->fn);
      if (flaw)
        return arena_printf (job->fn->arena, "after %s: %s", passes[i].name,
                             flaw);
      if (job->outcome.declined)
        return NULL;
      if (job->dump && passes[i].run == jit_clean_up)
        fprintf (job->dump, "\n;; schedule\n%s", sketch_schedule (job->fn));
    }
  const char *error = cpu_emit (job);
  dump_title (job, "libgccjit");
  return error;
}
