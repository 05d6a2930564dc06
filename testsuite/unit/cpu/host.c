/* Compiled code uses its frame and its host as abi/variant.h says, on every
   level that this CPU has.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <dlfcn.h>
#include <math.h>
#include <string.h>

#include "abi/cpu.h"
#include "abi/variant.h"
#include "codegen/cpu/cpu.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "target/libmvec.h"
#include "unit.h"

enum
{
  COUNT = 64
};

static cpu_target target;
static float data[COUNT];
static unsigned announced[COUNT], shared_runs;

static void
run (struct davit_host *host, davit_task *task, void *context, int64_t chunks)
{
  shared_runs++;
  while (chunks-- > 0)
    task (context, chunks, chunks % host->threads);
}

static int64_t
readable (struct davit_host *host, const void *address, int64_t bytes)
{
  return host && address && bytes == sizeof (int32_t);
}

static void
will_write (struct davit_host *host, void *address, int64_t count,
            int64_t element_bytes, int64_t value_class, const char *name)
{
  UNIT_ASSERT (host && element_bytes == sizeof (float));
  UNIT_ASSERT (value_class == DAVIT_VALUE_FLOAT && strcmp (name, "d") == 0);
  for (float *at = address; count--; at++)
    announced[at - data] += *at == 0;
}

static struct davit_host host = {
  .threads = 2, .run = run, .readable = readable, .will_write = will_write
};

static davit_variant_entry *
compile (const char *body, uint32_t flags)
{
  static unsigned serial;
  arena *memory = arena_new ();
  const char *cause;
  jit_job job
      = { .fn = ir_parse (memory,
                          arena_printf (memory,
                                        "function f {\n%%p = input ptr "
                                        "slot=2\n%s}",
                                        body),
                          &cause),
          .signature.flags = flags,
          .target = target,
          .symbol = "entry",
          .output = arena_printf (memory, "./%u.so", serial++) };
  UNIT_ASSERT_THAT (job.fn, "%s", cause);
#define CPU_PASS(name, function)                                              \
  function (&job);                                                            \
  UNIT_ASSERT_THAT (!ir_verify (job.fn), "%s: %s", name, ir_verify (job.fn));
#include "codegen/cpu/passes.def"
  cause = cpu_emit (&job);
  UNIT_ASSERT_THAT (!cause, "%s", cause);
  void *library = dlopen (job.output, RTLD_NOW);
  UNIT_ASSERT_THAT (library, "%s", dlerror ());
  arena_free (memory);
  memset (data, 0, sizeof data);
  return (davit_variant_entry *)dlsym (library, "entry");
}

static void
check_frame (void)
{
  davit_variant_entry *entry = compile ("%stop = input bool slot=3\n"
                                        "if %stop { decline reason=65 }\n"
                                        "%x = speculative_load i32 %p, false\n"
                                        "%byte = trunc i8 %x\n"
                                        "note reason=66\n"
                                        "output %byte slot=4\n",
                                        0);
  davit_slot frame[5] = { [2] = (davit_slot) & (int32_t){ 0x1fe }, [3] = 1 };
  UNIT_ASSERT (entry (frame, &host) == 65 && frame[4] == 0);
  frame[3] = 0;
  UNIT_ASSERT (entry (frame, &host) == 0 && frame[4] == -2 && host.note == 66);
  frame[2] = 0;
  UNIT_ASSERT (entry (frame, &host) == 0 && frame[4] == 0);
}

static void
check_parallel (void)
{
  davit_variant_entry *entry = compile ("%n = input i64 slot=3\n"
                                        "%v = load f32x16 %p\n"
                                        "%m = flt f32x16 %v, 1.0\n"
                                        "%w = fadd f32x16 %v, 2.0\n"
                                        "parallel %chunk, %worker of %n {\n"
                                        "  %o = mul i64 %chunk, 64\n"
                                        "  %q = ptradd ptr %p, %o\n"
                                        "  store %q, %w, %m\n"
                                        "}\n",
                                        0);
  for (int chunks = 0; chunks <= 4; chunks++)
    {
      memset (data, 0, sizeof data);
      data[3] = 5;
      shared_runs = 0;
      entry ((davit_slot[]){ 0, 0, (davit_slot)data, chunks }, &host);
      UNIT_ASSERT (shared_runs == (chunks > 1));
      for (int i = 4; i < COUNT; i++)
        UNIT_ASSERT (data[i] == (i < 16 * chunks && i % 16 != 3 ? 2 : 0));
    }
}

/* Each element that changes is announced once, before it does.  */
static void
check_verify (void)
{
  memset (announced, 0, sizeof announced);
  compile ("%m = build boolx4 true, false, false, true\n"
           "%at = build i32x4 40, 999999, -999999, 33\n"
           "%q = ptradd ptr %p, 64\n"
           "store %p, f32x8 1.0 name=\"d\"\n"
           "store %q, f32x4 1.0, %m name=\"d\"\n"
           "scatter %p, %at, f32x4 1.0, %m scale=4 name=\"d\"\n",
           DAVIT_SIGNATURE_VERIFY) ((davit_slot[]){ 0, 0, (davit_slot)data },
                                    &host);
  for (int i = 0; i < COUNT; i++)
    UNIT_ASSERT (data[i] == (i < 8 || i == 16 || i == 19 || i == 33 || i == 40)
                 && announced[i] == data[i]);
}

/* The counter would pass the largest integer.  */
static void
check_long_step (void)
{
  davit_slot frame[] = { 0, 0, INT64_MAX - 10, 0 };
  compile (
      "%from = bitcast i64 %p\n"
      "%n = for %i = %from to 0x7fffffffffffffff step 8 with %k = i64 0 {\n"
      "  %next = add i64 %k, 1\n"
      "  yield true, %next\n"
      "}\n"
      "output %n slot=3\n",
      0) (frame, &host);
  UNIT_ASSERT (frame[3] == 2);
}

static void
check_vector_math (void)
{
  UNIT_ASSERT (!cpu_has_vector_math (&target, "tgammaf"));
  if (!cpu_has_vector_math (&target, "powf"))
    {
      printf ("no vector math to test on %s\n", target.name);
      return;
    }
  davit_variant_entry *entry
      = compile ("%x = load f32x64 %p\n"
                 "%y = call libm f32x64 ptr 0, %x, f32x64 2.5 name=\"powf\"\n"
                 "store %p, %y\n",
                 0);
  for (int i = 0; i < COUNT; i++)
    data[i] = (float)i;
  entry ((davit_slot[]){ 0, 0, (davit_slot)data }, &host);
  for (int i = 0; i < COUNT; i++)
    UNIT_ASSERT (fabs (data[i] - pow (i, 2.5)) <= 0x1p-21 * data[i]);
}

int
main (void)
{
  for (int level = 0; davit_cpu_name (level); level++)
    if (davit_cpu_level_up_to (level) == level)
      {
        UNIT_ASSERT (cpu_target_find (davit_cpu_name (level), &target));
        check_frame ();
        check_parallel ();
        check_verify ();
        check_long_step ();
        check_vector_math ();
      }
}
