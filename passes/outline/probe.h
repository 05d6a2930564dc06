/* Translating a survey's probe from the kernel IR to GIMPLE.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_PROBE_H
#define DAVIT_PASSES_OUTLINE_PROBE_H

#include "passes/outline/writer.h"
#include "plugin/runtime.h"

namespace davit
{

/* Emits each node the first time that something needs it, so every writer
   that it is given must be dominated by those before.  */
class probe_emitter
{
public:
  /* Emits the value that belongs in a slot of the frame.  */
  typedef std::function<tree (const writer &, unsigned slot)> input_source;

  probe_emitter (const ir_function *probe, input_source source)
      : m_probe (probe), m_source (std::move (source))
  {
  }

  /* The value of the input in SLOT.  */
  tree input (const writer &, unsigned slot);

  /* The unsigned value of the probe's output for SLOT.  */
  tree output (const writer &, unsigned slot);

  /* How many operations that output takes.  */
  unsigned size_of (unsigned slot) const;

private:
  tree value (const writer &, const ir_node *);
  tree emit (const writer &, const ir_node *);
  tree emit_speculative_load (const writer &, const ir_node *);

  const ir_function *const m_probe;
  const input_source m_source;
  std::map<unsigned, tree> m_inputs;
  std::map<const ir_node *, tree> m_values;
};

} // namespace davit

#endif
