/* Integer values as polynomials in the values that cannot be looked into.
   SPDX-License-Identifier: GPL-3.0-or-later

   `(i * n + j) * 4' is 4·i·n + 4·j, whatever widths the source computed it
   in.  An atom is an IR value read as a signed number.  Polynomials never
   change.  Null stands for one that grew too large, and every operation passes
   it on.  */

#ifndef DAVIT_ANALYSIS_POLY_H
#define DAVIT_ANALYSIS_POLY_H

#include "analysis/range.h"
#include "ir/build.h"

enum
{
  POLY_MAX_DEGREE = 6
};

typedef struct poly_term
{
  int64_t coefficient;
  unsigned degree;
  ir_node *atoms[POLY_MAX_DEGREE]; /* By rising id.  */
} poly_term;

/* The highest degree comes first, and so the constant last.  */
typedef struct poly
{
  unsigned count;
  poly_term terms[];
} poly;

#define POLY_FOR_EACH(term, p)                                                \
  for (const poly_term *term = (p)->terms; (term) < (p)->terms + (p)->count;  \
       (term)++)

/* What is known about a function's integers.  */
typedef struct algebra
{
  ir_function *fn;
  range_analysis *ranges;
  ir_map polys, polys_modulo;
  struct made_bound *made_bounds; /* See bounds.c.  */
  unsigned made_bound_count;
} algebra;

/* Starts afresh, which is how new flags and bounds get noticed.  */
void algebra_reset (algebra *, ir_function *);

/* Whether NODE is a sum or a product.  */
bool is_ring_op (const ir_node *node);

/* Exactly the signed VALUE; never null.  */
const poly *poly_of (algebra *, ir_node *value);

/* Splits POINTER into the pointer that it was derived from, which it returns,
   and the bytes added since.  */
ir_node *poly_of_address (algebra *, ir_node *pointer, const poly **offset);

const poly *poly_constant (algebra *, int64_t value);
const poly *poly_atom (algebra *, ir_node *atom);
const poly *poly_from_term (algebra *, const poly_term *);
const poly *poly_add (algebra *, const poly *, const poly *);
const poly *poly_subtract (algebra *, const poly *, const poly *);
const poly *poly_multiply (algebra *, const poly *, const poly *);
const poly *poly_scale (algebra *, const poly *, int64_t factor);
const poly *poly_shift (algebra *, const poly *, int64_t addend);

/* Null unless the positive DIVISOR divides every coefficient.  */
const poly *poly_divide (algebra *, const poly *, int64_t divisor);

/* C, where P is C·ATOM + *REST and no term of *REST has ATOM.  REST may be
   null.  */
const poly *poly_factor (algebra *, const poly *p, const ir_node *atom,
                         const poly **rest);

/* Orders terms by their atoms alone; zero if those are the same.  */
int poly_term_compare (const poly_term *, const poly_term *);

/* Whether DIVIDEND has every atom of DIVISOR.  If so, *QUOTIENT gets its
   other atoms and its coefficient.  */
bool poly_term_divide (const poly_term *dividend, const poly_term *divisor,
                       poly_term *quotient);

/* Whether some atom is defined inside CONTROL.  */
bool poly_term_varies (const poly_term *, const ir_node *control);
bool poly_varies (const poly *, const ir_node *control);

/* Whether some atom is a key of SET.  */
bool poly_has_atom_in (const poly *, const ir_map *set);

bool poly_equal (const poly *, const poly *);
int64_t poly_constant_term (const poly *);

/* Whether P is a constant.  VALUE, unless null, gets it.  */
bool poly_is_constant (const poly *p, int64_t *value);

/* What the atoms' ranges say about P.  The bounds stop at ±2^100.  */
value_range poly_range (algebra *, const poly *p);

/* Computes P as an i64, modulo 2^64.  MAP, unless null, renames the atoms.  */
ir_node *poly_emit (ir_builder *, const poly *p, const ir_map *map);

int64_t greatest_common_divisor (int64_t, int64_t);

#endif
