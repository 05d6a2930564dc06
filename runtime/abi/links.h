/* Functions whose IR an object holds, and regions that are linked to them.
   SPDX-License-Identifier: MIT

   A region may have calls that its own unit could not see into.  libdavit
   looks each callee's address up among the records of the object that holds
   it, and then those of the callee's own symbols.  The result is a *linked*
   description: the region's, then the functions', and then a davit_link for
   each address.  It has a hash of its own, so it is a region like any other,
   and no variant of it can serve other callees.  */

#ifndef DAVIT_ABI_LINKS_H
#define DAVIT_ABI_LINKS_H

#include "abi/region.h"

/* Holds an object's records, end to end.  A DAVIT_NOTE_FUNCTIONS finds it.  */
#define DAVIT_FUNCTION_SECTION "davit_functions"

/* Holds the functions' descriptions.  */
#define DAVIT_BODY_SECTION "davit_bodies"

enum
{
  DAVIT_MAX_LINKS = 128
};

/* The head of a function's description, which is SIZE bytes in all, a multiple
   of 8.  The IR follows.  Its inputs are the parameters, and then the symbols;
   its one output is the result.  An aggregate is passed by the address of a
   copy, and one that is returned, by a first parameter.  */
struct davit_function_info
{
  uint32_t size, ir_size;
  uint16_t symbol_count; /* This much is the same in every version.  */
  uint16_t version;      /* As DAVIT_REGION_VERSION.  */
  uint16_t parameter_count;
  uint8_t is_callable; /* The machine code takes the same parameters.  */
  uint8_t flags;       /* DAVIT_REGION_RELAXED and DAVIT_REGION_USES_FLOAT.  */
  uint8_t hash[DAVIT_HASH_BYTES]; /* Of the IR and the members above.  */
};

struct davit_function_record
{
  const void *address;
  const struct davit_function_info *info;
  const void *symbols[];
};

/* Link number I is about the Ith address in the array that the frame's
   LINKS_SLOT points to.  */
struct davit_link
{
  uint32_t slot;     /* That which holds the address too; or zero.  */
  uint32_t first;    /* The first link to this address, which has the rest.  */
  uint32_t function; /* The offset of its description; or zero.  */
  uint32_t symbols;  /* The link of that function's first symbol.  */
  uint32_t is_libc;  /* It is the C library's own, and calls no one else's.  */
  uint32_t count;    /* Of all the links.  */
};

/* The links of INFO, which has DAVIT_REGION_LINKED.  */
static inline const struct davit_link *
davit_description_links (const struct davit_region_info *info)
{
  const struct davit_link *end
      = (const struct davit_link *)((const char *)info + info->size);
  return end - end[-1].count;
}

static inline const struct davit_function_info *
davit_link_function (const struct davit_region_info *info,
                     const struct davit_link *link)
{
  return (const struct davit_function_info *)((const char *)info
                                              + link->function);
}

/* What a link leads to.  */
struct davit_callee
{
  uint32_t first; /* As in davit_link.  The rest is for that one alone.  */
  uint32_t is_libc;
  const struct davit_function_info *function; /* Or null.  */
};

/* It is asked for each NUMBER from 1, in order.  LINKS is complete up to that.
 */
typedef struct davit_callee davit_resolver (void *context,
                                            const struct davit_link *links,
                                            uint32_t number);

/* The linked description, for the caller to free; null if memory is short.  */
struct davit_region_info *
davit_describe_linked (const struct davit_region_info *unlinked,
                       davit_resolver *, void *context);

#endif
