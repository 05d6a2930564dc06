/* The plugin's entry point: it registers the callbacks and the passes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc.h"

#include <plugin-version.h>

#include "passes/loop-map.h"
#include "passes/passes.h"
#include "plugin/arguments.h"
#include "plugin/attributes.h"
#include "plugin/kernel.h"
#include "plugin/operators.h"

namespace davit
{
namespace
{

struct pass_spec
{
  void (*run) ();
  const char *name, *after;
};

const pass_spec pass_specs[] = {
#define DAVIT_PASS(function, name, after) { function, name, after },
#include "passes/passes.def"
#undef DAVIT_PASS
};

class unit_pass : public simple_ipa_opt_pass
{
public:
  explicit unit_pass (const pass_spec &spec)
      : simple_ipa_opt_pass ({ SIMPLE_IPA_PASS, spec.name, OPTGROUP_LOOP,
                               TV_PLUGIN_RUN, 0, 0, 0, 0, 0 },
                             g),
        m_run (spec.run)
  {
  }

  bool
  gate (function *) final
  {
    return !in_lto_p && !seen_error ();
  }

  unsigned
  execute (function *) final
  {
    m_run ();
    return 0;
  }

private:
  void (*m_run) ();
};

class map_pass : public rtl_opt_pass
{
public:
  map_pass ()
      : rtl_opt_pass ({ RTL_PASS, "*davit-map", OPTGROUP_NONE, TV_PLUGIN_RUN,
                        0, 0, 0, 0, 0 },
                      g)
  {
  }

  unsigned
  execute (function *) final
  {
    map_instructions ();
    return 0;
  }
};

/* Each goes right after GCC's pass, so the last is registered first.  */
void
register_passes ()
{
  register_pass (new map_pass, PASS_POS_INSERT_BEFORE, "shorten", 1);
  for (size_t i = ARRAY_SIZE (pass_specs); i-- > 0;)
    {
      register_pass_info info
          = { new unit_pass (pass_specs[i]), pass_specs[i].after, 1,
              PASS_POS_INSERT_AFTER };
      register_pass (&info);
    }
}

void
on_attributes (void *, void *)
{
  register_attributes ();
}

void
on_function_parsed (void *function, void *)
{
  if (function && !error_operand_p (static_cast<tree> (function)))
    check_kernel_definition (static_cast<tree> (function));
}

/* Before GCC 14, -fdump-ipa-NAME is rejected for a plugin's pass.  */
void
enable_dumps ()
{
  for (const pass_spec &spec : pass_specs)
    g->get_dumps ()->dump_switch_p (
        ACONCAT (("ipa-", spec.name, "-optimized-missed", NULL)));
}

const struct
{
  plugin_event event;
  plugin_callback_func callback;
} callbacks[] = {
  { PLUGIN_ATTRIBUTES, on_attributes },
  { PLUGIN_FINISH_PARSE_FUNCTION, on_function_parsed },
  { PLUGIN_PRAGMAS, [] (void *, void *) { load_selection (); } },
  { PLUGIN_ALL_IPA_PASSES_START, [] (void *, void *) { note_signatures (); } },
  { PLUGIN_FINISH_UNIT, [] (void *, void *) { write_loop_map (); } },
};

/* GCC's own check also compares the arguments of `configure', which differ
   between the headers and the compiler of some distributions.  */
bool
check_version (const plugin_gcc_version &running)
{
  const struct
  {
    const char *field, *built_for, *running;
  } fields[] = {
    { "version", gcc_version.basever, running.basever },
    { "date stamp", gcc_version.datestamp, running.datestamp },
  };
  for (const auto &entry : fields)
    if (strcmp (entry.built_for, entry.running) != 0)
      {
        error_at (UNKNOWN_LOCATION,
                  "davit was built for a GCC whose %s is %s, but this one has "
                  "%s; build it again with this compiler",
                  entry.field, entry.built_for, entry.running);
        return false;
      }
  return true;
}

} // namespace
} // namespace davit

int plugin_is_GPL_compatible;

int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *version)
{
  using namespace davit;
  static plugin_info about = { DAVIT_VERSION, "see davit-plugin(7)" };

  if (!check_version (*version))
    return 1;
  parse_arguments (*plugin);
  register_callback (plugin->base_name, PLUGIN_INFO, nullptr, &about);
  for (const auto &entry : callbacks)
    register_callback (plugin->base_name, entry.event, entry.callback,
                       nullptr);
  register_passes ();
  if (plugin_arguments ().dump)
    enable_dumps ();
  return 0;
}
