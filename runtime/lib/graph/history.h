/* Which node last wrote each byte, and which have read it since.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_GRAPH_HISTORY_H
#define DAVIT_LIB_GRAPH_HISTORY_H

#include "lib/graph/graph.h"

/* All zeros is the empty one.  */
struct history
{
  void *tree;
  LIST (struct reading) readings;
  /* The steps that it has taken, apart from those in the tree.  */
  uint64_t effort;
};

/* Records that node NUMBER touches EXTENT, and adds to EARLIER the other nodes
   that it must follow for that, some perhaps twice.  False if memory is short;
   the history can then only be cleared.  */
bool history_add (struct history *, uint32_t number, const struct extent *,
                  number_list *earlier);

bool history_has_write (const struct history *, struct span);

void history_clear (struct history *);

#endif
