/* Which facts about a frame are worth compiling for.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_ABI_POLICY_H
#define DAVIT_ABI_POLICY_H

#include "abi/signature.h"

enum
{
  /* A slot that shows more values than this is no longer made a constant.  */
  DAVIT_MAX_CONSTANTS = 4,
  /* The same for a slot marked davit_constexpr.  */
  DAVIT_MAX_CONSTEXPR = 32
};

/* How much a signature says.  Each says all that the next one does.  */
enum davit_precision
{
  DAVIT_PRECISION_MULTIPLES, /* What is a multiple of 16.  */
  DAVIT_PRECISION_CONSTANTS, /* Small counts and strides, divisors, flags.  */
  DAVIT_PRECISION_SIGNS,     /* What is not negative, and fits 32 bits.  */
  DAVIT_PRECISION_SHAPE,     /* Which pointers are equal; which hints exist. */
  DAVIT_PRECISION_NONE
};

/* The values that one slot has had, as a size or as a possible constant.  */
struct davit_slot_history
{
  /* One more than the slot's limit once it has been passed.  */
  uint32_t count;
  bool wanted_constant, was_uneven; /* At any time; no multiple of 16.  */
  int64_t values[DAVIT_MAX_CONSTEXPR];
};

/* Adds FRAME to HISTORY, which has an element for each slot.  */
void davit_history_add (struct davit_slot_history *history,
                        const struct davit_region_info *,
                        const davit_slot *frame);

/* The name of a davit_constexpr slot that has passed its limit, or null.  */
const char *davit_history_capped (const struct davit_slot_history *history,
                                  const struct davit_region_info *);

/* The precision for a region's next variant, when it has VARIANTS.  */
enum davit_precision
davit_next_precision (const struct davit_slot_history *history,
                      const struct davit_region_info *, unsigned variants);

/* Fills in the facts of SIGNATURE, whose flags are set.  Without a HISTORY it
   has no constants.  */
void davit_choose_facts (struct davit_signature *signature,
                         const struct davit_region_info *,
                         const davit_slot *frame, enum davit_precision,
                         const struct davit_slot_history *history);

/* A digest of what DAVIT_PRECISION_SHAPE says.  A variant made for one shape
   is right for another if its facts hold, but may be much slower.  */
uint64_t davit_frame_shape (const struct davit_region_info *,
                            const davit_slot *frame);

#endif
