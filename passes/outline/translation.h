/* Translating a region from GIMPLE to the kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later

   The translation is literal.  PHIs and the variables of helpers become
   `local's, and the IR's own passes make SSA values of them afterwards, so
   the result does not depend on GCC's flags.

   The first obstacle ends it.  Until the current statement is done, functions
   go on with stand-ins, and what they emit need not be valid.  */

#ifndef DAVIT_PASSES_OUTLINE_TRANSLATION_H
#define DAVIT_PASSES_OUTLINE_TRANSLATION_H

#include "passes/grid.h"
#include "passes/outline/boundary.h"
#include "passes/outline/helpers.h"
#include "passes/outline/region.h"
#include "passes/outline/settle.h"
#include "passes/outline/types.h"
#include "plugin/kernel.h"

namespace davit
{

/* In IR nodes before simplification, helpers included.  About 4,000
   statements; it bounds the time that davit-jit takes.  */
const unsigned max_region_size = 12000;

/* The time that GCC takes over a nest can double with each further loop.  */
const unsigned max_loop_depth = 16;

/* What all the function bodies in one region share.  */
struct translation
{
  translation (arena *, const region &);

  const region &code;
  const kernel_options options;
  const grid_form *const grid; /* Null unless it is a grid kernel.  */
  ir_function *const fn;
  ir_builder b; /* Where the next node goes.  */
  obstacle blocker;
  /* Whether calls may be left for libdavit to link; and the first that is.  */
  bool may_link = false;
  obstacle unseen;
  const gimple *statement = nullptr; /* The one being translated.  */

  /* Blocks whose values must come as inputs, however cheap they are.  */
  region opaque;
  /* Inputs, and what is computed from them alone, stand ahead of this.  */
  ir_node *prologue_end;
  /* What the guard evaluates for each input, by the input's IMM.  */
  std::vector<tree> inputs;
  std::map<tree, ir_node *> shared_inputs;

  ir_map holders; /* See ir_reach.  */
  /* Whether the author vouches for the iterations around the statement.  */
  bool vouched = false;
  bool has_fence = false;
  /* Whether the original loops have checks or counters that GCC adds later. */
  bool shows_progress = false;
  bool is_instrumented = false;
  /* A statement that stores to errno, or null.  */
  const gimple *errno_store = nullptr;
  /* The built-in function by which fortified calls ask for sizes.  */
  tree size_query = NULL_TREE;
  /* The `local's that need more alignment than their size gives them.  */
  std::vector<std::pair<ir_node *, unsigned>> aligned_locals;
  /* What must be rewritten in the original loops, so that they agree.  */
  std::vector<open_statement> open_statements;
  /* The loops that the source has, unlike those of a `memset'.  */
  std::set<const ir_node *> source_loops;
  /* Whether the IR is only for checking static assertions and prints, and the
     calls that those are.  */
  bool is_checking = false;
  std::vector<const gcall *> static_calls;
  /* Whether the IR is only for judging a prospect.  It then trusts that
     indices stay inside their arrays.  */
  bool is_judging = false;
  /* The values of the kernel's own SSA names, once it is translated.  */
  std::map<tree, components> kernel_names;
  /* Whether outermost loops get checkpoints; by their numbers, those loops;
     and by the slots that they list, where the original has each value.  */
  bool wants_checkpoints = false;
  std::vector<class loop *> checkpoint_loops;
  std::vector<state_source> state;
  /* Unless empty, adds what control does as it leaves by an exit.  */
  std::function<void (struct activation &, edge)> at_exit;
};

/* One function body: the kernel's region, or a helper at one call.  */
struct activation
{
  activation (translation &owner, function *body, activation *outer)
      : job (owner), b (&owner.b), fun (body), caller (outer),
        home (owner.b.block)
  {
  }

  translation &job;
  ir_builder *const b;
  function *const fun;
  activation *const caller; /* Null for the kernel.  */
  ir_block *const home;     /* Outlives all of the body.  */

