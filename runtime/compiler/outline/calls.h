/* Whether linking could gain, judged ahead of time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_CALLS_H
#define DAVIT_OUTLINE_CALLS_H

#include "ir/ir.h"

/* Whether each unseen call of LOOP, a `for', may turn out to leave it a
   parallel form.  INNER_GAINS says that a loop inside gains by itself.  */
bool calls_look_promising (arena *, const ir_node *loop, bool inner_gains);

/* Whether a parallel loop might call FN.  */
bool is_worth_linking (const ir_function *fn, bool shows_progress);

#endif
