/* Putting the call of libdavit around a region's original loops.
   SPDX-License-Identifier: GPL-3.0-or-later

   abi/region.h shows the code.  The loops are not copied.  A region with
   several exits has one more output, which says by which it was left:

              |                        work, threshold, credit
              |-------.
              |     launch ---------.
              |<------'           done: load the live-outs
            loops                   |
           /     \                 / \
       finish?  finish?           /   \
          |<-------|-------------'    /
          |        |<----------------'  */

#include "passes/outline/guard.h"

#include <cfghooks.h>
#include <gimplify.h>
#include <memmodel.h>
#include <stor-layout.h>
#include <tree-into-ssa.h>
#include <varasm.h>

#include "passes/outline/data.h"
#include "passes/outline/helpers.h"
#include "passes/outline/probe.h"
#include "passes/outline/types.h"
#include "plugin/arguments.h"

namespace davit
{
namespace
{

/* A dearer estimate, in nodes of its probe, is not made for a region that will
   never launch.  */
const unsigned most_estimate_for_nothing = 6;

/* The data.  */

/* A davit_region, as an array of words.  Every call reads it, so it has a
   cache line that nothing else is written in.  */
tree
define_region (const outline &region)
{
  const unsigned line_bytes = 64;
  std::vector<tree> words (line_bytes / sizeof (void *), null_pointer_node);
  words[offsetof (davit_region, threshold) / sizeof (void *)]
      = build_int_cst (ptr_type_node, DAVIT_ALWAYS_LAUNCH);
  words[offsetof (davit_region, info) / sizeof (void *)]
      = build_fold_addr_expr (define_bytes (current_function_decl,
                                            "davit_info", region.description,
                                            DAVIT_REGION_SECTION));
  tree variable = define_words (current_function_decl, "davit_region", words);
  SET_DECL_ALIGN (variable, line_bytes * BITS_PER_UNIT);
  return variable;
}

tree
declare_frame (const outline &region)
{
  tree frame
      = create_tmp_var (build_array_type_nelts (long_integer_type_node,
                                                region.frame.slots.count),
                        "davit_frame");
  TREE_ADDRESSABLE (frame) = DECL_USER_ALIGN (frame) = 1;
  SET_DECL_ALIGN (frame, DAVIT_FRAME_ALIGNMENT * BITS_PER_UNIT);
  return frame;
}

/* One region's guard.  */
class guard
{
public:
  guard (const outline &region, const entry_points &library)
      : m_region (region), m_library (library),
        m_state (define_region (region)), m_frame (declare_frame (region)),
        m_probe (region.frame.probe,
                 [this] (const writer &out, unsigned slot) {
                   return out.evaluate (m_region.inputs[entry (slot).origin]);
                 })
  {
  }

  void insert ();

private:
  const frame_entry &
  entry (unsigned slot) const
  {
    return m_region.frame.slots.items[slot];
  }

  tree slot_place (unsigned slot, ir_type type) const;
  void store_slot (const writer &, unsigned slot, tree value) const;
  tree load_slot (const writer &, unsigned slot, tree type) const;
  unsigned output_slot (unsigned origin) const;

  tree state_field (const writer &, size_t offset) const;
  tree load_state (const writer &, size_t offset) const;
  writer skip_if_known_small (const writer &, basic_block original);
  writer test_work (writer, basic_block original);
  tree launch (const writer &);

  tree state_value (const writer &, unsigned slot, edge back) const;
  tree resume (const writer &, unsigned checkpoint, edge back) const;
  void add_poll (unsigned checkpoint, tree how, basic_block done) const;

  void store_live_out (const writer &, const live_out &, size_t exit) const;
  void load_live_out (const writer &, const live_out &) const;
  basic_block add_finish (size_t exit, edge way, tree how) const;
  void add_bypass (writer, const std::vector<basic_block> &joins) const;

