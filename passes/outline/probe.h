/* Translating a survey's probe from the kernel IR to GIMPLE.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_PROBE_H
#define DAVIT_PASSES_OUTLINE_PROBE_H

#include "passes/outline/boundary.h"
#include "passes/outline/writer.h"

namespace davit
{

/* Emits each node the first time that something needs it, so every writer
   that it is given must be dominated by those before.  */
class probe_emitter
{
public:
  explicit probe_emitter (const outline &region) : m_region (region) {}

  /* The value of the region's input in SLOT.  */
  tree input (const writer &, unsigned slot);

  /* The unsigned value of the probe's output for SLOT.  */
  tree output (const writer &, unsigned slot);

private:
  tree value (const writer &, const ir_node *);
  tree emit (const writer &, const ir_node *);
  tree emit_speculative_load (const writer &, const ir_node *);

  const outline &m_region;
  std::map<unsigned, tree> m_inputs;
  std::map<const ir_node *, tree> m_values;
};

} // namespace davit

#endif
