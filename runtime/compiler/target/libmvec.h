/* The vector forms of libm's functions that glibc's libmvec has.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TARGET_LIBMVEC_H
#define DAVIT_TARGET_LIBMVEC_H

#include "target/cpu.h"

/* The libmvec function that does NAME on COUNT registers of TYPE.  */
const char *vector_math_symbol (arena *, const cpu_target *, const char *name,
                                ir_type type, unsigned count);

/* Whether a call of libm's function NAME may have vector types.  The result is
   then within 4 ULP.  */
bool cpu_has_vector_math (const cpu_target *, const char *name);

#endif
