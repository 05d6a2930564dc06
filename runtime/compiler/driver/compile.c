/* From a region's IR to a shared object.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "driver/compile.h"

#include "codegen/cpu/cpu.h"
#include "codegen/ptx/ptx.h"
#include "driver/sketch.h"
#include "map/cpu/pipeline.h"
#include "map/gpu/offload.h"
#include "pass/accounts.h"
#include "pass/passes.h"

static const struct
{
  const char *name;
  void (*run) (jit_job *);
} passes[] = {
#define JIT_PASS(name, function) { name, function },
#include "driver/passes.def"
#undef JIT_PASS
};

/* The one place that asks which device a job is for.  */
const loop_pipeline *
jit_pipeline (const jit_job *job)
{
  return job->signature.flags & DAVIT_SIGNATURE_GPU ? &gpu_pipeline
                                                    : &cpu_pipeline;
}

void
jit_map_region (jit_job *job)
{
  accounts_open (job);
  jit_pipeline (job)->map_region (job);
}

const char *
jit_compile (jit_job *job)
{
  jit_dump (job, "reading");
  for (size_t i = 0; i < sizeof passes / sizeof *passes; i++)
    {
      passes[i].run (job);
      jit_dump (job, passes[i].name);
      if (!jit_verify (job, passes[i].name))
        return job->flaw;
      if (job->outcome.declined)
        return NULL;
      if (job->dump && passes[i].run == jit_clean_up)
        fprintf (job->dump, "\n;; schedule\n%s", sketch_schedule (job->fn));
    }
  const char *error = cpu_emit (job);
  jit_dump_title (job, "libgccjit");
  return error;
}
