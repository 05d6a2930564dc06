/* Finding the nests of a region, and optimising each under its guards.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_OPTIMISE_H
#define DAVIT_LOOP_OPTIMISE_H

#include "loop/steps.h"

gains optimise_nests (jit_job *, const loop_pipeline *);

/* Puts them in the job's outcome.  */
void report_gains (jit_job *, const gains *);

/* For a mapper that has found nothing to do.  It blames the first thing that
   was in the way of threads.  */
void give_up_for_no_gain (nest *);

/* Adds to TOTAL why LOOP gets no threads.  */
void note_serial (arena *, gains *total, const ir_node *loop, obstacle why);

#endif
