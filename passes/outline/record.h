/* Storing the IR of functions, for the regions of other units.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_RECORD_H
#define DAVIT_PASSES_OUTLINE_RECORD_H

#include "passes/outline/translation.h"

namespace davit
{

struct function_record
{
  cgraph_node *node;
  ir_image description;
  std::vector<tree> symbols;
};

/* The functions that a call by address could reach.  */
std::vector<cgraph_node *> linkable_functions ();

/* Adds the current function to RECORDS if a loop could gain by its IR, and
   then to OPEN what must be settled in it.  Its loops must be in normal form.
 */
void record_function (arena *, std::vector<function_record> &records,
                      std::vector<open_statement> &open);

/* Puts RECORDS into the object, as abi/links.h describes.  */
void write_records (const std::vector<function_record> &records);

} // namespace davit

#endif
