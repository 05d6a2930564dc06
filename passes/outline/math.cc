/* Translating calls of libm.
   SPDX-License-Identifier: GPL-3.0-or-later

   A function whose result is exact, or correctly rounded, is an op.  Any other
   stays a call of the very function that the original calls, except where GCC
   replaces the original's call.  */

#include "passes/outline/thunk.h"

#include <builtins.h>
#include <fold-const-call.h>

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
  FORMS (CABS),   FORMS (CACOS), FORMS (CACOSH), FORMS (CARG), FORMS (CASIN),
  FORMS (CASINH), FORMS (CATAN), FORMS (CATANH), FORMS (CCOS), FORMS (CCOSH),
  FORMS (CEXP),   FORMS (CEXPI), FORMS (CLOG),   FORMS (CPOW), FORMS (CPROJ),
  FORMS (CSIN),   FORMS (CSINH), FORMS (CSQRT),  FORMS (CTAN), FORMS (CTANH),
  FORMS (POWI),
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

lanes
arguments_of (activation &body, const gcall *call)
{
  lanes arguments;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    arguments.push_back (scalar_of (body, gimple_call_arg (call, i)));
  return arguments;
}

void
translate_exact (activation &body, const gcall *call, ir_op op)
{
  lanes arguments = arguments_of (body, call);
  set_result (body, call,
              ir_emit (body.b, op, arguments[0]->type, arguments.size (),
                       arguments.data ()),
              TREE_TYPE (gimple_call_arg (call, 0)));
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
call_libm (activation &body, functions forms, const lanes &arguments)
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
  lanes arguments = arguments_of (body, call);
  ir_store (body.b, arguments[1],
            call_libm (body, { FORMS (SIN) }, { arguments[0] }));
  ir_store (body.b, arguments[2],
            call_libm (body, { FORMS (COS) }, { arguments[0] }));
}

void
translate_modf (activation &body, const gcall *call)
{
  lanes arguments = arguments_of (body, call);
  ir_store (body.b, arguments[1], ir_unary (body.b, IR_FTRUNC, arguments[0]));
  assign (body, gimple_call_lhs (call),
          { idiom_fraction (body.b, arguments[0]) });
}

void
translate_frexp (activation &body, const gcall *call)
{
  ir_builder *b = body.b;
  lanes arguments = arguments_of (body, call);
  ir_node *value = arguments[0], *zero = ir_const (b->fn, IR_I32, 0);
  ir_node *is_finite = idiom_isfinite (b, value);
  ir_node *is_ordinary
      = ir_binary (b, IR_AND, is_finite, ir_binary_imm (b, IR_FNE, value, 0));
  ir_node *exponent = ir_select (
      b, is_ordinary,
      ir_binary_imm (b, IR_ADD, call_libm (body, { FORMS (ILOGB) }, { value }),
                     1),
      zero);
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
  { translate_modf, { FORMS (MODF) } },
  { translate_frexp, { FORMS (FREXP) } },
};

/* Folding.  */

/* GCC turns the powers from -1 to 2 into arithmetic.  Up to the fourth, that
   is well within what relaxed mode allows.  */
ir_node *
fold_power (translation &job, ir_node *call)
{
  ir_node *exponent = ir_operand (call, 2);
  if (exponent->op != IR_CONST)
    return nullptr;
  ir_builder b = ir_before (job.fn, call);
  int highest = job.options.relaxed ? 4 : multiplies_to_square () ? 2 : 1;
  for (int whole = -1; whole <= highest; whole++)
    if (ir_float_value (exponent) == whole)
      return idiom_power (&b, ir_operand (call, 1), whole);
  return nullptr;
}

/* GCC rounds a call on constants correctly, which libm may not.  */
ir_node *
fold_constants (translation &job, const ir_node *call, tree callee)
{
  std::vector<tree> arguments;
  tree parameter = TYPE_ARG_TYPES (TREE_TYPE (callee));
  for (unsigned i = 1; i < call->operands.count; i++)
    {
      const ir_node *operand = ir_operand (call, i);
      if (operand->op != IR_CONST || !parameter)
        return nullptr;
      arguments.push_back (tree_constant (TREE_VALUE (parameter), operand));
      if (!arguments.back ())
        return nullptr;
      parameter = TREE_CHAIN (parameter);
    }
  combined_fn function = as_combined_fn (DECL_FUNCTION_CODE (callee));
  tree type = TREE_TYPE (TREE_TYPE (callee));
  tree result
      = arguments.size () == 1
            ? fold_const_call (function, type, arguments[0])
            : fold_const_call (function, type, arguments[0], arguments[1]);
  return result ? scalar_constant (job.fn, result) : nullptr;
}

ir_node *
fold_call (translation &job, ir_node *call)
{
  const ir_node *pointer = ir_operand (call, 0);
  tree callee = TREE_OPERAND (job.inputs[size_t (pointer->imm)], 0);
  if (ir_node *constant = fold_constants (job, call, callee))
    return constant;
  return is_among (callee, { FORMS (POW) }) ? fold_power (job, call) : nullptr;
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
  else if (is_among (function, real_functions))
    call_as_written (body, call, IR_CONST_CALL | IR_LIBM);
  else if (is_among (function, other_functions))
    assign (body, gimple_call_lhs (call), leave_call_to_gcc (body, call));
  else if (const auto *paired = find_entry (paired_functions, function))
    paired->translate (body, call);
  else
    return false;
  return true;
}

bool
fold_math (translation &job)
{
  if (!optimize && !job.options.relaxed)
    return false;
  std::vector<ir_node *> calls;
  IR_FOR_EACH_NESTED (node, job.fn->body)
    if (node->op == IR_CALL && node->flags & IR_LIBM)
      calls.push_back (node);

  bool changed = false;
  for (ir_node *call : calls)
    if (ir_node *folded = fold_call (job, call))
      {
        ir_replace (call, folded);
        ir_remove (call);
        changed = true;
      }
  return changed;
}

} // namespace davit
