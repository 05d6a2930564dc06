/* What the original loops have at hand between the iterations of each
   outermost one.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_CHECKPOINT_H
#define DAVIT_PASSES_OUTLINE_CHECKPOINT_H

#include "passes/outline/translation.h"

namespace davit
{

/* Starts LOOP, which BODY has just entered, with a checkpoint if it is one of
   the region's outermost and the translation asks for those.  */
void add_checkpoint (activation &body, class loop *loop);

/* Adds to each checkpoint what LOCAL holds, now that it stands for VARIABLE.
   USE is what the region does with that.  */
void add_to_checkpoints (translation &, tree variable, ir_node *local,
                         const object_use &use);

/* Takes the checkpoints out of JOB's IR, as continuations_detach does.  */
continuations detach_checkpoints (translation &job);

} // namespace davit

#endif