  std::map<tree, components> names;                /* By SSA name.  */
  std::map<tree, ir_node *> bfloats;               /* See bfloat.h.  */
  std::map<tree, std::vector<ir_variable *>> phis; /* By result.  */
  std::map<tree, ir_node *> addresses;             /* By variable.  */
  std::map<class loop *, ir_block *> loop_bodies;

  /* Where a helper leaves its result: a value, or else an aggregate.  */
  std::vector<ir_variable *> result;
  memory_place result_place = {};

  unsigned recompute_depth = 0;
};

/* translation.cc  */

struct trial
{
  obstacle blocker, unseen;
  unsigned size;
};

/* Whether the regions of KERNEL may leave calls and checks to the run.  */
bool may_link (tree kernel);

/* Translates CODE, of the current function, and throws the result away.  */
trial try_translating (const region &code);

void translate_region (translation &);

/* Gives the inputs the ranges that GCC knows, from early returns and the like.
   Needs dominators.  */
void assume_known_ranges (translation &);

/* Turns the `local's of a translation into SSA values, and simplifies.  */
void make_ssa (ir_function *);

/* Gives IR_RELAXED to all that can have it.  */
void relax (ir_function *);

std::vector<ir_node *> inputs_of (const ir_function *);

/* Records an obstacle at the current statement, unless there is one already.
   Returns a stand-in for a value of TYPE, if that is given.  */
components refuse (activation &, davit_reason, const std::string &culprit,
                   tree type = integer_type_node);

/* Records that the current statement is a call that must be linked.  */
void note_unseen (activation &, davit_reason, const std::string &culprit);

/* The IR type of TYPE's components; refuses a type that has none.  */
ir_type checked_type (activation &, tree type);

/* A new input of TYPE, for which the guard evaluates EXPRESSION.  */
ir_node *new_input (translation &, ir_type type, tree expression);

/* The input with the address of DECL, a variable, function or string.  */
ir_node *address_input (activation &, tree decl);

/* The value of the SSA name NAME, which is set before the region.  */
components live_in (activation &, tree name);

/* Says of NODE, which it returns, that it raises the exception flags that the
   source's operation does.  */
ir_node *as_in_source (activation &, ir_node *node);

/* Asks that the original's STATEMENT be settled by HOW, unless the kernel is
   relaxed.  */
void leave_open (activation &, const gimple *statement,
                 open_statement::remedy how, tree value = NULL_TREE);

/* control.cc  */

void translate_body (activation &);

/* The value of OPERAND, which is a GIMPLE value or refers to memory.  */
components value_of (activation &, tree operand);
ir_node *scalar_of (activation &, tree operand);

/* Sets TARGET, an SSA name or a reference to memory.  It may be null.  */
void assign (activation &, tree target, const components &value);

std::vector<ir_variable *> new_variables (activation &, tree type,
                                          const char *name);
components load_variables (activation &, const std::vector<ir_variable *> &);
void store_variables (activation &, const std::vector<ir_variable *> &,
                      const components &value);

/* expression.cc  */

void translate_assignment (activation &, const gassign *);

/* The bool LEFT CODE RIGHT, for scalars or complex numbers.  */
ir_node *translate_comparison (activation &, tree_code code, tree left,
                               tree right);

/* VALUE, a scalar of the type FROM, as one of the type TO.  */
ir_node *convert_scalar (activation &, ir_node *value, tree from, tree to);

/* OPERAND, converted to the scalar TYPE.  */
ir_node *scalar_as (activation &, tree type, tree operand);

/* VALUE, with the bits above TYPE's precision made its extension.  */
ir_node *normalise (activation &, ir_node *value, tree type);

/* reference.cc  */

memory_place address_of (activation &, tree reference);
components load_reference (activation &, tree reference);
void store_reference (activation &, tree reference, const components &value);

/* Sets the aggregate of TYPE at TO from SOURCE: a reference, a string or an
   empty constructor.  */
void copy_aggregate (activation &, memory_place to, tree type, tree source);

/* Sets the aggregate TARGET from the memory at FROM, a temporary.  */
void copy_from_temporary (activation &, tree target, memory_place from);

/* Fresh memory for a TYPE, until BLOCK ends.  */
memory_place temporary (activation &, ir_block *block, tree type,
                        const char *name);

/* Notes that the program may rely on LOCAL's being aligned to BYTES.  */
void require_alignment (activation &, ir_node *local, unsigned bytes);

/* Sees to that, for the locals whose addresses the program can see.  The IR
   must be in SSA form.  */
void align_locals (translation &);

/* The integer VALUE, known to lie between LOWER and UPPER, signed.  */
ir_node *assume_range (ir_builder *, ir_node *value, int64_t lower,
                       int64_t upper);

/* call.cc  */

void translate_call (activation &, const gcall *);

/* "the call of 'CALLEE'".  */
std::string call_of (tree callee);

/* C passes what is narrower than an int as one.  */
tree passed_type (tree type);

/* What argument number INDEX of CALL points to.  */
memory_place pointer_argument (activation &, const gcall *call,
                               unsigned index);

/* Sets the result of CALL, if it has one, to VALUE, which is a TYPE.  */
void set_result (activation &, const gcall *call, ir_node *value, tree type);

/* Gives the scalar PARAMETER of the helper its first VALUE.  */
void set_parameter (activation &helper, tree parameter,
                    const components &value);

/* Calls CALLEE, a function or a pointer to one, with the scalar ARGUMENTS of
   TYPES.  Returns the result, of RESULT_TYPE, or null if that is void.  */
ir_node *call_by_address (activation &, tree callee, unsigned flags,
                          tree result_type, const std::vector<tree> &types,
                          const components &arguments,
                          uint64_t written_arguments = 0);

/* The same with the arguments of CALL.  It sets the call's result.  */
void call_as_written (activation &, const gcall *call, unsigned flags);

/* The arguments of CALL, whose TYPES it adds.  It stops short if something is
   in the way.  */
components scalar_arguments (activation &, const gcall *call,
                             std::vector<tree> &types);

/* unseen.cc  */

/* Translates CALL if it is to one of analysis/libc.def.  */
bool translate_libc (activation &, const gcall *call);

/* Leaves CALL for libdavit to link, or else refuses it.  CALLEE may be null.
 */
void call_unseen (activation &, const gcall *call, tree callee, davit_reason,
                  const std::string &culprit);

/* The call of what looks like an error handler that the branch WAY leads to;
   or null.  */
const gcall *complaint_behind (const activation &, edge way);

/* Marks a place that no variant may reach.  */
void emit_blind_call (activation &);

/* Whether a linked call can pass or return a TYPE; and whether it returns it
   through its first argument.  */
bool is_linkable_type (tree type);
bool is_returned_in_memory (tree type);

/* intrinsic.cc  */

/* Translates CALL if it is to one of plugin/intrinsics.def.  */
bool translate_intrinsic (activation &, const gcall *call);

/* Makes CALL, from a grid kernel, so that the callee can ask where its program
   is, on whichever thread that runs.  */
void call_in_program (activation &, const gcall *call);

/* With translation::is_checking, a static assertion or print becomes a call
   whose NAME is this.  Its arguments are a number in static_calls, and then
   the values that must be constant.  */
extern const char static_marker[];

/* atomic.cc  */

void translate_atomic (activation &, const gcall *call);
void translate_float_addition (activation &, const gcall *call);

/* Comes after all statements.  */
void apply_fences (translation &);

/* builtin.cc  */

/* Translates CALL if it is to a built-in or internal function that Davit
   knows, or knows to refuse.  */
bool translate_builtin (activation &, const gcall *call);

/* math.cc  */

/* The same for the functions of <math.h> and <complex.h>.  */
bool translate_math (activation &, const gcall *call);

/* If STATEMENT, an inexact call or operation, has a constant result, sets that
   and returns true.  Otherwise the original will not come to have one.  */
bool translate_as_constant (activation &, const gimple *statement);

/* Notes that STATEMENT, of the original, is to break ties as OP does, which is
   IR_FMIN or IR_FMAX.  */
void settle_tie (activation &, const gimple *statement, ir_op op);

/* In a relaxed kernel, turns small whole powers into products.  Returns
   whether it changed any.  */
bool fold_powers (translation &);

} // namespace davit

#endif
