/* Finding the loops and functions that samples fell in.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_LOOP_MAP_H
#define DAVIT_LIB_LOOP_MAP_H

#include <stdbool.h>
#include <stdint.h>

/* Something that took TIME.  What is not known of it is null or zero.  */
struct place
{
  const char *object, *function, *file;
  unsigned line, region_line, reason, reason_line;
  /* Of a part of a variant.  */
  bool is_variant;
  const char *compared, *plan;
  int64_t time;
};

/* Its texts do not outlast the call.  */
typedef void place_visitor (const struct place *, void *context);

/* Calls VISIT on each place that has samples outside variants.  */
void loop_map_visit (place_visitor *visit, void *context);

#endif
