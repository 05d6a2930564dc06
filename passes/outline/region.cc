/* Finding the regions of a kernel.
   SPDX-License-Identifier: GPL-3.0-or-later

       for (t ...)                    Refused, so its body is searched.
         {
           for (i ...) ...;           \
           scale = 1 / sum;            > One region.
           smooth (a, n);             /  The helper has loops.
           printf (...);
           for (i ...) ...;           Another.
         }

   The parts of a function, or of a loop that was refused, are its inner loops
   and its other blocks.  A region starts at a part that loops, takes in each
   later part that can only be reached through it, and is then cut back to
   those that lead to a loop.  Whether the IR can express a part is found by
   translating it.

   A loop whose only obstacles are calls, or checks that leave the nest, may be
   a region by itself.  A run may fail to clear those, so it is searched too,
   and holds further regions.

   A function that is only marked by name has fewer and smaller regions.  They
   start and end with a loop that may gain, as outline/prospect.c judges, or
   with a copy beside one.  They take in nothing else that is large.  */

#include "passes/outline/region.h"

#include <cfganal.h>
#include <cfghooks.h>
#include <tree-cfg.h>

#include "passes/loop-map.h"
#include "passes/outline/boundary.h"
#include "passes/outline/helpers.h"
#include "passes/outline/translation.h"

namespace davit
{
namespace
{

/* What a part that gains nothing may add to a region, in the nodes of its
   translation, if regions are kept small.  */
const unsigned max_filler_size = 200;

/* An inner loop, or one block.  */
struct part
{
  region code;
  class loop *loop = nullptr;
  tree helper = NULL_TREE; /* One with loops that the block calls.  */

  /* What weigh finds.  */
  bool is_weighed = false;
  trial translated = {};
  region hopeful; /* Unless empty, it is a region by itself in this form.  */
  prospect outlook = { PROSPECT_WHOLE, DAVIT_REASON_NONE, 0, false };

  /* Whether it is reason enough for a region.  */
  bool
  is_wanted () const
  {
    return loops () && !translated.blocker
           && outlook.verdict == PROSPECT_WHOLE;
  }

  /* Whether it gains in another loop's region, though not in one of its own.
   */
  bool
  may_ride () const
  {
    return loop && outlook.verdict == PROSPECT_NONE && outlook.only_moves;
  }

  bool
  loops () const
  {
    return loop || helper;
  }

