/* The run-time checks that let the analysis see more.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_GUARD_GUARDS_H
#define DAVIT_LOOP_GUARD_GUARDS_H

#include "loop/analysis/nest.h"

/* Requires that unsigned index arithmetic does not wrap, and marks it so.  */
void guard_against_wrapping (nest *);

/* Requires that 64-bit counters and subscripts fit in 32 bits, and so does
   what is divided or converted to a float, which it marks so.  */
void guard_narrow_indices (nest *);

/* Requires that what is written through one array is not reached through
   another, nor by a speculative load.  Gives up if that cannot be checked.  */
void guard_against_overlap (nest *);

/* Stores VALUE at OFFSET in a RECORD for libdavit.  */
void set_field (ir_builder *, ir_node *record, size_t offset, ir_node *value);

/* Sets the fields of a davit_extent that say how its pointers lie.  */
void set_rows (ir_builder *, ir_node *record, ir_node *rows, int64_t step,
               ir_node *certain);

/* Finds the least and greatest OFFSET in BLOCK, with an inspector if need be.
 */
bool find_offsets (nest *, const poly *offset, const ir_block *block,
                   interval *found);

/* Fills in RECORD, a davit_extent, with the BYTES from BASE; or, if that is
   null, one record for each table on the way to the rows that ACCESSES reach.
   False if those cannot be found.  */
bool describe_extent (nest *, bounder *, ir_node *base,
                      const access_list *accesses, interval bytes,
                      bool written, ir_node *record);

/* Whether SPLITTING would separate any of the nest's accesses.  */
bool would_split (nest *, splitting);

/* Whether A's footprint can be found without an inspection.  */
bool is_plainly_bounded (nest *, const memory_access *a);

/* Finds the bytes that A reaches, from its base and up to just past them,
   inspecting the data if need be.  */
bool find_footprint (nest *, const memory_access *a, interval *);

/* Finds the least and greatest values of ATOM by running just the part of the
   nest that computes it, and adds them to INSPECTED.  False if that part
   depends on what the nest writes.  */
bool inspect (nest *, ir_node *atom);

/* Folds VALUE into an IR_SMIN or IR_SMAX that SCOPE, an `if' around it,
   results in.  */
ir_node *track (ir_function *, ir_node *value, ir_op, const ir_node *scope);

/* Gives an independent version to each loop whose iterations can be seen, just
   ahead of it, to keep to rising parts of what they write.  */
void check_rising_parts (nest *);

/* Makes guards of the assertions that bounds can decide.  */
void check_assertions_ahead (nest *);

#endif
