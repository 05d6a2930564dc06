/* Keeping a guard from costing a small function its inlining.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC inlines by size, and a guard is several times the size of a dot product,
   although it is seldom run, and folds away where the length is 3.  A plugin
   cannot give it a discount.  So a function that was within its limit gets the
   next: that for `inline' functions, or else none.  */

#include "passes/outline/inlining.h"

#include <tree-inline.h>

#include "passes/outline/helpers.h"

namespace davit
{
namespace
{

/* How much an inlined call of NODE may add.  GCC allows more if an argument
   tells it a trip count, which is where inlining matters most.  */
int
limit_for (const cgraph_node *node, bool is_declared_inline)
{
  tree decl = node->decl;
  int usual = is_declared_inline
                  ? opt_for_fn (decl, param_max_inline_insns_single)
                  : opt_for_fn (decl, param_max_inline_insns_auto);
  return usual * opt_for_fn (decl, param_inline_heuristics_hint_percent) / 100;
}

/* To be `inline' would make a function that can be interposed inlinable.  */
bool
may_be_inlined (cgraph_node *node)
{
  tree decl = node->decl;
  return opt_for_fn (decl, optimize) && !opt_for_fn (decl, optimize_debug)
         && !opt_for_fn (decl, flag_no_inline) && !DECL_UNINLINABLE (decl)
         && (node->callers || flag_generate_lto) && !is_interposable (decl)
         && (DECL_DECLARED_INLINE_P (decl)
             || opt_for_fn (decl, flag_inline_small_functions));
}

/* What each function adds where it is inlined, with the helpers that are
   inlined into it.  */
class sizer
{
public:
  typedef std::function<bool (cgraph_node *, int size)> test;

  explicit sizer (test is_small) : m_is_small (std::move (is_small)) {}

  int
  growth (cgraph_node *node)
  {
    auto known = m_growths.emplace (node, 0);
    if (!known.second)
      return known.first->second;
    int size = -1 - list_length (DECL_ARGUMENTS (node->decl));
    basic_block block;
    FOR_EACH_BB_FN (block, body_of (node->decl))
      for (gimple *statement : statements_of (block))
        size += estimate_num_insns (statement, &eni_size_weights);
    for (cgraph_node *helper : called_helpers (node))
      size += is_small (helper) ? growth (helper) : 0;
    return known.first->second = size;
  }

  bool
  is_small (cgraph_node *node)
  {
    return may_be_inlined (node) && m_is_small (node, growth (node));
  }

private:
  test m_is_small;
  std::map<cgraph_node *, int> m_growths;
};

} // namespace

/* An `inline' function of C may have no definition but this one.  */
small_functions::small_functions ()
{
  sizer plain ([] (cgraph_node *node, int size) {
    return DECL_EXTERNAL (node->decl)
           || size <= limit_for (node, DECL_DECLARED_INLINE_P (node->decl));
  });
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (body_of (node->decl) && plain.is_small (node))
      m_sizes[node] = plain.growth (node);
}

void
small_functions::keep_inlined () const
{
  sizer guarded ([this] (cgraph_node *node, int) { return contains (node); });
  for (const auto &small : m_sizes)
    {
      tree decl = small.first->decl;
      int size = guarded.growth (small.first);
      if (size <= small.second)
        continue;
      int usual = opt_for_fn (decl, param_max_inline_insns_single);
      int own = DECL_DECLARED_INLINE_P (decl)
                    ? usual
                    : opt_for_fn (decl, param_max_inline_insns_auto);
      if (DECL_EXTERNAL (decl) || (small.second <= own && size >= usual))
        DECL_DISREGARD_INLINE_LIMITS (decl) = 1;
      if (!DECL_DECLARED_INLINE_P (decl))
        DECL_DECLARED_INLINE_P (decl) = DECL_NO_INLINE_WARNING_P (decl) = 1;
    }
}

} // namespace davit