  basic_block
  head () const
  {
    return code.blocks ()[0];
  }
};

bool
calls_looping_helper (gimple *statement)
{
  tree callee = is_gimple_call (statement) ? gimple_call_fndecl (statement)
                                           : NULL_TREE;
  return callee && is_looping_helper (callee) && !stmt_ends_bb_p (statement);
}

/* Gives a block of its own to each call that brings loops to a region, and
   returns those calls.  */
std::set<gimple *>
isolate_calls ()
{
  std::vector<gimple *> calls;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    {
      std::set<gimple *> chained = chained_calls (block);
      for (gimple *statement : statements_of (block))
        if (calls_looping_helper (statement) || chained.count (statement))
          calls.push_back (statement);
    }

  for (gimple *call : calls)
    {
      gimple_stmt_iterator before = gsi_for_stmt (call);
      gsi_prev (&before);
      split_block (gimple_bb (call),
                   gsi_end_p (before) ? nullptr : gsi_stmt (before));
      split_block (gimple_bb (call), call);
    }
  return { calls.begin (), calls.end () };
}

std::vector<basic_block>
reverse_postorder ()
{
  std::vector<int> numbers (n_basic_blocks_for_fn (cfun));
  numbers.resize (
      pre_and_rev_post_order_compute (nullptr, numbers.data (), false));
  std::vector<basic_block> blocks;
  blocks.reserve (numbers.size ());
  for (int number : numbers)
    blocks.push_back (BASIC_BLOCK_FOR_FN (cfun, number));
  return blocks;
}

part
block_part (basic_block block, const std::set<gimple *> &calls)
{
  part result;
  result.code.add (block);
  for (gimple *statement : statements_of (block))
    if (calls.count (statement))
      {
        result.helper = gimple_call_fndecl (statement);
        result.code.location = gimple_location (statement);
      }
  return result;
}

/* The parts of OUTER, whose blocks are BLOCKS, in reverse postorder.  */
std::vector<part>
parts_of (class loop *outer, const std::vector<basic_block> &blocks,
          const std::set<gimple *> &calls)
{
  std::vector<part> parts;
  std::map<class loop *, size_t> numbers;
  for (basic_block block : blocks)
    {
      if (block->loop_father == outer)
        {
          parts.push_back (block_part (block, calls));
          continue;
        }
      class loop *inner
          = superloop_at_depth (block->loop_father, loop_depth (outer) + 1);
      if (numbers.emplace (inner, parts.size ()).second)
        {
          parts.emplace_back ();
          parts.back ().loop = inner;
          parts.back ().code.location = loop_location (inner);
        }
      parts[numbers[inner]].code.add (block);
    }
  return parts;
}

/* Whether control can reach NEXT only from BEFORE.  */
bool
follows (const part &next, const region &before)
{
  for (edge way : next.head ()->preds)
    if (!before.contains (way->src) && !next.code.contains (way->src))
      return false;
  return true;
}

bool
leads_to (const part &from, const region &to)
{
  for (edge way : from.code.exits ())
    if (to.contains (way->dest))
      return true;
  return false;
}

/* Drops the parts of RUN that do not lead to a loop in it that may gain.  */
std::vector<const part *>
cut_back (const std::vector<const part *> &run)
{
  std::vector<const part *> kept;
  region later;
  for (size_t i = run.size (); i-- > 0;)
    if (run[i]->is_wanted () || run[i]->may_ride ()
        || leads_to (*run[i], later))
      {
        kept.insert (kept.begin (), run[i]);
        later.add (run[i]->code);
      }
  return kept;
}

/* Whether all that enter RUN come to a part that is wanted.  */
bool
reaches_gain (const std::vector<const part *> &run)
{
  for (const part *member : run)
    if (member->is_wanted () || member->code.exits ().size () != 1)
      return member->is_wanted ();
  return false;
}

void
remark_on_taking (const part &taken)
{
  if (taken.helper)
    remark_success (taken.code.location, "call taken, with its loops");
  for (basic_block block : taken.code.blocks ())
    if (taken.loop && block == block->loop_father->header)
      remark_success (loop_location (block->loop_father), "loop taken");
}

/* The exit of LOOP's own test, if it has others too; else null.  */
edge
exit_beside_checks (const part &loop)
{
  std::vector<edge> exits = loop.code.exits ();
  basic_block latch = loop.loop->latch;
  for (basic_block test :
       { loop.head (), single_pred_p (latch) ? single_pred (latch) : nullptr })
    for (edge way : exits)
      if (way->src == test && exits.size () > 1)
        return way;
  return nullptr;
}

bool
is_left_from_inside (const part &loop)
{
  for (edge way : loop.code.exits ())
    if (way->src->loop_father != loop.loop)
      return true;
  return false;
}

/* LOOP as a region that leaves its calls and checks to the run; or nothing.
   The optimiser can count the tests of a single loop, so those need not hold.
 */
region
hopeful_form (const part &loop)
{
  region code = loop.code;
  code.sole_exit = exit_beside_checks (loop);
  bool is_needed
      = loop.translated.unseen
        || (code.sole_exit
            && (is_left_from_inside (loop)
                || judge_region (loop.code, false).verdict != PROSPECT_WHOLE));
  return is_needed && judge_region (code, true).verdict == PROSPECT_WHOLE
             ? code
             : region ();
}

class finder
{
public:
  finder (bool takes_all, bool links)
      : m_takes_all (takes_all), m_links (links), m_calls (isolate_calls ())
  {
  }

  /* Finds the regions inside OUTER, whose blocks are BLOCKS.  */
  void search (class loop *outer, const std::vector<basic_block> &blocks);

  kernel_parts found;

private:
  void weigh (part &) const;
  unsigned size_of (const part &) const;
  std::vector<const part *> grow (std::vector<part> &, size_t first) const;
  void search_inside (const part &refused);

