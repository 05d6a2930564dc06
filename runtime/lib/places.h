/* Where the compiler and the caches are.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_PLACES_H
#define DAVIT_LIB_PLACES_H

#include <stdint.h>

enum
{
  MAX_SHIPPED_CACHES = 16
};

struct places
{
  const char *compiler, *watcher; /* Null if there is none.  */
  uint64_t stamp;
  int cpu_level;
  const char *user_cache; /* As it is named, or null.  */

  /* The read-only caches that can be trusted, in the order of the search.  */
  const char *shipped[MAX_SHIPPED_CACHES + 1];
  int shipped_count;
};

/* Looks them up, the first time.  It calls the dynamic loader.  Null if memory
   is short.  */
const struct places *places_get (void);

/* Makes a new directory that only this user can enter, and returns its path
   for the caller to free.  There are a few places to try: *NEXT counts them,
   from 0.  Null once none is left.  */
char *places_make_temporary (unsigned *next);

#endif
