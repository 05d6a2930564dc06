/* Narrowing 64-bit arithmetic in the loops that stay in the object.
   SPDX-License-Identifier: GPL-3.0-or-later

     if (n > 1000000)                    if (n > 1000000)
       return;                             return;
     for (size_t i = 0; i < n; i++)      for (size_t i = 0; i < n; i++)
       y[i] = (float) (i / 7);             y[i] = (float) (int) ((unsigned) i /
   7);

   Divisions and conversions to float are several times slower in 64 bits, and
   mostly have no vector form.  Other operations gain nothing on a CPU, and are
   left to GCC.  Each one that is narrowed has operands that are proved to fit,
   and gives the value it gave before, so no choice depends on another.

   GCC's ranger loses track of loop counters.  So a loop is translated to the
   kernel IR, whose own analysis carries the ranger's word on the live-ins
   through the loop.  */

#include "passes/outline/narrow.h"

#include "passes/outline/translation.h"
#include "plugin/arguments.h"

namespace davit
{
namespace
{

/* What is known about an operation that is slow in 64 bits.  */
struct candidate
{
  gassign *statement;
  std::vector<value_range> operands;
};

bool
is_division (const gassign *statement)
{
  tree_code code = gimple_assign_rhs_code (statement);
  return code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR;
}

/* GCC turns a division by a power of two into shifts.  */
bool
is_slow (const gassign *statement)
{
  tree type = TREE_TYPE (gimple_assign_rhs1 (statement));
  return INTEGRAL_TYPE_P (type) && TYPE_PRECISION (type) == 64
         && (is_division (statement)
                 ? !integer_pow2p (gimple_assign_rhs2 (statement))
                 : gimple_assign_rhs_code (statement) == FLOAT_EXPR);
}

std::vector<candidate>
slow_operations (const region &code)
{
  std::vector<candidate> found;
  for (basic_block block : code.blocks ())
    for (gimple *statement : statements_of (block))
      if (is_gimple_assign (statement)
          && is_slow (as_a<gassign *> (statement)))
        found.push_back ({ as_a<gassign *> (statement), {} });
  return found;
}

/* The slow operations of JOB's region, which has been translated.  */
std::vector<candidate>
analyse (translation &job)
{
  std::vector<candidate> found = slow_operations (job.code);
  auto node_of = [&] (const candidate &slow) {
    return job.kernel_names[gimple_assign_lhs (slow.statement)][0];
  };
  /* The translation has no outputs, so each needs a use to survive.  */
  for (const candidate &slow : found)
    {
      ir_builder b = ir_after (job.fn, node_of (slow));
      ir_store (&b, ir_undef (job.fn, IR_PTR), node_of (slow));
    }
  assume_known_ranges (job);
  opt_promote_locals (job.fn, job.fn->body);

  range_analysis *ranges = range_analysis_new (job.fn);
  for (candidate &slow : found)
    VEC_FOR_EACH (operand, node_of (slow)->operands)
      slow.operands.push_back (
          range_in (ranges, *operand, node_of (slow)->block));
  return found;
}

/* Adds to FOUND the slow operations of LOOP, or if the IR cannot express that,
   of the loops in it.  */
void
collect (class loop *loop, std::vector<candidate> &found)
{
  region code;
  basic_block *blocks = get_loop_body (loop);
  std::for_each (blocks, blocks + loop->num_nodes,
                 [&] (basic_block block) { code.add (block); });
  free (blocks);

  arena *memory = arena_new ();
  translation job (memory, code);
  translate_region (job);
  if (job.blocker)
    for (class loop *inner = loop->inner; inner; inner = inner->next)
      collect (inner, found);
  else
    for (const candidate &each : analyse (job))
      found.push_back (each);
  arena_free (memory);
}

bool
all_within (const candidate &slow, int64_t lower, int64_t upper)
{
  return std::all_of (slow.operands.begin (), slow.operands.end (),
                      [&] (const value_range &range) {
                        return range.lower >= lower && range.upper <= upper;
                      });
}

/* The 32-bit type in which SLOW gives the same value, or null.  */
tree
narrow_type (const candidate &slow)
{
  bool is_signed
      = !TYPE_UNSIGNED (TREE_TYPE (gimple_assign_rhs1 (slow.statement)));
  if (!is_division (slow.statement))
    return all_within (slow, is_signed ? INT32_MIN : 0, INT32_MAX)
               ? integer_type_node
               : NULL_TREE;
  if (all_within (slow, 0, UINT32_MAX))
    return unsigned_type_node;
  /* INT32_MIN / -1 would trap.  */
  return is_signed && all_within (slow, INT32_MIN + 1, INT32_MAX)
             ? integer_type_node
             : NULL_TREE;
}

void
rewrite (gassign *statement, tree type)
{
  gimple_stmt_iterator at = gsi_for_stmt (statement);
  auto add = [&] (tree_code code, tree first, tree second) {
    gassign *added
        = gimple_build_assign (make_ssa_name (type), code, first, second);
    gimple_set_location (added, gimple_location (statement));
    gsi_insert_before (&at, added, GSI_SAME_STMT);
    return gimple_assign_lhs (added);
  };
  auto narrowed = [&] (tree wide) {
    return CONSTANT_CLASS_P (wide) ? fold_convert (type, wide)
                                   : add (NOP_EXPR, wide, NULL_TREE);
  };

  tree first = narrowed (gimple_assign_rhs1 (statement));
  if (is_division (statement))
    gimple_assign_set_rhs_with_ops (
        &at, NOP_EXPR,
        add (gimple_assign_rhs_code (statement), first,
             narrowed (gimple_assign_rhs2 (statement))));
  else
    gimple_assign_set_rhs1 (statement, first);
  update_stmt (gsi_stmt (at));
}

std::string
describe_range (const value_range &range, tree type)
{
  auto interval = [] (auto lower, auto upper) {
    return "[" + std::to_string (lower) + ", " + std::to_string (upper) + "]";
  };
  if (!TYPE_UNSIGNED (type))
    return interval (int64_t (range.lower), int64_t (range.upper));
  return range.lower < 0 && range.upper >= 0
             ? interval (0, UINT64_MAX)
             : interval (uint64_t (range.lower), uint64_t (range.upper));
}

std::string
describe (const candidate &slow, const std::string &verdict)
{
  tree type = TREE_TYPE (gimple_assign_rhs1 (slow.statement));
  std::string first = describe_range (slow.operands[0], type);
  if (!is_division (slow.statement))
    return "conversion of " + first + " " + verdict;
  return "division of " + first + " by "
         + describe_range (slow.operands[1], type) + " " + verdict;
}

void
narrow_function ()
{
  calculate_dominance_info (CDI_DOMINATORS);
  std::vector<candidate> found;
  for (class loop *loop = current_loops->tree_root->inner; loop;
       loop = loop->next)
    collect (loop, found);

  for (const candidate &slow : found)
    {
      location_t location = gimple_location (slow.statement);
      tree type = narrow_type (slow);
      if (!type)
        {
          remark_failure (location, describe (slow, "stays at 64 bits"));
          continue;
        }
      remark_success (location, describe (slow, "is narrowed to 32 bits"));
      rewrite (slow.statement, type);
    }
}

bool
has_slow_operation (cgraph_node *kernel)
{
  region whole;
  basic_block block;
  FOR_EACH_BB_FN (block, body_of (kernel->decl))
    whole.add (block);
  return !slow_operations (whole).empty ();
}

} // namespace

void
narrow_kernel (cgraph_node *kernel)
{
  if (!plugin_arguments ().no_narrow && has_slow_operation (kernel))
    narrow_function ();
}

} // namespace davit
