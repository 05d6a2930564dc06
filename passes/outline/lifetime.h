/* Where a function uses its variables that live in memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_LIFETIME_H
#define DAVIT_PASSES_OUTLINE_LIFETIME_H

#include "plugin/gcc.h"

namespace davit
{

struct mention
{
  gimple *statement;
  basic_block block; /* For a PHI, the one that the value comes from.  */
  bool takes_address;
};

/* The places in FUN that name VARIABLE, other than to start or end its
   scope.  */
std::vector<mention> mentions_of (function *fun, tree variable);

/* The innermost loop of FUN in which each iteration has a VARIABLE of its own,
   because its scope lies inside; or null.  */
class loop *owning_loop (function *fun, tree variable);

/* The blocks that may run after one of WAYS is taken, and before.  */
std::set<basic_block> blocks_after (const std::vector<edge> &ways);
std::set<basic_block> blocks_before (const std::vector<edge> &ways);

} // namespace davit

#endif
