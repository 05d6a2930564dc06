/* Working out what a whole function reads and writes.
   SPDX-License-Identifier: GPL-3.0-or-later

   It is translated as a helper is, with its own helpers inlined, and a grid
   kernel as its region is.  runtime/compiler/outline/footprint.c does the
   rest.  */

#include "passes/footprint.h"

#include "passes/outline/translation.h"

namespace davit
{
extern "C"
{
#include "outline/footprint.h"
}

namespace
{

/* Translating.  */

region
grid_loops ()
{
  region code;
  class loop *outermost = current_loops->tree_root->inner;
  basic_block *blocks = get_loop_body (outermost);
  for (unsigned i = 0; i < outermost->num_nodes; i++)
    code.add (blocks[i]);
  free (blocks);
  return code;
}

void
bind_parameter (activation &outside, activation &body, tree parameter)
{
  tree type = TREE_TYPE (parameter);
  if (AGGREGATE_TYPE_P (type))
    return copy_aggregate (outside, address_of (body, parameter), type,
                           parameter);
  components value (component_count (type));
  for (ir_node *&component : value)
    component = new_input (body.job, checked_type (body, type), parameter);
  if (!body.job.blocker)
    set_parameter (body, parameter, value);
}

void
translate_whole (translation &job)
{
  job.vouched = job.options.independent;
  activation outside (job, cfun, nullptr), body (job, cfun, &outside);
  for (tree parameter = DECL_ARGUMENTS (cfun->decl); parameter && !job.blocker;
       parameter = DECL_CHAIN (parameter))
    bind_parameter (outside, body, parameter);
  if (!job.blocker)
    translate_body (body);
}

/* Where the accesses run.  */

/* Whether each loop of FUNCTION and its helpers is in a region, given that all
   can be translated.  */
bool
has_only_regions (cgraph_node *function)
{
  std::set<cgraph_node *> seen;
  for (std::vector<cgraph_node *> work = { function }; !work.empty ();)
    {
      cgraph_node *node = work.back ();
      work.pop_back ();
      if (is_kernel (node->decl) || !seen.insert (node).second)
        continue;
      if (loops_for_fn (body_of (node->decl))->tree_root->inner)
        return false;
      for (cgraph_node *callee : called_helpers (node))
        work.push_back (callee);
    }
  return true;
}

bool
is_in_source_loop (const translation &job, const ir_node *node)
{
  while (node && !job.source_loops.count (node))
    node = ir_parent (node);
  return node;
}

ir_nodes
find_host_accesses (const translation &job)
{
  ir_nodes found = {};
  bool has_regions = has_only_regions (cgraph_node::get (cfun->decl));
  IR_FOR_EACH_NESTED (node, job.fn->body)
    if (ir_is_load_or_store (node) && ir_operand (node, 0)->op != IR_LOCAL
        && !(has_regions && is_in_source_loop (job, node)))
      VEC_PUSH (job.fn->arena, found, node);
  return found;
}

/* Where the inputs come from.  */

class source_finder
{
public:
  explicit source_finder (const grid_form *grid);

  /* Adds the source of the next input, for which a guard would evaluate
     EXPRESSION.  False if that depends on the thread.  */
  bool add (tree expression);

  std::vector<footprint_source> sources;
  std::vector<tree> objects;
  int64_t argument_bytes = 0; /* Negative if they vary.  */

private:
  std::map<tree, footprint_source> m_known;
};

source_finder::source_finder (const grid_form *grid)
{
  for (tree parameter = DECL_ARGUMENTS (cfun->decl);
       parameter && argument_bytes >= 0; parameter = DECL_CHAIN (parameter))
    {
      tree type = TREE_TYPE (parameter);
      m_known[parameter] = { component_count (type) == 1 ? DAVIT_STEP_ARGUMENT
                                                         : DAVIT_STEP_UNKNOWN,
                             argument_bytes, AGGREGATE_TYPE_P (type) };
      argument_bytes = packed_bytes (type) < 0
                           ? -1
                           : argument_bytes + packed_bytes (type);
    }
  for (unsigned axis = 0; grid && axis < grid_axes; axis++)
    m_known[grid->values[grid_axes + axis]] = { DAVIT_STEP_GRID, axis, false };
}

bool
source_finder::add (tree expression)
{
  bool is_address = TREE_CODE (expression) == ADDR_EXPR;
  tree subject = is_address ? TREE_OPERAND (expression, 0) : expression;
  if (TREE_CODE (subject) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF (subject))
    subject = SSA_NAME_VAR (subject);
  auto known = m_known.find (subject);
  if (known != m_known.end () && known->second.is_address == is_address)
    sources.push_back (known->second);
  else if (!is_address || !staticp (subject)
           || (VAR_P (subject) && DECL_THREAD_LOCAL_P (subject)))
    return false;
  else if (!VAR_P (subject) || TREE_READONLY (subject))
    sources.push_back ({ DAVIT_STEP_UNKNOWN, 0, false });
  else
    {
      sources.push_back (
          { DAVIT_STEP_OBJECT, int64_t (objects.size ()), false });
      objects.push_back (expression);
    }
  return true;
}

unsigned
footprint_flags (const translation &job)
{
  bool may_offload
      = !job.options.cpu && has_only_regions (cgraph_node::get (cfun->decl));
  return (may_offload ? 0 : DAVIT_FOOTPRINT_CPU_ONLY)
         | (job.grid ? DAVIT_FOOTPRINT_GRID : 0)
         | (job.options.relaxed ? DAVIT_FOOTPRINT_RELAXED : 0)
         | (job.options.cuda ? DAVIT_FOOTPRINT_PREFERS_GPU : 0);
}

function_footprint
encode (translation &job)
{
  source_finder finder (job.grid);
  if (finder.argument_bytes < 0)
    return {};
  if (job.grid)
    translate_region (job);
  else
    translate_whole (job);
  if (job.blocker || job.has_fence || job.fn->id_limit > max_region_size)
    return {};
  for (tree input : job.inputs)
    if (!finder.add (input))
      return {};

  opt_remove_dead (job.fn, job.fn->body);
  footprint_request request
      = { finder.sources.data (), find_host_accesses (job),
          footprint_flags (job), unsigned (finder.argument_bytes) };
  make_ssa (job.fn);
  ir_image image = footprint_encode (job.fn, &request);
  if (dump_file)
    ir_print (dump_file, job.fn, nullptr);
  return { std::string (image.bytes, image.bytes + image.size),
           finder.objects };
}

} // namespace

int64_t
packed_bytes (tree type)
{
  int64_t bytes = int_size_in_bytes (type);
  return bytes < 0 ? -1 : ROUND_UP (bytes, DAVIT_ARGUMENT_ALIGNMENT);
}

function_footprint
find_footprint ()
{
  if (POINTER_SIZE != 64 || DECL_STATIC_CHAIN (cfun->decl))
    return {};
  arena *memory = arena_new ();
  region code = grid_form_of (cfun->decl) ? grid_loops () : region ();
  translation job (memory, code);
  function_footprint found = encode (job);
  arena_free (memory);
  return found;
}

} // namespace davit
