/* Changes to a nest's scalar loops that make way for threads and vectors.
   SPDX-License-Identifier: GPL-3.0-or-later

   The steps among them are in steps.def.  Each needs the overlap guards in
   place, unless it says otherwise.  */

#ifndef DAVIT_LOOP_TRANSFORM_TRANSFORM_H
#define DAVIT_LOOP_TRANSFORM_TRANSFORM_H

#include "loop/analysis/nest.h"
#include "loop/analysis/perfect.h"

/* Makes integer sums of those of doubles that never round.  */
void make_integer_sums (nest *);

/* Drops the loads and stores that only a possible overlap had kept.  */
void drop_redundant_accesses (nest *);

/* The same, for another step's use.  Returns whether it found any.  */
bool forget_redundant_accesses (nest *);

/* Gives a loop whose body is copies of one computation only one of them.  */
void reroll_loops (nest *);

/* Makes a local of each block from malloc that is freed before long.  */
void localise_temporaries (nest *);

/* Counts a loop that a cheap recurrence ends, by running that first.  */
void count_loops_ahead (nest *);

/* Makes tables of the cheap recurrences that keep a loop serial.  */
void run_steering_ahead (nest *);

/* Makes a table of each call of libm that has few different arguments.  */
void tabulate_calls (nest *);

/* Computes afresh what a loop only remembers of its last few iterations.  */
void rematerialise_delays (nest *);

/* Makes a loop carry the element that it would load just after storing it. */
void forward_stores (nest *);

/* Makes `if (a[i] > a[best]) best = i' carry the element with its index.  */
void make_argmax (nest *);

/* Makes a `local' of each array that orders a loop only because every
   iteration fills it anew.  */
void privatise_scratch (nest *);

/* Gives rows to a flat loop over a grid, within a loop over time.  */
void refold_flat_sweeps (nest *);

/* Blocks the serial loops in which each iteration sums over the earlier ones,
   for distribute_loops to split.  */
void block_triangles (nest *);

/* Turns loops whose counters wrap round into nests, ahead of the guards.  */
void unwind_odometers (nest *);

/* Turns loops that divide their counters into nests.  This one comes before
   the guards.  */
void unflatten_loops (nest *);

/* Ends the loops of a grid's programs where their masks, such as
   `base + k < n', stop holding.  */
void bound_by_masks (nest *);

/* Makes a loop whose body runs only every so often step by that much.  */
void step_by_remainders (nest *);

/* Sets apart the one iteration of a loop that all others depend on.  */
void split_at_pivots (nest *);

/* Runs loops without their seldom branches for NaNs, and again if one was
   needed.  */
void defer_nan_tests (nest *);

/* Makes reductions of `m = m > x ? m : x' on floats.  */
void free_float_extremes (nest *);

/* Takes contractions out of the nests that they share with other work.  */
void separate_contractions (nest *);

/* Takes ordered sums out of the branches that are nearly always taken.  */
void sink_sums (nest *);

/* Splits loops, so that what is parallel is not held back by what is not.  */
void distribute_loops (nest *);

/* Whether threads can take LOOP's inner loops, as it is or after that.  */
bool is_parallel_once_cut (nest *, ir_node *loop);

/* Makes `y[i + j] += ...' go through y once.  */
void gather_scattered_sums (nest *);

/* Makes one loop of two that go through the same memory without a gap.  */
void collapse_loops (nest *);

/* Moves the four bytes of a pixel as one word, where branches choose which. */
void make_words (nest *);

/* Puts perfectly nested loops in a better order.  */
void interchange_loops (nest *);

/* Keeps in a value what a loop would load from, or store to, one address in
   every iteration.  */
void replace_by_scalars (nest *);

/* The same in LOOP alone.  Returns whether it found any.  */
bool replace_by_scalars_in (nest *, ir_node *loop);

/* The same for the integers and pointers that are only loaded, such as the end
   of a sparse row.  It asks nothing about subscripts, so it may go ahead of
   the guards that make it right.  */
void hoist_index_loads (nest *);

/* If the nest is one loop that only passes some pointers round, unrolls it so
   that they stand still.  It needs no guards.  */
void unroll_rotation (nest *);

/* Makes each loop that slides with an outer one, but is always as
   long, count from zero.  It needs no guards.  */
void normalise_windows (nest *);

/* The same in BLOCK alone.  Returns whether it found any.  */
bool normalise_windows_in (nest *, const ir_block *block);

/* Unrolls a loop over the colours of a red-black sweep, say, so that the time
   loop around it has plain sweeps.  */
void unroll_phases (nest *);

#endif
