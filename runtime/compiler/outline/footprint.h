/* The footprint of a function, from its IR.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_FOOTPRINT_H
#define DAVIT_OUTLINE_FOOTPRINT_H

#include "abi/footprint.h"
#include "ir/binary.h"

/* Where an input's value comes from.  */
typedef struct footprint_source
{
  /* DAVIT_STEP_ARGUMENT, _OBJECT, _GRID or _UNKNOWN, and its constant.  */
  enum davit_step_op op;
  int64_t constant;
  /* The input is the address of that argument, which is only read.  */
  bool is_address;
} footprint_source;

typedef struct footprint_request
{
  const footprint_source *sources; /* By the IMM of an input.  */
  /* The accesses that lie in no region, as they were before any pass.  */
  ir_nodes host_accesses;
  unsigned flags, argument_bytes;
} footprint_request;

/* The bytes of a davit_footprint_code for FN, with its steps.  There are none
   if FN may do more than touch memory, or is too large.  FN must have been
   simplified, and is changed.  */
ir_image footprint_encode (ir_function *fn, const footprint_request *);

#endif
