/* ptx-cases FIRST LAST [STEP]: runs those generated cases on the first CUDA
   device, and prints each that does not write what the interpreter does.
   ptx-cases FILE...: does so for programs that are written out.
   SPDX-License-Identifier: GPL-3.0-or-later

   Such a program has a `for', which is interpreted, and a `launch' that must
   write the same.  With no launch, one thread runs the loop.  Slot 0 of its
   frame holds zero.  A comment "; EACH $X: a b" runs the text that follows
   with each of those words in place of $X; "$X,$Y: a,b c,d" takes pairs.  */

#include <ctype.h>
#include <errno.h>
#include <error.h>
#include <string.h>

#include "../../lib/cuda-api.h"
#include "abi/cpu.h"
#include "cases.h"
#include "codegen/ptx/launch.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "math/math.h"

enum
{
  /* More only repeat the same code.  */
  MAX_GPU_LANES = 32
};

typedef struct tester
{
  davit_slot frame[OUTPUT_SLOT + 1], device_frame[OUTPUT_SLOT + 1];
  unsigned char *area;
  void *device_area;
  expectation expected;
  unsigned checked, failed;
} tester;

static void
start (tester *t)
{
  cuda_start (0);
  fill_pools (t->frame);
  for (ir_type type = IR_I8; type < IR_SCALAR_COUNT; type++)
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    t->device_frame[type]
        = (davit_slot)cuda_array ((void *)t->frame[type], AREA_BYTES);
  t->frame[OUTPUT_SLOT] = (davit_slot)(t->area = guarded_area ());
  t->device_area = cuda_array (NULL, AREA_BYTES);
  t->device_frame[OUTPUT_SLOT] = (davit_slot)t->device_area;
}

static ir_node *
find_in_body (const ir_function *fn, ir_op op)
{
  IR_FOR_EACH_NODE (node, fn->body)
    if (node->op == op)
      return node;
  return NULL;
}

/* Adds a launch in which one thread runs a copy of LOOP.  */
static void
add_launch (ir_function *fn, const ir_node *loop)
{
  ir_builder b = ir_at_end (fn, fn->body);
  ir_node *launch = IR_EMIT (&b, IR_LAUNCH, IR_VOID, ir_i64 (&b, 1));
  launch->imm = 32;
  ir_add_arg (fn, ir_body (launch), IR_I32);
  ir_node *thread = ir_add_arg (fn, ir_body (launch), IR_I32);
  b = ir_at_end (fn, ir_body (launch));
  ir_node *branch = ir_if (&b, ir_binary_imm (&b, IR_EQ, thread, 5));
  ir_emit (&b, IR_YIELD, IR_VOID, 0, NULL);
  b = in_arm (&b, branch, 0);
  ir_clone (&b, loop, &(ir_map){ .arena = fn->arena });
}

/* The interpreter has no libm, so it gets the code that the GPU does.  */
static void
expand_calls (ir_function *fn, ir_node *loop)
{
  IR_FOR_EACH_NODE_SAFE (node, ir_body (loop))
    if (node->op == IR_CALL)
      {
        ir_builder b = ir_before (fn, node);
        ir_replace (node, math_expand (&b, node));
        ir_remove (node);
      }
}

static void
require (const char *title, const char *step, const char *cause)
{
  if (cause)
    error (EXIT_FAILURE, 0, "%s: %s: %s", title, step, cause);
}

/* Does what the host half of FN would.  */
static void
launch (tester *t, const ir_function *fn)
{
  unsigned char values[GPU_PARAMETER_BYTES] = { 0 };
  IR_FOR_EACH_NODE (node, fn->body)
    if (node->op == IR_STORE)
      {
        const ir_node *at = ir_operand (node, 0),
                      *value = ir_operand (node, 1);
        memcpy (values + (at->op == IR_PTRADD ? ir_operand (at, 1)->imm : 0),
                &(ir_int){ interpret_value (value, t->device_frame) },
                ir_bytes (value->type));
      }
  const ir_node *service = find_in_body (fn, IR_SERVICE);
  void *module, *kernel;
  CUDA (cuMemcpyHtoD_v2 (t->device_area, t->area, AREA_BYTES));
  CUDA (cuModuleLoadData (&module, ir_operand (service, 0)->name));
  CUDA (cuModuleGetFunction (&kernel, module, ir_operand (service, 1)->name));
  CUDA (cuLaunchKernel (kernel, (unsigned)ir_operand (service, 2)->imm, 1, 1,
                        (unsigned)ir_operand (service, 3)->imm, 1, 1, 0, NULL,
                        (void *[]){ values }, NULL));
  CUDA (cuMemcpyDtoH_v2 (t->area, t->device_area, AREA_BYTES));
  CUDA (cuModuleUnload (module));
}

