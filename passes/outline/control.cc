/* Translating the blocks of a function body, and its SSA names.
   SPDX-License-Identifier: GPL-3.0-or-later

   The blocks become a flow_graph for ir_structure.  An edge that sets PHIs,
   or leaves the region, is a node of its own.  An edge to a dead end is none:
   the failed assertion is emitted under its condition, and the code after it
   is not nested any deeper.  So it is with a check that a variant must make
   ahead.  */

#include "passes/outline/translation.h"

#include <asan.h>
#include <tree-cfg.h>
#include <tree-ssa.h>

#include "passes/outline/checkpoint.h"
#include "plugin/intrinsics.h"

namespace davit
{
namespace
{

/* A block, or else an edge.  */
struct place
{
  basic_block block;
  edge way;
};

struct body_graph
{
  explicit body_graph (activation &translated) : body (translated) {}

  activation &body;
  flow_graph flow = {};
  std::vector<place> places; /* By node.  */
  std::map<basic_block, unsigned> block_nodes;
};

bool
is_inside (const activation &body, basic_block block)
{
  return body.caller ? block->index != EXIT_BLOCK
                     : body.job.code.contains (block);
}

bool
is_dead_end (const activation &body, edge way)
{
  if (is_inside (body, way->dest)
          ? complaint_behind (body, way) != nullptr
          : !body.caller && body.job.code.is_check (way))
    return true;
  return way->src->index != ENTRY_BLOCK
         && (body.caller || !is_inside (body, way->dest))
         && dead_end_call (way->dest);
}

/* The edges from BLOCK, with the one that needs no test last.  */
std::vector<edge>
ordered_successors (const activation &body, basic_block block)
{
  std::vector<gimple *> statements = statements_of (block);
  gswitch *choice = statements.empty ()
                        ? nullptr
                        : dyn_cast<gswitch *> (statements.back ());
  std::vector<edge> ways;
  for (edge way : block->succs)
    ways.push_back (way);
  std::stable_partition (ways.begin (), ways.end (), [&] (edge way) {
    return choice ? way->dest != gimple_switch_default_bb (body.fun, choice)
                  : (way->flags & EDGE_TRUE_VALUE) != 0;
  });
  return ways;
}

/* Building the graph.  */

unsigned
add_node (body_graph &graph, place where)
{
  arena *memory = graph.body.job.fn->arena;
  flow_node node = {};
  if (where.block && where.block == where.block->loop_father->header)
    node.location
        = source_location (memory, loop_location (where.block->loop_father));
  VEC_PUSH (memory, graph.flow.nodes, node);
  graph.places.push_back (where);
  return graph.places.size () - 1;
}

unsigned
block_node (body_graph &graph, basic_block block)
{
  auto known = graph.block_nodes.find (block);
  if (known != graph.block_nodes.end ())
    return known->second;
  return graph.block_nodes[block] = add_node (graph, { block, nullptr });
}

std::vector<unsigned>
successor_nodes (body_graph &graph, place from)
{
  const activation &body = graph.body;
  std::vector<unsigned> nodes;
  if (from.way && is_inside (body, from.way->dest))
    nodes.push_back (block_node (graph, from.way->dest));
  if (from.way)
    return nodes;

  for (edge way : ordered_successors (body, from.block))
    if (is_inside (body, way->dest) && phis_of (way->dest).empty ()
        && !is_dead_end (body, way))
      nodes.push_back (block_node (graph, way->dest));
    else if (!is_dead_end (body, way))
      nodes.push_back (add_node (graph, { nullptr, way }));
  return nodes;
}

void
build_graph (body_graph &graph, edge entry)
{
  add_node (graph, { nullptr, entry });
  for (unsigned i = 0; i < graph.places.size (); i++)
    for (unsigned successor : successor_nodes (graph, graph.places[i]))
      VEC_PUSH (graph.body.job.fn->arena, graph.flow.nodes.items[i].successors,
                successor);
}

/* Edges.  */

const std::vector<ir_variable *> &
phi_variables (activation &body, const gphi *phi)
{
  tree result = gimple_phi_result (phi);
  std::vector<ir_variable *> &variables = body.phis[result];
  if (variables.empty ())
    variables = new_variables (body, TREE_TYPE (result),
                               source_name (body.job.fn->arena, result));
  return variables;
}

/* The PHIs of a block are set all at once.  */
void
set_phis (activation &body, edge way)
{
  std::vector<gphi *> phis = phis_of (way->dest);
  std::vector<components> values;
  values.reserve (phis.size ());
  for (gphi *phi : phis)
    values.push_back (value_of (body, PHI_ARG_DEF_FROM_EDGE (phi, way)));
  for (size_t i = 0; i < phis.size (); i++)
    store_variables (body, phi_variables (body, phis[i]), values[i]);
}

void
read_phis (activation &body, basic_block block)
{
  for (gphi *phi : phis_of (block))
    {
      const std::vector<ir_variable *> &variables = phi_variables (body, phi);
      components value = load_variables (body, variables);
      /* The variable keeps the value until the block runs again, so it
         serves the uses after a loop too.  */
      for (size_t i = 0; i < value.size (); i++)
        ir_map_put (&body.job.holders, value[i], variables[i]);
      assign (body, gimple_phi_result (phi), value);
    }
}

void
emit_edge (activation &body, edge way)
{
  if (is_inside (body, way->dest))
    set_phis (body, way);
  else if (!body.caller && body.job.at_exit)
    body.job.at_exit (body, way);
}

/* Conditions.  */

ir_node *
matches_case (activation &body, tree index, tree label)
{
  tree low = fold_convert (TREE_TYPE (index), CASE_LOW (label));
  if (!CASE_HIGH (label))
    return translate_comparison (body, EQ_EXPR, index, low);
  tree high = fold_convert (TREE_TYPE (index), CASE_HIGH (label));
  ir_node *above = translate_comparison (body, GE_EXPR, index, low);
  return ir_binary (body.b, IR_AND, above,
                    translate_comparison (body, LE_EXPR, index, high));
}

ir_node *
switch_takes (activation &body, gswitch *choice, edge way)
{
  bool is_default = way->dest == gimple_switch_default_bb (body.fun, choice);
  ir_node *any = ir_bool (body.b, false);
  for (unsigned i = 1; i < gimple_switch_num_labels (choice); i++)
    if ((gimple_switch_label_bb (body.fun, choice, i) == way->dest)
        != is_default)
      any = ir_binary (body.b, IR_OR, any,
                       matches_case (body, gimple_switch_index (choice),
                                     gimple_switch_label (choice, i)));
  return is_default ? ir_not (body.b, any) : any;
}

/* Whether control leaves its block by WAY.  */
ir_node *
edge_condition (activation &body, edge way)
{
  if (single_succ_p (way->src))
    return ir_bool (body.b, true);
  gimple *last = statements_of (way->src).back ();
  if (gswitch *choice = dyn_cast<gswitch *> (last))
    return switch_takes (body, choice, way);
  ir_node *holds
      = translate_comparison (body, gimple_cond_code (last),
                              gimple_cond_lhs (last), gimple_cond_rhs (last));
  return way->flags & EDGE_TRUE_VALUE ? holds : ir_not (body.b, holds);
}

/* Statements.  */

void
start_statement (activation &body, const gimple *statement)
{
  translation &job = body.job;
  if (gimple_has_location (statement))
    {
      job.statement = statement;
      job.b.location
          = source_location (job.fn->arena, gimple_location (statement));
    }
  if (job.fn->id_limit > 2 * max_region_size)
    job.blocker = { DAVIT_REASON_TOO_LARGE, job.code.location, "its size" };
}

void
emit_dead_end (activation &body, edge way)
{
  gcall *call = dead_end_call (way->dest);
  if (call && gimple_call_builtin_p (call, BUILT_IN_UNREACHABLE))
    return;
  ir_node *branch = ir_if (body.b, edge_condition (body, way));
  ir_builder resume = *body.b;
  *body.b = ir_at_end (body.job.fn, branch->blocks[0]);
  if (call)
    {
      start_statement (body, call);
      call_as_written (body, call, IR_FATAL);
    }
  else
    emit_blind_call (body);
  if (!call && is_inside (body, way->dest))
    {
      const gcall *complaint = complaint_behind (body, way);
      start_statement (body, complaint);
      note_unseen (body, DAVIT_REASON_UNKNOWN_CALL,
                   call_of (gimple_call_fndecl (complaint)));
    }
  *body.b = resume;
}

void
translate_return (activation &body, const greturn *statement)
{
  tree value = gimple_return_retval (statement);
  if (!body.caller)
    refuse (body, DAVIT_REASON_OPERATION, "the return");
  else if (value && body.result_place.address)
    copy_aggregate (body, body.result_place, TREE_TYPE (value), value);
  else if (value && !body.result.empty ())
    store_variables (body, body.result, value_of (body, value));
}

/* Whether STATEMENT is an `asm' with no text, no operands and no clobbers.  */
bool
is_empty_asm (const gimple *statement)
{
  const gasm *code = dyn_cast<const gasm *> (statement);
  return code && !*gimple_asm_string (code) && gimple_asm_noutputs (code) == 0
         && gimple_asm_nclobbers (code) == 0 && gimple_asm_nlabels (code) == 0
         && gimple_asm_ninputs (code) == 0;
}

void
translate_statement (activation &body, gimple *statement)
{
  start_statement (body, statement);
  if (gimple_clobber_p (statement) || is_empty_asm (statement))
    return;
  /* Only the original loops look for a program's ids in memory.  */
  if (body.job.grid && !body.caller && gimple_store_p (statement))
    return;
  if (gimple_code (statement) == GIMPLE_ASM)
    refuse (body, DAVIT_REASON_ASM, "this statement");
  else if (gimple_has_volatile_ops (statement))
    refuse (body, DAVIT_REASON_VOLATILE, "this access");
  else if (gassign *assignment = dyn_cast<gassign *> (statement))
    translate_assignment (body, assignment);
  else if (gcall *call = dyn_cast<gcall *> (statement))
    translate_call (body, call);
  else if (greturn *exit = dyn_cast<greturn *> (statement))
    translate_return (body, exit);
  else if (!is_a<gcond *> (statement) && !is_a<gswitch *> (statement))
    refuse (body, DAVIT_REASON_JUMP, "this statement");
}

/* Blocks.  */

/* Whether LOOP is part of an operation on a block, which the author cannot
   vouch for.  */
bool
is_from_header (const class loop *loop)
{
  for (gphi *phi : phis_of (loop->header))
    if (is_header_name (SSA_NAME_VAR (gimple_phi_result (phi))))
      return true;
  return false;
}

/* Whether the author vouches for the kernel's outermost loop around LOOP.  */
bool
is_vouched_for (const activation &kernel, class loop *loop)
{
  if (loop_depth (loop) == 0)
    return false;
  class loop *outermost = superloop_at_depth (loop, 1);
  return (kernel.job.options.independent || kernel.job.grid)
         && is_inside (kernel, outermost->header)
         && !is_from_header (outermost);
}

void
start_block (activation &body, basic_block block)
{
  class loop *loop = block->loop_father;
  translation &job = body.job;
  if (!body.caller)
    job.vouched = is_vouched_for (body, loop);
  if (block != loop->header)
    return;
  body.loop_bodies[loop] = job.b.block;
  ir_node *translated = job.b.block->owner;
  if (!body.caller && job.vouched && (loop_depth (loop) == 1 || job.grid))
    translated->flags |= IR_INDEPENDENT;
  translated->unroll_limit = loop->unroll;
  job.source_loops.insert (translated);
}

void
emit_block (activation &body, basic_block block, ir_node **conditions)
{
  start_block (body, block);
  read_phis (body, block);
  if (block == block->loop_father->header && !body.job.blocker)
    add_checkpoint (body, block->loop_father);
  for (gimple *statement : statements_of (block))
    if (!body.job.blocker)
      translate_statement (body, statement);
  if (has_abnormal_or_eh_outgoing_edge_p (block))
    refuse (body, DAVIT_REASON_JUMP, "this statement");
  if (body.job.blocker)
    return;

  std::vector<edge> live;
  for (edge way : ordered_successors (body, block))
    if (is_dead_end (body, way))
      emit_dead_end (body, way);
    else
      live.push_back (way);
  for (size_t i = 0; i + 1 < live.size (); i++)
    conditions[i] = edge_condition (body, live[i]);
}

void
emit_node (void *context, unsigned node, ir_builder *b, ir_node **conditions)
{
  body_graph &graph = *static_cast<body_graph *> (context);
  activation &body = graph.body;
  std::fill_n (conditions, graph.flow.nodes.items[node].successors.count,
               ir_bool (b, false));
  if (body.job.blocker)
    return;

  *body.b = *b;
  place where = graph.places[node];
  if (where.way)
    emit_edge (body, where.way);
  else
    emit_block (body, where.block, conditions);
  b->location = body.b->location;
}

components
ssa_value (activation &body, tree name)
{
  auto known = body.names.find (name);
  if (known != body.names.end ())
    {
      components value = known->second;
      for (ir_node *&component : value)
        component = ir_reach (body.b, &body.job.holders, component);
      return value;
    }
  if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI (name))
    return refuse (body, DAVIT_REASON_JUMP, "a variable that a jump sets",
                   TREE_TYPE (name));
  if (!body.caller && !ssa_undefined_value_p (name, false))
    return live_in (body, name);
  return components (
      component_count (TREE_TYPE (name)),
      ir_undef (body.job.fn, checked_type (body, TREE_TYPE (name))));
}

components
constant_value (activation &body, tree constant)
{
  tree type = TREE_TYPE (constant);
  if (checked_type (body, type) != scalar_type (type))
    return refuse (body, DAVIT_REASON_TYPE, "", type);
  components value;
  for (unsigned i = 0; i < component_count (type); i++)
    value.push_back (scalar_constant (
        body.job.fn, VECTOR_TYPE_P (type) ? vector_cst_elt (constant, i)
                                          : component_of (constant, i)));
  return value;
}

components
vector_value (activation &body, tree constructor)
{
  tree type = TREE_TYPE (constructor), element;
  components value;
  unsigned i;
  FOR_EACH_CONSTRUCTOR_VALUE (CONSTRUCTOR_ELTS (constructor), i, element)
    for (ir_node *component : value_of (body, element))
      value.push_back (component);
  value.resize (component_count (type),
                ir_const (body.job.fn, checked_type (body, type), 0));
  return value;
}

/* Whether GCC has yet to add checks or counters to FUNCTION.  Those that it
   has added by now are obstacles like any other.  */
bool
will_be_instrumented (tree function)
{
  return sanitize_flags_p (
             SANITIZE_ADDRESS | SANITIZE_HWADDRESS | SANITIZE_THREAD, function)
         || flag_sanitize_coverage || counts_branches () || profile_flag
         || hardens_branches (function);
}

} // namespace

