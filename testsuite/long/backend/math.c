/* math-cases COUNT [NAME]: tries the GPU's math functions, or just NAME, on
   COUNT random arguments and on the special ones, and prints the worst error
   of each.
   SPDX-License-Identifier: GPL-3.0-or-later

   The functions are compiled for this CPU; ptx-cases shows that a GPU gets
   the same bits from them.  The judge is MPFR, or libm for an exact one.  */

#include <dlfcn.h>
#include <error.h>
#include <float.h>
#include <math.h>
#include <mpfr.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/cpu.h"
#include "abi/variant.h"
#include "cases.h"
#include "codegen/cpu/cpu.h"
#include "math/math.h"

enum
{
  BATCH = 4096,
  ALLOWED_ULPS = 4
};

typedef struct function
{
  const char *name;
  unsigned arity;
  int (*unary) (mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  int (*binary) (mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} function;

#define UNARY_CLOSE(name) .unary = mpfr_##name
#define BINARY_CLOSE(name) .binary = mpfr_##name
#define UNARY_EXACT(name) .unary = NULL
#define BINARY_EXACT(name) .binary = NULL

static const function functions[] = {
#define MATH_UNARY(name, accuracy) { #name, 1, UNARY_##accuracy (name) },
#define MATH_BINARY(name, accuracy) { #name, 2, BINARY_##accuracy (name) },
#include "math/math.def"
};

/* One function in one type.  Its numbers are kept as doubles.  */
typedef struct trial
{
  const function *function;
  const char *name;
  ir_type type, second_type, result_type;
  davit_variant_entry *entry;
  random_state random;
  double x[BATCH], y[BATCH], results[BATCH];
  double worst, worst_x, worst_y;
} trial;

/* Compiling.  */

static ir_node *
converted (ir_builder *b, ir_type type, ir_node *value)
{
  ir_op op = type == IR_I32 ? IR_FTOSI
                            : (value->type == IR_I32 ? IR_SITOF : IR_FCONVERT);
  return type == value->type ? value : ir_convert (b, op, type, value);
}

static ir_function *
build (arena *memory, const trial *t)
{
  ir_function *fn = empty_function (memory);
  ir_builder b = ir_at_end (fn, fn->body);
  ir_node *arrays[3];
  for (unsigned i = 0; i < 3; i++)
    (arrays[i] = ir_emit (&b, IR_INPUT, IR_PTR, 0, NULL))->imm = i;
  ir_node *loop = ir_for (&b, ir_i64 (&b, 0), ir_i64 (&b, BATCH), 1);
  b = ir_at_end (fn, ir_body (loop));
  for (unsigned i = 0; i < 3; i++)
    arrays[i] = ir_index (&b, arrays[i], ir_counter (loop), sizeof (double));

  ir_node *call = ir_node_new (fn, IR_CALL, t->result_type);
  call->name = t->name;
  ir_add_operand (fn, call, ir_undef (fn, IR_PTR));
  for (unsigned i = 0; i < t->function->arity; i++)
    ir_add_operand (fn, call,
                    converted (&b, i ? t->second_type : t->type,
                               ir_load (&b, IR_F64, arrays[i])));
  ir_store (&b, arrays[2], converted (&b, IR_F64, math_expand (&b, call)));
  return fn;
}

/* Returns the shared object.  */
static void *
compile (ir_function *fn)
{
  jit_job job
      = { .fn = fn,
          .symbol = "math",
          .output = arena_printf (fn->arena, "./math-%d.so", getpid ()) };
  cpu_target_find (davit_cpu_name (davit_cpu_level ()), &job.target);
#define CPU_PASS(name, function) function (&job);
#include "codegen/cpu/passes.def"
  const char *cause = cpu_emit (&job);
  void *library = cause ? NULL : dlopen (job.output, RTLD_NOW);
  unlink (job.output);
  if (!library)
    error (EXIT_FAILURE, 0, "%s", cause ? cause : dlerror ());
  return library;
}

/* Arguments.  */

static const double specials[]
    = { 0, 1, 2, 3, 0.5, 1.5, 10, 1000, INFINITY, NAN, DBL_MAX, DBL_MIN,
        DBL_TRUE_MIN, FLT_MAX, FLT_MIN, FLT_TRUE_MIN, 0x1p24, 0x1p53,
        0x1p23 + 1, 0x1p52 + 1, M_PI, M_PI_2, 88.72, 89.41, 103.9, 709.78,
        710.47, 745.1,
        /* The float and the double nearest to a multiple of pi / 2.  */
        0x1.f37c8ap95, 0x1.6ac5b262ca1ffp849 };

enum
{
  SPECIALS = 2 * sizeof specials / sizeof *specials
};

static double
special (unsigned index)
{
  return index % 2 ? -specials[index / 2] : specials[index / 2];
}

static double
unit (trial *t)
{
  double high = random_below (&t->random, 1u << 30);
  return ldexp (high + ldexp (random_below (&t->random, 1u << 23), -23), -30);
}

static double
random_argument (trial *t)
{
  int most = t->type == IR_F32 ? FLT_MAX_EXP : DBL_MAX_EXP;
  int digits = t->type == IR_F32 ? FLT_MANT_DIG : DBL_MANT_DIG;
  double u = unit (t), v = unit (t);
  double choices[]
      = { ldexp (1 + u, (int)(v * (2 * most + digits)) - most - digits),
          ldexp (u, (int)(v * 12)),
          ldexp (u, (int)(v * 64) - 20),
          2 * u,
          4 * u,
          1 + ldexp (u - 0.5, -(int)(v * digits)),
          M_PI_2 * rint (ldexp (u, (int)(v * 44))),
          rint (ldexp (u, (int)(v * 8))) / 2 };
  double size
      = choices[random_below (&t->random, sizeof choices / sizeof *choices)];
  return random_below (&t->random, 3) ? size : -size;
}

static double
rounded_to (ir_type type, double value)
{
  if (type == IR_I32)
    return isnan (value) ? 0
                         : trunc (fmax (INT32_MIN, fmin (value, INT32_MAX)));
  return type == IR_F32 ? (float)value : value;
}

/* Argument number INDEX.  Half of the powers come out in range.  */
static void
choose_arguments (trial *t, unsigned long index, double *x, double *y)
{
  bool is_special
      = index < SPECIALS * (t->function->arity == 2 ? SPECIALS : 1ul);
  *x = rounded_to (t->type, is_special ? special (index % SPECIALS)
                                       : random_argument (t));
  *y = is_special ? special ((unsigned)(index / SPECIALS))
                  : random_argument (t);
  if (!is_special && t->function->binary == mpfr_pow && index % 2)
    *y = (2 * unit (t) - 1) * (t->type == IR_F32 ? 150 : 1075)
         / log2 (fabs (*x));
  *y = rounded_to (t->second_type, *y);
}

/* Judging.  */

static bool
is_same (double a, double b)
{
  return isnan (a) ? isnan (b) : a == b && !signbit (a) == !signbit (b);
}

static double
from_libm (const trial *t, double x, double y)
{
  void *f = dlsym (RTLD_DEFAULT, t->name);
  bool is_float = t->type == IR_F32;
  if (t->result_type == IR_I32)
    return is_float ? ilogbf ((float)x) : ilogb (x);
  if (t->second_type == IR_I32)
    return is_float ? ldexpf ((float)x, (int)y) : ldexp (x, (int)y);
  return is_float ? ((float (*) (float, float))f) ((float)x, (float)y)
                  : ((double (*) (double, double))f) (x, y);
}

/* How far GOT is from WANTED, in units of the last place.  A NaN, an
   infinity or a zero that should be there must be.  */
static double
distance (const trial *t, mpfr_t wanted, double got)
{
  bool is_float = t->type == IR_F32;
  double nearest = is_float ? mpfr_get_flt (wanted, MPFR_RNDN)
                            : mpfr_get_d (wanted, MPFR_RNDN);
  if (!mpfr_regular_p (wanted) || !isfinite (nearest) || !isfinite (got))
    return is_same (nearest, got) ? 0 : INFINITY;
  if (!signbit (got) != !signbit (nearest))
    return INFINITY;
  long least = is_float ? FLT_MIN_EXP : DBL_MIN_EXP,
       exponent = mpfr_get_exp (wanted);
  mpfr_sub_d (wanted, wanted, got, MPFR_RNDN);
  mpfr_mul_2si (wanted, wanted,
                (is_float ? FLT_MANT_DIG : DBL_MANT_DIG)
                    - (exponent > least ? exponent : least),
                MPFR_RNDN);
  return fabs (mpfr_get_d (wanted, MPFR_RNDN));
}

static double
error_of (const trial *t, double x, double y, double got)
{
  const function *f = t->function;
  if (!f->unary && !f->binary)
    return is_same (from_libm (t, x, y), got) ? 0 : INFINITY;
  MPFR_DECL_INIT (first, DBL_MANT_DIG);
  MPFR_DECL_INIT (second, DBL_MANT_DIG);
  MPFR_DECL_INIT (wanted, 63);
  mpfr_set_d (first, x, MPFR_RNDN);
  mpfr_set_d (second, y, MPFR_RNDN);
  if (f->unary)
    f->unary (wanted, first, MPFR_RNDN);
  else
    f->binary (wanted, first, second, MPFR_RNDN);
  return distance (t, wanted, got);
}

static void
try_batch (trial *t, unsigned long first)
{
  for (unsigned i = 0; i < BATCH; i++)
    choose_arguments (t, first + i, &t->x[i], &t->y[i]);
  t->entry ((davit_slot[]){ (davit_slot)t->x, (davit_slot)t->y,
                            (davit_slot)t->results },
            NULL);
  for (unsigned i = 0; i < BATCH; i++)
    {
      double found = error_of (t, t->x[i], t->y[i], t->results[i]);
      if (found > t->worst)
        t->worst = found, t->worst_x = t->x[i], t->worst_y = t->y[i];
    }
}

/* Returns whether F is good enough in TYPE.  */
static bool
try_function (const function *f, ir_type type, unsigned long count)
{
  arena *memory = arena_new ();
  trial *t = ARENA_NEW (memory, trial);
  t->function = f;
  t->name = arena_printf (memory, "%s%s", f->name, type == IR_F32 ? "f" : "");
  t->type = type;
  t->second_type = strcmp (f->name, "ldexp") == 0 ? IR_I32 : type;
  t->result_type = strcmp (f->name, "ilogb") == 0 ? IR_I32 : type;
  void *library = compile (build (memory, t));
  t->entry = (davit_variant_entry *)dlsym (library, "math");
  count += f->arity == 2 ? SPECIALS * SPECIALS : 0;
  for (unsigned long first = 0; first < count; first += BATCH)
    try_batch (t, first);

  bool passes = t->worst <= ALLOWED_ULPS;
  printf ("%s: %s: %.2f ULP at %a", passes ? "ok" : "FAIL", t->name, t->worst,
          t->worst_x);
  printf (f->arity == 2 ? ", %a\n" : "\n", t->worst_y);
  dlclose (library);
  arena_free (memory);
  return passes;
}

int
main (int argc, char **argv)
{
  if (argc < 2)
    error (EXIT_FAILURE, 0, "usage: COUNT [NAME]");
  unsigned checked = 0, failed = 0;
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    for (ir_type type = IR_F32; type <= IR_F64; type++)
      if (argc == 2 || strcmp (argv[2], functions[i].name) == 0)
        {
          checked++;
          failed += !try_function (&functions[i], type,
                                   strtoul (argv[1], NULL, 10));
        }
  printf ("%u functions checked, %u failed\n", checked, failed);
  return failed || !checked ? EXIT_FAILURE : EXIT_SUCCESS;
}
