/* Running libgccjit, the assembler and the linker.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/cpu/gccjit/emit.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/built-in.h"
#include "analysis/premise.h"

/* What the IR's meaning needs.  */
static const char *const semantic_options[] = {
  "-w",
  "-fno-strict-aliasing",
  "-fno-delete-null-pointer-checks",
  "-fno-math-errno",
  /* Without it, GCC 12 makes −0 of (float) (int) −0.5.  */
  "-ftrapping-math",
  /* A broken `nsw' spoils one value, and says nothing of a trip count.  */
  "-fno-aggressive-loop-optimizations",
  "-fno-finite-loops",
  /* The program may have been built with these.  */
  "-fstack-clash-protection",
  "-fstack-protector-strong",
};

/* The optimiser has shaped and simplified the loops already, and compile time
   is the user's time.  So GCC gets -O1, less what finds nothing to do, plus
   the few parts of -O2 that show in the inner loops.  */
static const char *const speed_options[] = {
  "-fno-inline",
  "-fno-ipa-modref",
  "-fno-ipa-pure-const",
  "-fno-thread-jumps",
  "-fno-tree-sra",
  "-fno-tree-ccp",
  "-fno-tree-dominator-opts",
  "-fno-tree-copy-prop",
  "-fno-tree-reassoc",
  "-fno-tree-sink",
  "-fno-tree-dse",
  "-fno-dse",
  "-fno-shrink-wrap",

  "-fexpensive-optimizations", /* Contraction, and vzeroupper.  */
  "-fgcse",                    /* Hoists constants and asms.  */
  "-fcaller-saves",
  "-flra-remat",
  "-fpeephole2",
  "-freorder-blocks-algorithm=stc",
  "-falign-loops=32",
  "-fno-plt",
  "--param=avoid-fma-max-bits=0",
  "--param=hot-bb-frequency-fraction=1000000",
};

static void
add_option (emitter *e, const char *option)
{
  gcc_jit_context_add_command_line_option (e->context, option);
}

/* Source lines, for gdb and perf.  They name no directory of this compile, so
   that the next gives the same bytes.  */
static void
set_debug_options (emitter *e)
{
  const char *temporary = getenv ("TMPDIR");
  /* With version 5, addr2line 2.40 gives libgccjit's name for the file.  */
  add_option (e, "-gdwarf-4");
  /* After that, which also asks for level 2.  There GCC describes and follows
     every temporary, at twice the time and many times the size.  */
  add_option (e, "-g1");
  add_option (e, "-gno-record-gcc-switches");
  setenv ("PWD", "/proc/self/cwd", 1);
  add_option (e, "-fdebug-prefix-map=/proc/self/cwd=.");
  if (temporary)
    add_option (e, arena_printf (e->arena,
                                 "-fdebug-prefix-map=%s/libgccjit=libgccjit",
                                 temporary));
}

/* Whether a loop ends by the test of a branch in it, which threading jumps
   keeps from being made twice.  */
static bool
has_loop_that_branches_out (const ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_WHILE && !(node->flags & IR_RARE)
        && ir_go_on (node)->op == IR_RESULT)
      return true;
    else if (node->op == IR_IF && decides_loop (node))
      return true;
  return false;
}

/* Whether the entry has so many blocks that the passes whose time grows with
   their square would take most of a second.  */
static bool
has_many_branches (const ir_function *fn)
{
  enum
  {
    MANY_BRANCHES = 750
  };
  unsigned branches = 0;
  const ir_node *task = NULL;
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_PARALLEL)
      task = node;
    else if (node->blocks[0] || node->op == IR_SELECT)
      branches += !task || !ir_is_inside (node, task);
  return branches > MANY_BRANCHES;
}

/* GCC's points-to analysis can tell only these from other memory.  */
static bool
has_locals (const ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_LOCAL)
      return true;
  return false;
}