void
translate_body (activation &body)
{
  translation &job = body.job;
  job.is_instrumented |= will_be_instrumented (body.fun->decl);
  if (body.fun->can_throw_non_call_exceptions)
    refuse (body, DAVIT_REASON_JUMP, "-fnon-call-exceptions");
  body_graph graph (body);
  graph.flow.emit = emit_node;
  graph.flow.context = &graph;
  build_graph (
      graph, body.caller ? single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (body.fun))
                         : job.code.entry ());

  for (const auto &reached : graph.block_nodes)
    if (reached.first == reached.first->loop_father->header
        && !graph.block_nodes.count (reached.first->loop_father->latch))
      refuse (body, DAVIT_REASON_UNKNOWN_CALL, "a message in each iteration");

  ir_builder resume = job.b;
  structure_result result = ir_structure (&resume, &graph.flow);
  job.b = resume;
  if (result == STRUCTURE_IRREDUCIBLE)
    refuse (body, DAVIT_REASON_IRREDUCIBLE,
            "a label in '" + spelling (body.fun->decl) + "'");
  else if (result == STRUCTURE_TOO_DEEP)
    refuse (body, DAVIT_REASON_TOO_LARGE, "the depth of its branches");
}

components
value_of (activation &body, tree operand)
{
  switch (TREE_CODE (operand))
    {
    case SSA_NAME:
      return ssa_value (body, operand);
    case INTEGER_CST:
    case REAL_CST:
    case COMPLEX_CST:
    case VECTOR_CST:
      return constant_value (body, operand);
    case CONSTRUCTOR:
      return vector_value (body, operand);
    case OBJ_TYPE_REF:
      return value_of (body, OBJ_TYPE_REF_EXPR (operand));
    case ADDR_EXPR:
      return { address_of (body, TREE_OPERAND (operand, 0)).address };
    default:
      return load_reference (body, operand);
    }
}

ir_node *
scalar_of (activation &body, tree operand)
{
  return value_of (body, operand)[0];
}

void
assign (activation &body, tree target, const components &value)
{
  if (!target)
    return;
  if (TREE_CODE (target) != SSA_NAME)
    return store_reference (body, target, value);
  if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI (target))
    refuse (body, DAVIT_REASON_JUMP, "a variable that a jump uses");
  body.names[target] = value;
}

std::vector<ir_variable *>
new_variables (activation &body, tree type, const char *name)
{
  std::vector<ir_variable *> variables (component_count (type));
  for (ir_variable *&variable : variables)
    variable = ir_variable_new (body.job.fn, checked_type (body, type), name,
                                nullptr);
  return variables;
}

components
load_variables (activation &body, const std::vector<ir_variable *> &variables)
{
  components value;
  for (ir_variable *variable : variables)
    value.push_back (ir_variable_load (body.b, variable));
  return value;
}

void
store_variables (activation &body, const std::vector<ir_variable *> &variables,
                 const components &value)
{
  for (size_t i = 0; i < variables.size () && i < value.size (); i++)
    ir_variable_store (body.b, variables[i], value[i]);
}

} // namespace davit
