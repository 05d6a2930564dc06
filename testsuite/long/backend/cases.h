/* The back end's differential test: generated IR is interpreted lane by lane,
   and compiled, and both must write the same bytes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_BACKEND_CASES_H
#define DAVIT_BACKEND_CASES_H

#include "abi/region.h"
#include "ir/build.h"

enum
{
  MAX_LANES = 256,
  /* Of each type's pool of inputs, and of each case's output.  Both end at a
     guard page.  */
  AREA_BYTES = 128 * 1024,
  /* The frame's slot for a pool is its type.  */
  OUTPUT_SLOT = IR_SCALAR_COUNT
};

/* Making cases.  */

typedef struct random_state
{
  uint64_t bits;
} random_state;

unsigned random_below (random_state *, unsigned limit);

/* The bits of a TYPE, often of one at the edge of its range.  */
ir_int random_value (random_state *, ir_type type);

/* Cases numbered below this do one op, type and number of lanes each; the
   others are random programs.  */
unsigned grid_size (void);

ir_function *empty_function (arena *);

/* Adds case NUMBER to FN as one loop, which writes to the area in frame slot
   SLOT.  If ALIGNED, so is each access to its size, or with a mask to that of
   an element.  Returns the loop, or null if the area is too small.  */
ir_node *generate_case (ir_function *fn, unsigned number, unsigned slot,
                        bool aligned);

/* Interpreting them.  */

/* What is expected of a byte, if it is not the type of a NaN that starts
   there.  */
enum
{
  EXPECT_SAME = IR_VOID,
  EXPECT_ANYTHING = IR_BOOL
};

typedef struct expectation
{
  unsigned char bytes[AREA_BYTES], kinds[AREA_BYTES];
} expectation;

long double float_from_bits (ir_type, ir_int bits);
ir_int float_to_bits (ir_type, long double value);

/* Runs LOOP on FRAME, with its writes to AREA going to EXPECTED instead.
   False if control or an address depends on an unspecified value.  */
bool interpret (const ir_node *loop, const davit_slot *frame,
                const unsigned char *area, expectation *expected);

/* The bits of a scalar VALUE that the function's body computes.  */
ir_int interpret_value (const ir_node *value, const davit_slot *frame);

/* Their memory.  */

unsigned char *guarded_area (void);

/* Gives each type's slot of FRAME a pool of random values.  */
void fill_pools (davit_slot *frame);

/* Readies AREA for a case, with no write expected yet.  */
void clear_area (unsigned char *area, expectation *expected);

/* The first byte of AREA that is wrong, or AREA_BYTES.  */
unsigned first_difference (const unsigned char *area,
                           const expectation *expected);

#endif
