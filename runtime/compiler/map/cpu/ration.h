/* Bounding the code that is made for a large region.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_RATION_H
#define DAVIT_MAP_CPU_RATION_H

#include "pass/job.h"

/* Marks as rare the innermost loops that the region cannot afford.  */
void ration_code (jit_job *);

#endif
