/* Calls of libm in vectors, and on a GPU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASS_LIBM_H
#define DAVIT_PASS_LIBM_H

#include "pass/job.h"

/* Whether the variant will run with this process's libm.  */
bool is_libm_known (const jit_job *);

bool may_use_routines (const jit_job *);

/* The address of the function NAME in that libm.  */
ir_node *emit_libm_function (ir_builder *, const char *name);

/* The routine that may stand for CALL; or null.  */
const routine *exact_routine (jit_job *, const ir_node *call);

/* Gives each such call IR_LIFTED.  */
void mark_lifted_calls (jit_job *);

/* Gives each such call on a CPU's vectors its code.  */
void expand_routines (jit_job *);

/* Puts real functions in the place of cabs and cexp.  */
void expand_complex_calls (jit_job *);

/* Makes one call of each scalar sine and cosine of one angle.  */
void join_sines_and_cosines (jit_job *);

/* Spares relaxed calls on vectors the special arguments that are common.  */
void divert_special_arguments (jit_job *);

/* A bool for whether CALL is of another function than the one that IT was
   lifted from, in the libm at BASE.  */
ir_node *emit_is_interposed (ir_builder *, const ir_node *call,
                             const routine *it, ir_node *base);

#endif
