/* Whether two accesses can reach the same memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_ANALYSIS_DEPENDENCE_H
#define DAVIT_LOOP_ANALYSIS_DEPENDENCE_H

#include "loop/analysis/nest.h"

#define UNLIMITED INT64_MAX

/* The counter of LOOP at the second access, less that at the first, lies in
   [LEAST, MOST].  Either may be ±UNLIMITED.  */
typedef struct distance
{
  const ir_node *loop;
  int64_t least, most;
} distance;

/* The question is about one run of WITHIN, a node around both accesses.  */
typedef struct dependence_query
{
  const ir_node *within;
  distance distances[2]; /* Those without a loop say nothing.  */
  /* Unless they are null, SECOND at the second access exceeds FIRST at the
     first by at least LEAST.  */
  struct
  {
    const poly *first, *second;
    int64_t least;
  } gap;
} dependence_query;

/* The second access is in a later iteration of LOOP.  */
static inline dependence_query
carried_by (const ir_node *loop)
{
  return (dependence_query){ loop, .distances = { { loop, 1, UNLIMITED } } };
}

/* Whether the two, from one base, lie in different fields of the same kind of
   element.  This settles most pairs without isl.  */
bool in_different_fields (const memory_access *, const memory_access *);

/* False only if FIRST and SECOND never overlap in the way that HOW says.  */
bool may_coincide (nest *, const memory_access *first,
                   const memory_access *second, dependence_query how);

/* The same, where one of them writes.  */
static inline bool
may_depend (nest *n, const memory_access *first, const memory_access *second,
            dependence_query how)
{
  return (first->writes || second->writes)
         && may_coincide (n, first, second, how);
}

/* The first access that may meet an earlier or a later one as HOW says, or
   null.  Only ARRAY's are tried, unless that is null.  */
const memory_access *find_dependence (nest *, const array *,
                                      dependence_query how);

/* Frees what the questions have needed.  */
void dependence_release (nest *);

#endif
