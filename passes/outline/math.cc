/* Translating calls of libm.
   SPDX-License-Identifier: GPL-3.0-or-later

   A function whose result is exact, or correctly rounded, is an op.  Any other
   stays a call of the very function that the original calls, unless its
   arguments are constants.  settle.cc makes the original do the same.  */

#include "passes/outline/thunk.h"

#include <builtins.h>
#include <internal-fn.h>

namespace davit
{
namespace
{

/* A function's double, float and long double forms.  */
#define FORMS(name) BUILT_IN_##name, BUILT_IN_##name##F, BUILT_IN_##name##L
/* The same, and those for _Float16 and its kin.  */
#define ALL_FORMS(name)                                                       \
  FORMS (name), BUILT_IN_##name##F16, BUILT_IN_##name##F32,                   \
      BUILT_IN_##name##F64, BUILT_IN_##name##F32X, BUILT_IN_##name##F64X
/* The forms that convert their result to an int, a long and a long long.  */
#define INTEGER_FORMS(name) FORMS (I##name), FORMS (L##name), FORMS (LL##name)

typedef std::initializer_list<built_in_function> functions;

const struct
{
  ir_op op;
  functions names;
} exact_functions[] = {
  { IR_SQRT, { ALL_FORMS (SQRT) } },
  { IR_FABS, { ALL_FORMS (FABS) } },
  { IR_FMIN, { ALL_FORMS (FMIN) } },
  { IR_FMAX, { ALL_FORMS (FMAX) } },
  { IR_FMA, { ALL_FORMS (FMA) } },
  { IR_COPYSIGN, { ALL_FORMS (COPYSIGN) } },
  { IR_FTRUNC, { ALL_FORMS (TRUNC) } },
  { IR_FLOOR, { ALL_FORMS (FLOOR), INTEGER_FORMS (FLOOR) } },
  { IR_CEIL, { ALL_FORMS (CEIL), INTEGER_FORMS (CEIL) } },
  { IR_ROUND, { ALL_FORMS (ROUND), INTEGER_FORMS (ROUND) } },
  { IR_RINT, { ALL_FORMS (RINT), INTEGER_FORMS (RINT) } },
  { IR_RINT, { ALL_FORMS (NEARBYINT) } },
};

/* These take and give real scalars, and have no effect but on errno and the
   exception flags.  So `lgamma', which sets signgam, is not one.  */
const functions real_functions = {
  FORMS (ACOS),   FORMS (ACOSH),     FORMS (ASIN),      FORMS (ASINH),
  FORMS (ATAN),   FORMS (ATAN2),     FORMS (ATANH),     FORMS (CBRT),
  FORMS (COS),    FORMS (COSH),      FORMS (DREM),      FORMS (ERF),
  FORMS (ERFC),   FORMS (EXP),       FORMS (EXP10),     FORMS (EXP2),
  FORMS (EXPM1),  FORMS (FDIM),      FORMS (FMOD),      FORMS (HYPOT),
  FORMS (ILOGB),  FORMS (J0),        FORMS (J1),        FORMS (JN),
  FORMS (LDEXP),  FORMS (LOG),       FORMS (LOG10),     FORMS (LOG1P),
  FORMS (LOG2),   FORMS (LOGB),      FORMS (NEXTAFTER), FORMS (NEXTTOWARD),
  FORMS (POW),    FORMS (REMAINDER), FORMS (ROUNDEVEN), FORMS (SCALBLN),
  FORMS (SCALBN), FORMS (SIN),       FORMS (SINH),      FORMS (TAN),
  FORMS (TANH),   FORMS (TGAMMA),    FORMS (Y0),        FORMS (Y1),
  FORMS (YN),
};

/* These have no effect either, but need a thunk.  */
const functions other_functions = {
  FORMS (CABS),   FORMS (CACOS), FORMS (CACOSH), FORMS (CARG),  FORMS (CASIN),
  FORMS (CASINH), FORMS (CATAN), FORMS (CATANH), FORMS (CCOS),  FORMS (CCOSH),
  FORMS (CEXP),   FORMS (CLOG),  FORMS (CPOW),   FORMS (CPROJ), FORMS (CSIN),
  FORMS (CSINH),  FORMS (CSQRT), FORMS (CTAN),   FORMS (CTANH), FORMS (POWI),
};

typedef ir_node *(*float_test) (ir_builder *, ir_node *);

const struct
{
  float_test test;
  functions names;
} tests[] = {
  { idiom_isnan, { BUILT_IN_ISNAN } },
  { idiom_isinf, { BUILT_IN_ISINF } },
  { idiom_isfinite, { BUILT_IN_ISFINITE, FORMS (FINITE) } },
  { idiom_signbit, { FORMS (SIGNBIT) } },
};

bool
is_among (tree function, functions names)
{
  return std::count (names.begin (), names.end (),
                     DECL_FUNCTION_CODE (function));
}

/* The entry of TABLE that names FUNCTION, or null.  */
template <typename entry, size_t size>
const entry *
find_entry (const entry (&table)[size], tree function)
{
  for (const entry &each : table)
    if (is_among (function, each.names))
      return &each;
  return nullptr;
}

components
arguments_of (activation &body, const gcall *call)
{
  components arguments;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    arguments.push_back (scalar_of (body, gimple_call_arg (call, i)));
  return arguments;
}

/* The flags that say what CALL does beside giving its result.  */
unsigned
status_flags (activation &body, const gcall *call)
{
  if (body.job.options.relaxed)
    return 0;
  if (gimple_call_flags (call) & (ECF_CONST | ECF_PURE))
    return IR_RAISES;
  tree result = gimple_call_lhs (call);
  if (!result
      || (TREE_CODE (result) == SSA_NAME && users_of (result).empty ()))
    refuse (body, DAVIT_REASON_ERRNO, "a call that is only for 'errno'");
  return IR_RAISES | IR_ERRNO;
}

void
translate_exact (activation &body, const gcall *call, ir_op op)
{
  components arguments = arguments_of (body, call);
  if (op == IR_FMIN || op == IR_FMAX)
    settle_tie (body, call, op);
  ir_node *result = ir_emit (body.b, op, arguments[0]->type, arguments.size (),
                             arguments.data ());
  if (op == IR_SQRT)
    result->flags = status_flags (body, call);
  else if (op == IR_FMA
           || (op == IR_RINT
               && !is_among (gimple_call_fndecl (call),
                             { ALL_FORMS (NEARBYINT) })))
    as_in_source (body, result);
  set_result (body, call, result, TREE_TYPE (gimple_call_arg (call, 0)));
}

/* Whether nothing asks more of CALL's result than if it is zero.  */
bool
is_only_tested (const gcall *call)
{
  tree result = gimple_call_lhs (call);
  if (!result || TREE_CODE (result) != SSA_NAME)
    return !result;
  for (gimple *user : users_of (result))
    {
      gcond *test = dyn_cast<gcond *> (user);
      tree_code code = test ? gimple_cond_code (test)
                       : is_gimple_assign (user)
                           ? gimple_assign_rhs_code (user)
                           : ERROR_MARK;
      if ((code != EQ_EXPR && code != NE_EXPR)
          || !integer_zerop (gimple_op (user, test ? 1 : 2)))
        return false;
    }
  return true;
}

/* Which number `signbit' gives for true is up to GCC.  */
void
translate_test (activation &body, const gcall *call, float_test test)
{
  if (test == idiom_signbit && !is_only_tested (call))
    assign (body, gimple_call_lhs (call), leave_call_to_gcc (body, call));
  else
    set_result (body, call, test (body.b, arguments_of (body, call)[0]),
                boolean_type_node);
}

/* Functions with a second result.  */

/* Calls the one of FORMS that suits the first of ARGUMENTS.  */
ir_node *
call_libm (activation &body, functions forms, const components &arguments)
{
  ir_type type = arguments[0]->type;
  tree function = builtin_decl_explicit (forms.begin ()[type == IR_F64   ? 0
                                                        : type == IR_F32 ? 1
                                                                         : 2]);
  std::vector<tree> types;
  for (ir_node *argument : arguments)
    types.push_back (tree_type (argument->type));
  return call_by_address (body, function, IR_CONST_CALL | IR_LIBM,
                          TREE_TYPE (TREE_TYPE (function)), types, arguments);
}

/* glibc's sincos gives what its sin and cos do.  */
void
translate_sincos (activation &body, const gcall *call)
{
  components arguments = arguments_of (body, call);
  ir_store (body.b, arguments[1],
            call_libm (body, { FORMS (SIN) }, { arguments[0] }));
  ir_store (body.b, arguments[2],
            call_libm (body, { FORMS (COS) }, { arguments[0] }));
}

/* It is what GCC makes of most calls of sincos.  */
void
translate_cexpi (activation &body, const gcall *call)
{
  if (translate_as_constant (body, call))
    return;
  components angle = arguments_of (body, call);
  ir_node *cosine = call_libm (body, { FORMS (COS) }, angle);
  assign (body, gimple_call_lhs (call),
          { cosine, call_libm (body, { FORMS (SIN) }, angle) });
}

void
translate_modf (activation &body, const gcall *call)
{
  components arguments = arguments_of (body, call);
  ir_store (body.b, arguments[1], ir_unary (body.b, IR_FTRUNC, arguments[0]));
  assign (body, gimple_call_lhs (call),
          { idiom_fraction (body.b, arguments[0]) });
}

void
translate_frexp (activation &body, const gcall *call)
{
  ir_builder *b = body.b;
  components arguments = arguments_of (body, call);
  ir_node *value = arguments[0], *zero = ir_const (b->fn, IR_I32, 0);
  ir_node *is_finite = idiom_isfinite (b, value);
  ir_node *is_ordinary
      = ir_binary (b, IR_AND, is_finite, ir_binary_imm (b, IR_FNE, value, 0));
  /* Its exponent is zero, and `ilogb' would report an error for the others. */
  ir_node *ordinary = ir_select (b, is_ordinary, value,
                                 ir_const_float (b->fn, value->type, 0.5));
  ir_node *exponent = ir_binary_imm (
      b, IR_ADD, call_libm (body, { FORMS (ILOGB) }, { ordinary }), 1);
  ir_store (b, arguments[1], exponent);
  assign (body, gimple_call_lhs (call),
          { call_libm (body, { FORMS (SCALBN) },
                       { value, ir_binary (b, IR_SUB, zero, exponent) }) });
}

const struct
{
  void (*translate) (activation &, const gcall *);
  functions names;
} paired_functions[] = {
  { translate_sincos, { FORMS (SINCOS) } },
  { translate_cexpi, { FORMS (CEXPI) } },
  { translate_modf, { FORMS (MODF) } },
  { translate_frexp, { FORMS (FREXP) } },
};

/* Inexact functions.  */

/* The whole number from -1 up to HIGHEST that EXPONENT is, or -2.  */
int
small_exponent (const ir_node *exponent, int highest)
{
  int whole = highest;
  while (whole >= -1
         && (exponent->op != IR_CONST || ir_float_value (exponent) != whole))
    whole--;
  return whole;
}

/* GCC turns the powers from -1 to 2 into arithmetic.  */
bool
translate_small_power (activation &body, const gcall *call)
{
  tree exponent = is_among (gimple_call_fndecl (call), { FORMS (POW) })
                          && opt_for_fn (body.fun->decl, optimize)
                      ? known_value (body.fun, gimple_call_arg (call, 1))
                      : NULL_TREE;
  int whole = exponent ? small_exponent (scalar_of (body, exponent),
                                         multiplies_to_square () ? 2 : 1)
                       : -2;
  if (whole < -1)
    return false;
  leave_open (body, call, open_statement::remedy::exponent, exponent);
  ir_node *base = arguments_of (body, call)[0];
  ir_node *power = idiom_power (body.b, base, whole);
  assign (body, gimple_call_lhs (call),
          { power == base ? base : as_in_source (body, power) });
  return true;
}

void
translate_inexact (activation &body, const gcall *call, bool is_real)
{
  if (translate_small_power (body, call) || translate_as_constant (body, call))
    return;
  if (is_real)
    call_as_written (body, call,
                     IR_CONST_CALL | IR_LIBM | status_flags (body, call));
  else
    assign (body, gimple_call_lhs (call), leave_call_to_gcc (body, call));
}

} // namespace

bool
translate_math (activation &body, const gcall *call)
{
  if (!gimple_call_builtin_p (call, BUILT_IN_NORMAL))
    return false;
  tree function = gimple_call_fndecl (call);
  if (const auto *exact = find_entry (exact_functions, function))
    translate_exact (body, call, exact->op);
  else if (const auto *test = find_entry (tests, function))
    translate_test (body, call, test->test);
  else if (is_among (function, real_functions)
           || is_among (function, other_functions))
    translate_inexact (body, call, is_among (function, real_functions));
  else if (const auto *paired = find_entry (paired_functions, function))
    paired->translate (body, call);
  else
    return false;
  return true;
}

bool
translate_as_constant (activation &body, const gimple *statement)
{
  tree target = gimple_get_lhs (statement);
  tree constant = target ? known_value (body.fun, target) : NULL_TREE;
  if (constant)
    {
      leave_open (body, statement, open_statement::remedy::constant, constant);
      assign (body, target, value_of (body, constant));
    }
  else if (opt_for_fn (body.fun->decl, optimize))
    leave_open (body, statement, open_statement::remedy::conceal);
  return constant;
}

/* An instruction that does the whole job gives one answer in either order.  */
void
settle_tie (activation &body, const gimple *statement, ir_op op)
{
  if (!direct_internal_fn_supported_p (IFN_FMIN, double_type_node,
                                       OPTIMIZE_FOR_BOTH))
    leave_open (body, statement,
                op == IR_FMIN ? open_statement::remedy::minimum
                              : open_statement::remedy::maximum);
}

/* Up to the fourth power, that is well within what relaxed mode allows.  */
bool
fold_powers (translation &job)
{
  std::vector<ir_node *> powers;
  IR_FOR_EACH_NESTED (node, job.fn->body)
    if (job.options.relaxed && node->op == IR_CALL && node->flags & IR_LIBM
        && has_prefix (node->name, "pow")
        && small_exponent (ir_operand (node, 2), 4) >= -1)
      powers.push_back (node);
  for (ir_node *call : powers)
    {
      ir_builder b = ir_before (job.fn, call);
      ir_replace (call,
                  idiom_power (&b, ir_operand (call, 1),
                               small_exponent (ir_operand (call, 2), 4)));
      ir_remove (call);
    }
  return !powers.empty ();
}

} // namespace davit
