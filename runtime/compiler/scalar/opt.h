/* The scalar passes, which the plugin and davit-jit share.
   SPDX-License-Identifier: GPL-3.0-or-later

   None changes a result, relaxed or not, and none assumes that two pointers
   differ unless the IR says so.  A pass that takes a SCOPE changes only that
   block and what is inside it, but uses what it can learn from the blocks
   around it.  The values that SCOPE's yield gives may be replaced by equal
   ones.  */

#ifndef DAVIT_SCALAR_OPT_H
#define DAVIT_SCALAR_OPT_H

#include "ir/ir.h"

/* Folds constants, applies identities and value ranges, shares common
   expressions and repeated loads, turns cheap pure branches into selects,
   minima and maxima, and drops dead code, until nothing changes.  Takes
   vectors too.  */
void opt_simplify (ir_function *, ir_block *scope);

/* Shares common pure expressions, and nothing else.  */
void opt_share_values (ir_function *, ir_block *scope);

/* Whether the caller knows that two accesses never meet.  */
typedef bool opt_apart_test (const void *context, const ir_node *,
                             const ir_node *);

/* Drops loads of what is known and stores that are overwritten, as
   opt_simplify does, but with what ARE_APART knows.  Returns whether it found
   any.  */
bool opt_drop_repeated_accesses (ir_function *, ir_block *scope,
                                 opt_apart_test *are_apart,
                                 const void *context);

/* Drops unused nodes, results and carried values, and nothing else.  */
void opt_remove_dead (ir_function *, ir_block *scope);

/* Turns each `local' that is only loaded and stored, at constant offsets,
   into SSA values.  */
void opt_promote_locals (ir_function *, ir_block *scope);

/* Moves each node that can be speculated out of the loops that it does not
   depend on, but not out of SCOPE or of a `parallel'.  A division moves too,
   in a form that cannot trap; and what sets errno, if the loop always runs
   it.  */
void opt_hoist_invariants (ir_function *, ir_block *scope);

/* Moves NODE in that way to just ahead of PLACE, where its operands are known.
   Returns whether it could.  */
bool opt_hoist_before (ir_function *, ir_node *node, ir_node *place);

/* Turns each `while' that has a counter and an invariant bound into a `for'
   with step 1, and every value that a `for' advances by an invariant amount
   into an expression in its counter, inside the loop and after it.  Where that
   is right only if the counter does not wrap, and ranges cannot tell, an `if'
   chooses between the `for' and a `while' with IR_RARE.  SCOPE must have
   been simplified, and is so afterwards.  */
void opt_count_loops (ir_function *, ir_block *scope);

/* Replaces loops of a few constant iterations by copies of their bodies, and
   then simplifies.  */
void opt_unroll_small (ir_function *, ir_block *scope);

/* Does that to LOOP, a `for' that has constant bounds and no early exit.  */
void opt_unroll_loop (ir_function *, ir_node *loop);

/* Takes the selects that stand for a `break' off the chains that loops carry.
   It hides reductions, so it comes last.  */
void opt_free_exits (ir_function *, ir_block *scope);

/* Guesses that LOOP does not write the integers and pointers that it loads
   from invariant addresses (img->w), and replaces those loads by speculative
   loads just ahead of it.  Returns the speculative loads: the caller must
   prove the guess.  */
ir_nodes opt_speculate_invariants (ir_function *, ir_node *loop);

/* Drops the tests that only say whether a loop has iterations.  */
void opt_unguard_loops (ir_function *, ir_block *scope);

/* The stores to an input with IR_PRIVATE that nothing may read.  */
ir_nodes opt_find_dead_stores (ir_function *);

#endif
