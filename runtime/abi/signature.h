/* What a variant assumes about the frame.
   SPDX-License-Identifier: MIT

   libdavit chooses a signature from a call's frame, and it becomes part of
   the cache key.  davit-jit relies on each fact, and checks them all on
   entry: a frame that breaks one gets DAVIT_REASON_SIGNATURE.  With no facts
   it is the general variant.  */

#ifndef DAVIT_ABI_SIGNATURE_H
#define DAVIT_ABI_SIGNATURE_H

#include <stdbool.h>
#include <stdint.h>

#include "abi/region.h"

enum
{
  DAVIT_MAX_FACTS = 48,
  /* The compiler's own, for looking at a variant.  libdavit never asks for
     it.  */
  DAVIT_ANY_LIBM = 1
};

enum davit_fact_kind
{
  /* FIRST <= slot <= SECOND, signed.  Equal bounds make it a constant.  */
  DAVIT_FACT_RANGE,
  /* The integer or pointer is a multiple of FIRST, a power of two.  */
  DAVIT_FACT_MULTIPLE,
  /* The pointer equals the one in the earlier slot FIRST.  */
  DAVIT_FACT_SAME
};

/* A hint that no fact mentions is ignored.  */
struct davit_fact
{
  enum davit_fact_kind kind;
  uint32_t slot;
  int64_t first, second;
};

enum davit_signature_flag
{
  /* Tell will_write of every store.  */
  DAVIT_SIGNATURE_VERIFY = 1 << 0,
  /* Narrow no index under a guard.  Asked for once a variant has returned
     DAVIT_REASON_WIDE_INDEX.  */
  DAVIT_SIGNATURE_WIDE = 1 << 1,
  /* The caller flushes subnormal numbers to zero.  */
  DAVIT_SIGNATURE_FLUSH = 1 << 2,
  /* Run the loops on a GPU.  */
  DAVIT_SIGNATURE_GPU = 1 << 3,
  /* There, run the whole region as one thread, under no guard.  The last
     resort for data that only the GPU has.  */
  DAVIT_SIGNATURE_SERIAL = 1 << 4,
  /* Guard no `independent' loop against overlap.  Asked for once such a guard
     has turned a grid away.  */
  DAVIT_SIGNATURE_VOUCHED = 1 << 5,
  /* The program may read the exception flags, so raise those that the source
     does, and no others.  It is never set for a relaxed region.  */
  DAVIT_SIGNATURE_FLAGS_OBSERVED = 1 << 6,
  /* Where a nest's guard fails, run the loops inside it under guards of their
     own.  Asked for once a guard against overlap has failed.  */
  DAVIT_SIGNATURE_LEVELS = 1 << 7
};

struct davit_signature
{
  uint32_t flags, fact_count;
  /* The identity of the libm that the region calls, as abi/libm.h has it; or
     zero.  */
  uint64_t libm;
  struct davit_fact facts[DAVIT_MAX_FACTS];
};

static inline bool
davit_fact_is_constant (const struct davit_fact *fact)
{
  return fact->kind == DAVIT_FACT_RANGE && fact->first == fact->second;
}

bool davit_signature_has_constant (const struct davit_signature *);

/* Whether FRAME bears out every fact.  */
bool davit_signature_holds (const struct davit_signature *,
                            const davit_slot *frame);

/* The text form, for the caller to free; null if memory is short.  It is
   "general", or a list like "s5=s4,s2=16,s3=33..2147483647,s4%16,wide".  */
char *davit_signature_text (const struct davit_signature *);

/* Reads TEXT.  False unless it is a signature for SLOT_COUNT slots.  */
bool davit_signature_parse (const char *text, uint32_t slot_count,
                            struct davit_signature *);

#endif