static void
compile (const char *title, ir_function *fn)
{
  jit_job job = { .fn = fn };
  cpu_target_find (davit_cpu_name (davit_cpu_level ()), &job.target);
  require (title, "generating", ir_verify (fn));
#define PTX_PASS(name, function)                                              \
  function (&job);                                                            \
  require (title, name, job.outcome.declined ? "declined" : ir_verify (fn));
#include "codegen/ptx/passes.def"
}

/* Returns false if the interpreter cannot tell what FN should write.  */
static bool
check (tester *t, const char *title, ir_function *fn)
{
  ir_node *loop = find_in_body (fn, IR_FOR);
  if (!find_in_body (fn, IR_LAUNCH))
    add_launch (fn, loop);
  expand_calls (fn, loop);
  clear_area (t->area, &t->expected);
  if (!interpret (loop, t->frame, t->area, &t->expected))
    return false;
  ir_remove (loop);
  ir_function *original
      = ir_clone_function (fn, &(ir_map){ .arena = fn->arena });
  compile (title, fn);
  launch (t, fn);

  unsigned at = first_difference (t->area, &t->expected);
  t->checked++;
  if (at < AREA_BYTES)
    {
      t->failed++;
      printf ("; FAIL: %s: byte %u is %02x, not %02x\n", title, at,
              t->area[at], t->expected.bytes[at]);
      ir_print (stdout, original, NULL);
    }
  return true;
}

/* Generated cases.  */

/* Gives the accesses of LOOP their flags.  Fails if it is not for a GPU.  */
static bool
adapt (ir_node *loop, bool aligned)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      /* Only tiles have dots.  */
      if (gpu_obstacle (node) || ir_is_dot (node->op)
          || ir_lanes (node->type) > MAX_GPU_LANES
          || (!aligned && (node->op == IR_GATHER || node->op == IR_SCATTER)))
        return false;
      if (node->op == IR_LOAD && node->id % 2)
        node->flags |= IR_READONLY;
      if (!aligned && (node->op == IR_LOAD || node->op == IR_STORE))
        node->flags |= IR_UNALIGNED;
    }
  return true;
}

static void
check_generated (tester *t, unsigned number)
{
  arena *memory = arena_new ();
  ir_function *fn = empty_function (memory);
  bool aligned = number % 5;
  ir_node *loop = generate_case (fn, number, OUTPUT_SLOT, aligned);
  if (loop && adapt (loop, aligned))
    check (t, arena_printf (memory, "case %u", number), fn);
  arena_free (memory);
}

/* Written programs.  */

static const char *
substituted (arena *memory, const char *text, const char *name,
             const char *word)
{
  const char *at = strstr (text, name);
  return at ? arena_printf (
             memory, "%.*s%s%s", (int)(at - text), text, word,
             substituted (memory, at + strlen (name), name, word))
            : text;
}

/* NAMES and WORDS each have commas between them.  */
static const char *
instance (arena *memory, const char *text, const char *names,
          const char *words)
{
  char *name = arena_strdup (memory, names),
       *word = arena_strdup (memory, words);
  while (name && word)
    text
        = substituted (memory, text, strsep (&name, ","), strsep (&word, ","));
  return text;
}

static void
check_text (tester *t, const char *title, const char *text)
{
  static const char each[] = "; EACH ";
  arena *memory = arena_new ();
  char *rest = strstr (arena_strdup (memory, text), each);
  if (rest)
    {
      char *words = strsep (&rest, "\n") + strlen (each);
      const char *name = strsep (&words, ":");
      for (const char *word; (word = strsep (&words, " "));)
        if (*word)
          check_text (t, arena_printf (memory, "%s %s", title, word),
                      instance (memory, rest, name, word));
    }
  else
    {
      const char *cause;
      ir_function *fn = ir_parse (memory, text, &cause);
      require (title, "reading", fn ? ir_verify (fn) : cause);
      require (title, "interpreting", check (t, title, fn) ? NULL : "stuck");
    }
  arena_free (memory);
}

static void
check_file (tester *t, const char *path)
{
  char *text = NULL;
  FILE *file = fopen (path, "r");
  if (!file || getdelim (&text, &(size_t){ 0 }, '\0', file) < 0)
    error (EXIT_FAILURE, errno, "%s", path);
  fclose (file);
  check_text (t, path, text);
  free (text);
}

int
main (int argc, char **argv)
{
  static tester t;
  bool has_numbers = argc > 1 && isdigit (*argv[1]);
  if (argc < 2 + has_numbers)
    error (EXIT_FAILURE, 0, "usage: FIRST LAST [STEP], or FILE...");
  start (&t);
  if (has_numbers)
    {
      unsigned long last = strtoul (argv[2], NULL, 10);
      unsigned long step = argc > 3 ? strtoul (argv[3], NULL, 10) : 1;
      for (unsigned long number = strtoul (argv[1], NULL, 10); number <= last;
           number += step ? step : 1)
        check_generated (&t, (unsigned)number);
    }
  for (int i = 1; i < argc && !has_numbers; i++)
    check_file (&t, argv[i]);
  printf ("%u cases checked, %u failed\n", t.checked, t.failed);
  return t.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