  const bool m_takes_all, m_links;
  const std::set<gimple *> m_calls;
};

void
finder::weigh (part &it) const
{
  if (it.is_weighed)
    return;
  it.is_weighed = true;
  it.translated = try_translating (it.code);
  if (it.loop && m_links && !it.translated.blocker)
    it.hopeful = hopeful_form (it);
  if (!it.hopeful.blocks ().empty ())
    it.translated.blocker
        = { DAVIT_REASON_UNKNOWN_CALL, UNKNOWN_LOCATION, "" };
  if (!it.translated.blocker)
    it.translated.blocker = it.translated.unseen;
  if (!m_takes_all && it.is_wanted ())
    it.outlook = judge_region (it.code, false);
}

/* The share of a region that IT takes up.  */
unsigned
finder::size_of (const part &it) const
{
  if (m_takes_all)
    return it.translated.size;
  if (it.is_wanted ())
    return it.outlook.size * (max_region_size / SMALL_REGION);
  return it.translated.size <= max_filler_size ? it.translated.size
                                               : max_region_size + 1;
}

/* The longest run of PARTS that starts with number FIRST.  */
std::vector<const part *>
finder::grow (std::vector<part> &parts, size_t first) const
{
  std::vector<const part *> run = { &parts[first] };
  region so_far = parts[first].code;
  unsigned size = std::min (size_of (parts[first]), max_region_size);
  size_t end = parts.size ();
  while (!parts[end - 1].loops ())
    end--;
  for (size_t i = first + 1; i < end; i++)
    {
      if (!follows (parts[i], so_far) || parts[i].code.exits ().empty ())
        continue;
      weigh (parts[i]);
      if (parts[i].translated.blocker
          || size + size_of (parts[i]) > max_region_size)
        continue;
      size += size_of (parts[i]);
      run.push_back (&parts[i]);
      so_far.add (parts[i].code);
    }
  return cut_back (run);
}

/* Looks for what can be taken inside REFUSED.  */
void
finder::search_inside (const part &refused)
{
  const char *subject = refused.loop ? "loop" : "call";
  if (!refused.hopeful.blocks ().empty ())
    {
      remark_success (refused.code.location,
                      refused.translated.unseen
                          ? "loop taken, if its calls can be linked"
                          : "loop taken, if its checks can be made ahead");
      found.regions.push_back (refused.hopeful);
    }
  else if (refused.translated.blocker)
    {
      remark_refusal (refused.code.location, subject,
                      refused.translated.blocker);
      if (refused.loop)
        map_left (refused.code, refused.translated.blocker);
    }
  else
    {
      if (refused.loop)
        map_left (refused.code,
                  { refused.outlook.reason ? refused.outlook.reason
                                           : DAVIT_REASON_BYTEWISE,
                    UNKNOWN_LOCATION, "" });
      remark_hopeless (refused.code.location, subject, refused.outlook.reason);
      found.has_dropped_loops = true;
    }
  if (refused.outlook.verdict == PROSPECT_NONE)
    return;
  if (refused.loop)
    search (refused.loop, refused.code.blocks ());
  else if (is_looping_helper (refused.helper))
    found.helpers.push_back (body_of (refused.helper)->decl);
}

void
finder::search (class loop *outer, const std::vector<basic_block> &blocks)
{
  std::vector<part> parts = parts_of (outer, blocks, m_calls);
  std::set<const part *> taken;
  for (size_t i = 0; i < parts.size (); i++)
    {
      if (!parts[i].loops () || taken.count (&parts[i]))
        continue;
      weigh (parts[i]);
      std::vector<const part *> run;
      if (parts[i].is_wanted () || parts[i].may_ride ())
        run = grow (parts, i);
      if (!reaches_gain (run))
        {
          search_inside (parts[i]);
          continue;
        }
      region code;
      code.location = parts[i].code.location;
      for (const part *member : run)
        {
          taken.insert (member);
          code.add (member->code);
          remark_on_taking (*member);
        }
      found.regions.push_back (code);
    }
}

/* A grid kernel's one region is the loops over its grid.  */
void
take_grid (kernel_parts &found)
{
  for (const part &each :
       parts_of (current_loops->tree_root, reverse_postorder (), {}))
    {
      if (!each.loop)
        continue;
      obstacle blocker = try_translating (each.code).blocker;
      if (blocker)
        return remark_refusal (each.code.location, "grid", blocker);
      remark_success (each.code.location, "grid taken");
      found.regions.push_back (each.code);
    }
}

bool
ends_process (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  if (!callee || !gimple_call_noreturn_p (call))
    return false;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (!is_gimple_min_invariant (gimple_call_arg (call, i)))
      return false;
  return fndecl_built_in_p (callee, BUILT_IN_UNREACHABLE)
         || fndecl_built_in_p (callee, BUILT_IN_ABORT)
         || (DECL_EXTERNAL (callee) && DECL_NAME (callee)
             && id_equal (DECL_NAME (callee), "__assert_fail"));
}

} // namespace

void
region::add (basic_block block)
{
  m_blocks.push_back (block);
  m_members.insert (block);
}

void
region::add (const region &more)
{
  for (basic_block block : more.blocks ())
    add (block);
}

edge
region::entry () const
{
  for (edge way : m_blocks[0]->preds)
    if (!contains (way->src))
      return way;
  gcc_unreachable ();
}

std::vector<edge>
region::exits () const
{
  std::vector<edge> found;
  for (basic_block block : m_blocks)
    for (edge way : block->succs)
      if (!contains (way->dest) && !dead_end_call (way->dest)
          && !is_check (way))
        found.push_back (way);
  return found;
}

gcall *
dead_end_call (basic_block block)
{
  if (block->index == EXIT_BLOCK || EDGE_COUNT (block->succs) != 0)
    return nullptr;
  for (gimple *statement : statements_of (block))
    if (!gimple_clobber_p (statement))
      {
        gcall *call = dyn_cast<gcall *> (statement);
        return call && ends_process (call) ? call : nullptr;
      }
  return nullptr;
}

location_t
loop_location (class loop *loop)
{
  /* A `for' or a `while' has its test at the end of its header.  */
  std::vector<gimple *> statements = statements_of (loop->header);
  if (loop_exits_from_bb_p (loop, loop->header))
    std::reverse (statements.begin (), statements.end ());
  for (gimple *statement : statements)
    if (gimple_has_location (statement))
      return LOCATION_LOCUS (gimple_location (statement));
  return loop->inner ? loop_location (loop->inner)
                     : DECL_SOURCE_LOCATION (current_function_decl);
}

kernel_parts
find_regions (bool takes_all, bool links)
{
  finder regions (takes_all, links && may_link (current_function_decl));
  if (grid_form_of (current_function_decl))
    take_grid (regions.found);
  else
    regions.search (current_loops->tree_root, reverse_postorder ());
  return regions.found;
}

} // namespace davit
