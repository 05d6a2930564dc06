/* Calls of libm that have vectors, and keep libm's bits.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASS_LIBM_H
#define DAVIT_PASS_LIBM_H

#include "pass/job.h"

/* The routine that may stand for CALL; or null.  */
const routine *exact_routine (jit_job *, const ir_node *call);

/* Gives each such call on vectors its code.  */
void expand_routines (jit_job *);

#endif