  const outline &m_region;
  const entry_points &m_library;
  tree m_state, m_frame;
  probe_emitter m_probe;
};

/* The frame.  */

/* SLOT as it holds a TYPE: an integer fills it.  */
tree
guard::slot_place (unsigned slot, ir_type type) const
{
  bool is_widened = !ir_is_float (type) && type != IR_PTR && type != IR_I128;
  return raw_access (build_fold_addr_expr (m_frame),
                     slot * sizeof (davit_slot),
                     tree_type (is_widened ? ir_type (IR_I64) : type));
}

void
guard::store_slot (const writer &out, unsigned slot, tree value) const
{
  ir_type type = m_region.frame.slots.items[slot].type;
  tree place = slot_place (slot, type);
  if (ir_is_int (type))
    value = out.convert (signed_type_for (tree_type (type)), value);
  /* libdavit compares whole slots.  */
  if (ir_is_float (type) && type != IR_F64)
    out.store (slot_place (slot + (type == IR_FLONG), IR_I64),
               build_zero_cst (tree_type (IR_I64)));
  out.store (place, out.convert (TREE_TYPE (place), value));
}

tree
guard::load_slot (const writer &out, unsigned slot, tree type) const
{
  return out.convert (type, out.evaluate (slot_place (
                                slot, m_region.frame.slots.items[slot].type)));
}

unsigned
guard::output_slot (unsigned origin) const
{
  unsigned slot = 0;
  for (const frame_entry *entry = m_region.frame.slots.items;
       entry->kind != DAVIT_SLOT_OUTPUT || entry->origin != origin; entry++)
    slot++;
  return slot;
}

/* Launching.  */

tree
guard::state_field (const writer &out, size_t offset) const
{
  return out.evaluate (build_fold_addr_expr (raw_access (
      build_fold_addr_expr (m_state), offset, tree_type (IR_I64))));
}

tree
relaxed_order ()
{
  return build_int_cst (integer_type_node, MEMMODEL_RELAXED);
}

tree
guard::load_state (const writer &out, size_t offset) const
{
  return out.call (builtin_decl_explicit (BUILT_IN_ATOMIC_LOAD_8),
                   { state_field (out, offset), relaxed_order () });
}

/* Goes from START to ORIGINAL if inlining has made the work a small constant,
   which leaves nothing of the guard.  Otherwise nothing is left of this, and
   control goes to the block that it returns.  */
writer
guard::skip_if_known_small (const writer &start, basic_block original)
{
  tree type = long_integer_type_node;
  tree work = start.convert (type, m_probe.output (start, SURVEY_WORK_SLOT));
  tree is_small
      = start.convert (integer_type_node,
                       start.compute (LT_EXPR, boolean_type_node, work,
                                      build_int_cst (type, DAVIT_LEAST_WORK)));
  tree is_known
      = start.call (builtin_decl_explicit (BUILT_IN_CONSTANT_P), { is_small });
  writer rest = start.branch (
      EQ_EXPR,
      start.compute (BIT_AND_EXPR, integer_type_node, is_known, is_small),
      integer_zero_node);
  rest.go_to (original);
  return rest;
}

/* Goes from START to ORIGINAL, unless there is to be a launch.  Returns the
   block for that.  */
writer
guard::test_work (writer start, basic_block original)
{
  tree type = long_integer_type_node;
  if (m_region.may_fold)
    start = skip_if_known_small (start, original);
  tree threshold = start.convert (
      type, load_state (start, offsetof (davit_region, threshold)));
  if (!m_region.may_fold
      && m_probe.size_of (SURVEY_WORK_SLOT) > most_estimate_for_nothing)
    {
      start = start.branch (LT_EXPR, threshold,
                            build_int_cst (type, DAVIT_NEVER_LAUNCH));
      start.go_to (original);
    }
  tree work = m_probe.output (start, SURVEY_WORK_SLOT);
  writer charge
      = start.branch (GE_EXPR, start.convert (type, work), threshold);
  size_t offset = offsetof (davit_region, credit);
  tree credit = charge.compute (MINUS_EXPR, TREE_TYPE (work),
                                load_state (charge, offset), work);
  tree either = charge.compute (BIT_IOR_EXPR, type, threshold,
                                charge.convert (type, credit));
  /* Calls that launch write nothing, since other threads may make them too. */
  writer pay = { split_edge (charge.go_to (original)), charge.location };
  pay.call (builtin_decl_explicit (BUILT_IN_ATOMIC_STORE_8),
            { state_field (pay, offset), credit, relaxed_order () });
  writer launching
      = charge.rare_branch (LT_EXPR, either, build_zero_cst (type));
  if (!DECL_WEAK (m_library.launch))
    return launching;
  tree address = launching.evaluate (build_fold_addr_expr (m_library.launch));
  launching.go_to (original);
  return launching.branch (NE_EXPR, address,
                           build_zero_cst (TREE_TYPE (address)));
}

tree
guard::launch (const writer &out)
{
  tree work = m_probe.output (out, SURVEY_WORK_SLOT);
  for (unsigned slot = 0; slot < m_region.frame.slots.count; slot++)
    if (m_region.frame.slots.items[slot].kind == DAVIT_SLOT_INPUT)
      store_slot (out, slot, m_probe.input (out, slot));
    else if (m_region.frame.slots.items[slot].kind == DAVIT_SLOT_HINT)
      out.store (slot_place (slot, IR_I64), m_probe.output (out, slot));
  return out.call (m_library.launch, { build_fold_addr_expr (m_state),
                                       build_fold_addr_expr (m_frame), work });
}

/* Polling.  */

/* What belongs in SLOT, of a continuation's state, as control takes BACK.  */
tree
guard::state_value (const writer &out, unsigned slot, edge back) const
{
  state_source source = m_region.state[entry (slot).origin];
  tree place = source.place;
  if (DECL_P (place))
    {
      /* Its own address would make GCC keep it in memory.  */
      tree copy = create_tmp_var (TREE_TYPE (place), "davit_copy");
      TREE_ADDRESSABLE (copy) = 1;
      out.store (copy, is_gimple_reg_type (TREE_TYPE (place))
                           ? out.evaluate (place)
                           : place);
      return build_fold_addr_expr (copy);
    }
  gimple *definition
      = TREE_CODE (place) == SSA_NAME ? SSA_NAME_DEF_STMT (place) : nullptr;
  if (definition && is_a<gphi *> (definition)
      && gimple_bb (definition) == back->dest)
    place = PHI_ARG_DEF_FROM_EDGE (definition, back);
  return out.evaluate (component_of (place, source.component));
}

tree
guard::resume (const writer &out, unsigned checkpoint, edge back) const
{
  for (unsigned slot = 0; slot < m_region.frame.slots.count; slot++)
    if (entry (slot).checkpoint == checkpoint)
      store_slot (out, slot, state_value (out, slot, back));
  probe_emitter probe (m_region.polls[checkpoint - 1].probe,
                       [this] (const writer &at, unsigned slot) {
                         return load_slot (at, slot,
                                           tree_type (entry (slot).type));
                       });
  return out.call (m_library.resume,
                   { build_fold_addr_expr (m_state),
                     build_fold_addr_expr (m_frame),
                     probe.output (out, SURVEY_WORK_SLOT),
                     build_int_cst (unsigned_type_node, checkpoint) });
}

/* The way into the loop that BACK repeats.  */
edge
entry_edge (edge back)
{
  return EDGE_PRED (back->dest, EDGE_PRED (back->dest, 0) == back);
}

/* Makes the loop that BACK repeats start again from FROM, with the values that
   BACK would bring.  */
void
restart_loop (const writer &from, edge back)
{
  basic_block header = back->dest;
  basic_block again = split_edge (entry_edge (back));
  edge first = single_pred_edge (again), later = from.go_to (again);
  for (gphi *phi : phis_of (header))
    {
      use_operand_p initial
          = PHI_ARG_DEF_PTR_FROM_EDGE (phi, single_succ_edge (again));
      gphi *merge
          = create_phi_node (copy_ssa_name (gimple_phi_result (phi)), again);
      add_phi_arg (merge, USE_FROM_PTR (initial), first, UNKNOWN_LOCATION);
      add_phi_arg (merge, unshare_expr (PHI_ARG_DEF_FROM_EDGE (phi, back)),
                   later, UNKNOWN_LOCATION);
      SET_USE (initial, gimple_phi_result (merge));
    }
}

/* The call stands outside the loop, which is entered anew after it.  Inside,
   it would keep GCC from moving loads and stores out.  */
void
guard::add_poll (unsigned checkpoint, tree how, basic_block done) const
{
  const poll_site &site = m_region.polls[checkpoint - 1];
  writer test = { split_edge (find_edge (site.latch, site.header)),
                  m_region.code.location };
  basic_block latch = split_edge (single_succ_edge (test.block));
  writer count = test.rare_branch (
      EQ_EXPR, how, build_int_cst (integer_type_node, DAVIT_RUN_AND_FINISH));
  tree type = long_integer_type_node;
  tree countdown
      = build4 (ARRAY_REF, type, m_frame, size_int (DAVIT_FRAME_COUNTDOWN),
                NULL_TREE, NULL_TREE);
  tree left = count.compute (MINUS_EXPR, type, count.evaluate (countdown),
                             build_one_cst (type));
  count.store (unshare_expr (countdown), left);
  /* The count of an earlier, quicker loop could outlast this one.  */
  if (checkpoint > 1)
    writer{ split_edge (entry_edge (single_succ_edge (latch))), test.location }
        .store (unshare_expr (countdown), build_zero_cst (type));
  count.go_to (latch);

  writer poll = count.rare_branch (LT_EXPR, left, build_zero_cst (type));
  tree answer = resume (poll, checkpoint, single_succ_edge (latch));
  poll.go_to (done);
  restart_loop (poll.branch (NE_EXPR, answer,
                             build_int_cst (integer_type_node, DAVIT_DONE)),
                single_succ_edge (latch));
}

/* Leaving.  */

tree
type_of (const live_out &value)
{
  return value.place ? TREE_TYPE (value.place) : integer_type_node;
}

void
guard::store_live_out (const writer &out, const live_out &value,
                       size_t exit) const
{
  tree whole = !value.is_set[exit] ? build_zero_cst (type_of (value))
               : value.place       ? value.place
                                   : build_int_cst (type_of (value), exit);
  for (unsigned i = 0; i < component_count (type_of (value)); i++)
    store_slot (out, output_slot (value.origin + i),
                out.evaluate (component_of (whole, i)));
}

void
guard::load_live_out (const writer &out, const live_out &value) const
{
  tree type = type_of (value);
  std::vector<tree> parts (component_count (type));
  for (unsigned i = 0; i < parts.size (); i++)
    parts[i] = load_slot (out, output_slot (value.origin + i),
                          component_type (type));
  tree whole = out.evaluate (join_components (type, parts));
  if (TREE_CODE (value.place) != SSA_NAME)
    return out.store (value.place, whole);
  gassign *copy = gimple_build_assign (NULL_TREE, whole);
  out.add (copy);
  create_new_def_for (value.place, copy, gimple_assign_lhs_ptr (copy));
}

/* Calls davit_finish on WAY, of exit number EXIT, if HOW asks for it.  Returns
   the block after that.  */
basic_block
guard::add_finish (size_t exit, edge way, tree how) const
{
  writer test = { split_edge (way), m_region.code.location };
  basic_block join = split_edge (single_succ_edge (test.block));
  writer finish = test.rare_branch (
      EQ_EXPR, how, build_int_cst (integer_type_node, DAVIT_RUN_AND_FINISH));
  for (const live_out &value : m_region.outputs)
    store_live_out (finish, value, exit);
  finish.call (m_library.finish, { build_fold_addr_expr (m_state),
                                   build_fold_addr_expr (m_frame) });
  finish.go_to (join);
  return join;
}

/* Goes from DONE to the one of JOINS that the variant left by.  */
void
guard::add_bypass (writer done, const std::vector<basic_block> &joins) const
{
  for (size_t exit = 0; exit < joins.size (); exit++)
    {
      done.go_to (joins[exit]);
      writer chosen
          = { split_edge (single_succ_edge (done.block)), done.location };
      for (const live_out &value : m_region.outputs)
        if (value.place && value.is_set[exit])
          load_live_out (chosen, value);
      if (exit + 1 < joins.size ())
        done = done.branch (
            NE_EXPR, load_slot (done, output_slot (0), integer_type_node),
            build_int_cst (integer_type_node, exit));
    }
}

void
guard::insert ()
{
  writer start
      = { split_edge (m_region.code.entry ()), m_region.code.location };
  basic_block original = split_edge (single_succ_edge (start.block));
  writer launching = test_work (start, original);
  tree answer = launch (launching);
  edge declined = launching.go_to (original);
  writer done = launching.branch (
      EQ_EXPR, answer, build_int_cst (integer_type_node, DAVIT_DONE));

  tree how = make_ssa_name (integer_type_node);
  gphi *phi = create_phi_node (how, original);
  for (edge way : original->preds)
    add_phi_arg (phi,
                 way == declined
                     ? answer
                     : build_int_cst (integer_type_node, DAVIT_RUN_ORIGINAL),
                 way, UNKNOWN_LOCATION);

  for (unsigned i = 0; i < m_region.polls.size (); i++)
    add_poll (i + 1, how, done.block);

  std::vector<basic_block> joins (m_region.exits.size ());
  for (size_t exit = 0; exit < joins.size (); exit++)
    for (edge way : m_region.exits[exit])
      joins[exit] = add_finish (exit, way, how);
  add_bypass (done, joins);
}

/* A value that only the debugger wants after the region is lost there.  */
void
reset_debug_uses (const outline &region)
{
  for (tree name : names_set_in (region.code))
    {
      if (std::any_of (
              region.outputs.begin (), region.outputs.end (),
              [&] (const live_out &value) { return value.place == name; }))
        continue;
      gimple *user;
      imm_use_iterator users;
      FOR_EACH_IMM_USE_STMT (user, users, name)
        if (gimple_debug_bind_p (user) && !region.code.contains (user))
          {
            gimple_debug_bind_reset_value (user);
            update_stmt (user);
          }
    }
}

/* Makes ready the variables and functions whose addresses REGION is given.  */
void
expose_addresses (const outline &region)
{
  VEC_FOR_EACH (entry, region.frame.slots)
    {
      tree input = entry->kind == DAVIT_SLOT_INPUT
                       ? region.inputs[entry->origin]
                       : NULL_TREE;
      if (input && TREE_CODE (input) == ADDR_EXPR)
        expose_address (input);
    }
}

} // namespace

entry_points::entry_points ()
    : launch (build_fn_decl ("davit_launch",
                             build_function_type_list (
                                 integer_type_node, ptr_type_node,
                                 ptr_type_node, uint64_type_node, NULL_TREE))),
      resume (build_fn_decl (
          "davit_resume",
          build_function_type_list (integer_type_node, ptr_type_node,
                                    ptr_type_node, uint64_type_node,
                                    unsigned_type_node, NULL_TREE))),
      finish (build_fn_decl ("davit_finish", build_function_type_list (
                                                 void_type_node, ptr_type_node,
                                                 ptr_type_node, NULL_TREE))),
      view_begin (build_fn_decl (
          "davit_view_begin",
          build_function_type_list (ptr_type_node, ptr_type_node,
                                    uint64_type_node, integer_type_node,
                                    NULL_TREE))),
      view_end (build_fn_decl (
          "davit_view_end",
          build_function_type_list (void_type_node, ptr_type_node,
                                    ptr_type_node, uint64_type_node,
                                    integer_type_node, NULL_TREE)))
{
  if (plugin_arguments ().optional)
    for (tree function : { launch, resume, finish })
      declare_weak (function);
}

void
insert_guards (const std::vector<outline> &regions,
               const entry_points &library)
{
  for (const outline &region : regions)
    {
      expose_addresses (region);
      reset_debug_uses (region);
    }
  free_dominance_info (CDI_DOMINATORS);
  free_dominance_info (CDI_POST_DOMINATORS);
  for (const outline &region : regions)
    guard (region, library).insert ();
  finish_writing ();
}

} // namespace davit
