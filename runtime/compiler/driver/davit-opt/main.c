/* davit-opt: runs passes on the IR's text form, for tests and for study.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <errno.h>
#include <error.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "codegen/cpu/cpu.h"
#include "driver/compile.h"
#include "driver/davit-opt/nest.h"
#include "ir/binary.h"
#include "ir/text.h"
#include "ir/verify.h"

#define SCALAR_PASS(name, function) void function (ir_function *, ir_block *);
#define JIT_PASS(name, function) void function (jit_job *);
#define ANALYSIS(name, function) void function (jit_job *, ir_print_options *);
#include "driver/davit-opt/passes.def"
#undef SCALAR_PASS
#undef JIT_PASS
#undef ANALYSIS

static void through_binary (jit_job *);

/* One of the functions is set.  */
static const struct pass
{
  const char *name;
  void (*scalar) (ir_function *, ir_block *);
  void (*jit) (jit_job *);
  void (*analysis) (jit_job *, ir_print_options *);
} passes[] = {
#define SCALAR_PASS(name, function) { name, .scalar = (function) },
#define JIT_PASS(name, function) { name, .jit = (function) },
#define ANALYSIS(name, function) { name, .analysis = (function) },
#include "driver/davit-opt/passes.def"
  { "binary", .jit = through_binary },
};

static const struct pass *const passes_end
    = passes + sizeof passes / sizeof *passes;

static const char usage[]
    = "Usage: davit-opt [OPTION]... [PASS|STEP]... FILE\n"
      "Runs each PASS or STEP on the IR in FILE (- is the standard input),\n"
      "verifies it after each, and prints it.  FIRST..LAST is a run of "
      "passes.\n"
      "A step works on the first nest.\n\n"
      "  --target=LEVEL     the CPU level (x86-64-v3)\n"
      "  --signature=FACTS  such as s5=s4,s2=16,s3=33..99,s4%16,wide,verify\n"
      "  --checkpoint=N     the continuation that `resume' makes\n"
      "  --disable=NAMES    steps to leave out, as well as $DAVIT_DISABLE\n"
      "  --optional         list the steps that can be left out\n"
      "  --output=FILE      instead of printing, write a shared object or, "
      "for\n"
      "                     a FILE that ends in .s, assembly\n"
      "  --locations        print source locations\n"
      "  --each             print the IR after each pass\n"
      "  --help             print this\n";

typedef struct driver
{
  jit_job job;
  ir_print_options print;
  bool print_each;
} driver;

static void
through_binary (jit_job *job)
{
  const char *cause;
  job->fn = ir_decode (job->fn->arena, ir_encode (job->fn), &cause);
  if (!job->fn)
    error (EXIT_FAILURE, 0, "binary: %s", cause);
}

static _Noreturn void
help (const jit_job *job)
{
  printf ("%s\nPasses:", usage);
  for (const struct pass *pass = passes; pass < passes_end; pass++)
    printf (" %s", pass->name);
  fputs ("\n\nSteps:", stdout);
  for (davit_step step = DAVIT_STEP_NONE + 1; step < DAVIT_STEP_LIMIT; step++)
    if (step_for (job, step))
      printf (" %s", davit_step_name (step));
  putchar ('\n');
  exit (EXIT_SUCCESS);
}

static _Noreturn void
list_optional_steps (void)
{
  for (davit_step step = DAVIT_STEP_NONE + 1; step < DAVIT_STEP_LIMIT; step++)
    if (davit_step_is_optional (step))
      puts (davit_step_name (step));
  exit (EXIT_SUCCESS);
}

static void
disable (jit_job *job, const char *list, const char *source)
{
  if (list && !davit_steps_parse (list, source, &job->disabled))
    exit (EXIT_FAILURE);
}

static void
parse_signature (const char *text, struct davit_signature *signature)
{
  if (!davit_signature_parse (text, IR_MAX_SLOTS, signature))
    error (EXIT_FAILURE, 0, "'%s' is not a signature", text);
}

