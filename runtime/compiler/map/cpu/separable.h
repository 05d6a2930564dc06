/* Running a separable integer filter as two.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_SEPARABLE_H
#define DAVIT_MAP_CPU_SEPARABLE_H

#include "loop/analysis/nest.h"

void separate_filters (nest *);

#endif
