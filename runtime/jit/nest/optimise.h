/* Finding the nests of a region, and optimising each under its guards.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_JIT_NEST_OPTIMISE_H
#define DAVIT_JIT_NEST_OPTIMISE_H

#include "jit/nest/nest.h"

/* Fits a nest that is guarded and restructured to a device.  Returns what
   stops it from being worth keeping.  */
typedef obstacle nest_mapper (nest *);

gains optimise_nests (jit_job *, nest_mapper *);

/* Puts them in the job's outcome.  */
void report_gains (jit_job *, const gains *);

#endif