static void
parse_options (int argc, char **argv, driver *d)
{
  static const struct option options[]
      = { { "target", required_argument, NULL, 't' },
          { "signature", required_argument, NULL, 's' },
          { "checkpoint", required_argument, NULL, 'c' },
          { "disable", required_argument, NULL, 'd' },
          { "optional", no_argument, NULL, 'O' },
          { "output", required_argument, NULL, 'o' },
          { "locations", no_argument, NULL, 'l' },
          { "each", no_argument, NULL, 'e' },
          { "help", no_argument, NULL, 'h' },
          { 0 } };
  const char *target = "x86-64-v3";
  for (int key; (key = getopt_long (argc, argv, "", options, NULL)) != -1;)
    if (key == 't')
      target = optarg;
    else if (key == 'c')
      d->job.checkpoint = (unsigned)strtoul (optarg, NULL, 10);
    else if (key == 's')
      parse_signature (optarg, &d->job.signature);
    else if (key == 'd')
      disable (&d->job, optarg, "davit-opt: --disable");
    else if (key == 'O')
      list_optional_steps ();
    else if (key == 'o')
      d->job.output = optarg;
    else if (key == 'l')
      d->print.locations = true;
    else if (key == 'e')
      d->print_each = true;
    else if (key == 'h')
      help (&d->job);
    else
      exit (EXIT_FAILURE);
  disable (&d->job, getenv ("DAVIT_DISABLE"), "davit-opt: DAVIT_DISABLE");
  if (!cpu_target_find (target, &d->job.target))
    error (EXIT_FAILURE, 0, "there is no CPU level '%s'", target);
  if (optind == argc)
    error (EXIT_FAILURE, 0, "no file given; try --help");

  /* What is printed must not depend on this machine's caches.  */
  d->job.target.level1_bytes = 32 * 1024;
  d->job.target.level2_bytes = 1024 * 1024;
}

static ir_function *
read_function (arena *memory, const char *path)
{
  FILE *in = strcmp (path, "-") == 0 ? stdin : fopen (path, "r");
  char *text = NULL;
  size_t size = 0;
  ssize_t length = in ? getdelim (&text, &size, '\0', in) : -1;
  if (!in || ferror (in))
    error (EXIT_FAILURE, errno, "%s", path);
  fclose (in);

  const char *cause;
  ir_function *fn = ir_parse (memory, length > 0 ? text : "", &cause);
  free (text);
  if (!fn)
    error (EXIT_FAILURE, 0, "%s:%s", path, cause);
  else if ((cause = ir_verify (fn)))
    error (EXIT_FAILURE, 0, "%s: %s", path, cause);
  return fn;
}

/* The first pass from FROM on that is called NAME.  */
static const struct pass *
find_pass (const struct pass *from, const char *name)
{
  while (from < passes_end && strcmp (from->name, name) != 0)
    from++;
  if (from == passes_end && davit_step_find (name))
    error (EXIT_FAILURE, 0,
           "'%s' runs only as part of another step or pass; try --help", name);
  if (from == passes_end)
    error (EXIT_FAILURE, 0, "there is no pass '%s'; try --help", name);
  return from;
}

static void
check_after (driver *d, const char *name)
{
  bool is_valid = jit_verify (&d->job, name);
  if (!is_valid || d->print_each)
    {
      printf ("; After %s:\n", name);
      ir_print (stdout, d->job.fn, &d->print);
    }
  if (!is_valid)
    error (EXIT_FAILURE, 0, "%s", d->job.flaw);
}

static void
run_pass (driver *d, const struct pass *pass)
{
  if (pass->scalar)
    pass->scalar (d->job.fn, d->job.fn->body);
  else if (pass->jit)
    pass->jit (&d->job);
  else
    pass->analysis (&d->job, &d->print);
  check_after (d, pass->name);
}

static void
run_passes (driver *d, char *names)
{
  const loop_step *step = step_for (&d->job, davit_step_find (names));
  if (step)
    {
      if (!d->job.outcome.declined)
        run_step_alone (&d->job, step);
      check_after (d, names);
      return;
    }
  char *dots = strstr (names, "..");
  if (dots)
    *dots = '\0';
  const struct pass *first = find_pass (passes, names);
  const struct pass *last = dots ? find_pass (first, dots + 2) : first;
  for (; first <= last && !d->job.outcome.declined; first++)
    run_pass (d, first);
}

static void
print_outcome (const jit_job *job)
{
  const jit_outcome *outcome = &job->outcome;
  VEC_FOR_EACH (record, outcome->log)
    printf ("; step %s%s%s\n", davit_step_name (record->step),
            record->detail ? ": " : "", record->detail ? record->detail : "");
  const struct davit_reason_text *reason = davit_reason_text (outcome->reason);
  if (reason)
    printf ("; %s: %s\n", outcome->declined ? "declined" : "reason",
            reason->key);
  const char *plan = log_plan (job->fn->arena, &outcome->log, 0);
  if (plan)
    printf ("; plan: %s\n", plan);
  if (outcome->ptx)
    printf ("; PTX:\n%s", outcome->ptx);
}

int
main (int argc, char **argv)
{
  driver d = { .job = { .symbol = "davit_variant" } };
  parse_options (argc, argv, &d);
  arena *memory = arena_new ();
  d.job.fn = read_function (memory, argv[argc - 1]);
  for (int i = optind; i < argc - 1; i++)
    run_passes (&d, argv[i]);
  const char *cause = d.job.output ? cpu_emit (&d.job) : NULL;
  if (cause)
    error (EXIT_FAILURE, 0, "%s", cause);
  if (!d.print_each && !d.job.output)
    ir_print (stdout, d.job.fn, &d.print);
  print_outcome (&d.job);
  arena_free (memory);
  return fflush (stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
