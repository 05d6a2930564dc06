/* Integers and pointers as sums of scaled terms.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_LINEAR_H
#define DAVIT_ANALYSIS_LINEAR_H

#include "ir/ir.h"

enum
{
  MAX_LINEAR_TERMS = 8
};

typedef struct linear_term
{
  ir_node *value;
  bool is_unsigned; /* How VALUE widens to 64 bits.  */
  int64_t scale;
} linear_term;

/* A sum that equals a value in as many bits as that has.  Terms are in a
   fixed order.  */
typedef struct linear_form
{
  linear_term terms[MAX_LINEAR_TERMS];
  unsigned count;
  int64_t constant;
  bool exact; /* It also equals the signed value, without wrapping.  */
} linear_form;

/* VALUE has at most 64 bits in a lane.  */
linear_form linear_form_of (ir_node *value);

/* LEFT - RIGHT.  Fails if that has too many terms.  */
bool linear_difference (ir_node *left, ir_node *right, linear_form *);

/* Puts in place of term INDEX of FORM, which has 64 bits, the sum for the
   equal VALUE.  Fails, and spoils FORM, if there are then too many terms.  */
bool linear_substitute (linear_form *form, unsigned index, ir_node *value);

/* Whether A and B differ by a constant.  */
bool linear_same_terms (const linear_form *a, const linear_form *b);

#endif
