/* Giving each thread its own copy of a histogram.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_HISTOGRAM_COPIES_H
#define DAVIT_MAP_CPU_HISTOGRAM_COPIES_H

#include "loop/analysis/histograms.h"

/* Adds the guards and the memory that the copies need.  */
void reserve_copies (nest *, const ir_node *loop, histogram_list *);

/* The most chunks that are worthwhile for WORK operations, given CHUNKS.  */
ir_node *limit_chunks (ir_builder *, const histogram_list *, ir_node *chunks,
                       ir_node *work);

/* Makes LOOP, which is one chunk inside PARALLEL, use the copies, and brings
   their contents home.  */
void use_copies (nest *, const histogram_list *, ir_node *parallel,
                 ir_node *loop);

#endif
