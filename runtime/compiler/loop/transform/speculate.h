/* Running a hopeful copy of a loop, and the loop itself only if that fails.
   SPDX-License-Identifier: GPL-3.0-or-later

     t = <copy>                         t = <copy>
     s = for i ...                      s = failed ? for rare i ... : t

   The copy leaves out the care for a case that seldom comes, and so may have
   lanes and threads where the loop cannot.  */

#ifndef DAVIT_LOOP_TRANSFORM_SPECULATE_H
#define DAVIT_LOOP_TRANSFORM_SPECULATE_H

#include "ir/ir.h"

/* Whether a run of LOOP leaves nothing behind but its results.  */
bool can_run_twice (const ir_node *loop);

/* Makes the first results of COPY stand for those of LOOP, which can run
   twice, and now runs only if the bool FAILED holds.  COPY and FAILED are
   ahead of it.  The caller must know that a copy which goes wrong still ends,
   and does not trap.  */
void speculate (ir_function *, ir_node *loop, const ir_node *copy,
                ir_node *failed);

#endif