static void
set_compiler_options (emitter *e)
{
  const jit_job *job = e->job;
  gcc_jit_context_set_int_option (e->context,
                                  GCC_JIT_INT_OPTION_OPTIMIZATION_LEVEL, 1);
  for (size_t i = 0; i < sizeof semantic_options / sizeof (char *); i++)
    add_option (e, semantic_options[i]);
  for (size_t i = 0; i < sizeof speed_options / sizeof (char *); i++)
    add_option (e, speed_options[i]);
  if (has_many_branches (job->fn))
    {
      add_option (e, "-fno-gcse");
      add_option (e, "-fira-region=one");
    }
  else if (has_loop_that_branches_out (job->fn))
    {
      add_option (e, "-fthread-jumps");
      add_option (e, "-ftree-dominator-opts");
    }
  if (!has_locals (job->fn))
    add_option (e, "-fno-tree-pta");
  add_option (e,
              job->may_contract ? "-ffp-contract=fast" : "-ffp-contract=off");

  /* Only NEON's code is written lane by lane, for GCC to put together again.
     On x86, libgccjit 12 crashes when it does that to some conversions.  */
  if (job->target.isa == CPU_NEON)
    add_option (e, "-ftree-slp-vectorize");
  if (job->target.extensions & CPU_DOTPROD)
    add_option (e, "-march=armv8.2-a+dotprod");
  else if (cpu_is_x86 (&job->target))
    {
      add_option (e, arena_printf (e->arena, "-march=%s", job->target.name));
      /* The generic tuning spills integers to vector registers, and so takes
         turns from the vector units.  */
      add_option (e, "-mtune=icelake-server");
    }

  /* These keep GCC from working out at compile time what the CPU, flushing
     subnormal numbers, would work out differently.  */
  if (job->signature.flags & DAVIT_SIGNATURE_FLUSH)
    {
      add_option (e, "-frounding-math");
      add_option (e, "-fsignaling-nans");
    }
}

/* memcpy and its like come from whatever C library the program has.  */
static void
set_linker_options (emitter *e)
{
  gcc_jit_context_add_driver_option (e->context, "-nostdlib");
  gcc_jit_context_add_driver_option (e->context, "-Wl,-z,noseparate-code");
  if (e->needs_libmvec)
    gcc_jit_context_add_driver_option (e->context, "-l:libmvec.so.1");
  if (e->needs_libm)
    gcc_jit_context_add_driver_option (e->context, "-l:libm.so.6");
  gcc_jit_context_add_driver_option (e->context, "-lgcc");
}

static const char *
first_error (const emitter *e)
{
  const char *error = gcc_jit_context_get_first_error (e->context);
  return error ? arena_printf (e->arena, "libgccjit: %s", error) : e->error;
}

static enum gcc_jit_output_kind
kind_of_output (const char *path)
{
  const char *suffix = strrchr (path, '.');
  if (suffix && strcmp (suffix, ".s") == 0)
    return GCC_JIT_OUTPUT_KIND_ASSEMBLER;
  return suffix && strcmp (suffix, ".o") == 0
             ? GCC_JIT_OUTPUT_KIND_OBJECT_FILE
             : GCC_JIT_OUTPUT_KIND_DYNAMIC_LIBRARY;
}

static const char *
compile (emitter *e)
{
  const char *output = e->job->output;
  enum gcc_jit_output_kind kind = kind_of_output (output);
  if (kind == GCC_JIT_OUTPUT_KIND_OBJECT_FILE)
    add_option (e, DAVIT_BRANCH_PROTECTION);
  set_compiler_options (e);
  set_debug_options (e);
  set_linker_options (e);
  gcc_jit_context_compile_to_file (e->context, kind, output);
  /* libgccjit says nothing if it cannot make its temporary folder.  */
  if (!first_error (e) && access (output, F_OK) != 0)
    return "libgccjit wrote nothing; is there room in TMPDIR?";
  return first_error (e);
}

const char *
cpu_emit (jit_job *job)
{
  emitter e = { .job = job,
                .arena = job->fn->arena,
                .context = gcc_jit_context_acquire () };
  gcc_jit_context_set_bool_allow_unreachable_blocks (e.context, true);
  emit_functions (&e);
  job->flaw = first_error (&e);
  const char *error = job->flaw ? job->flaw : compile (&e);
  gcc_jit_context_release (e.context);
  return error;
}
