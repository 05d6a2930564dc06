/* Relying on a signature's facts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASS_SPECIALISE_H
#define DAVIT_PASS_SPECIALISE_H

#include "ir/build.h"
#include "pass/job.h"

/* The value of TYPE in frame slot SLOT, with what the signature says about it
   built in at B.  Null if the signature says nothing.  */
ir_node *specialised_slot (const jit_job *, ir_builder *b, unsigned slot,
                           ir_type type);

#endif
