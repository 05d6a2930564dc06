/* Memory that is never freed.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_KEEP_H
#define DAVIT_LIB_KEEP_H

#include <stddef.h>

/* BYTES of zeros, or null.  It takes no lock and does not call malloc, so it
   is safe wherever a kernel is called.  */
void *keep_bytes (size_t bytes);

/* A copy of NAME, after DIRECTORY and a slash unless that is null.  */
char *keep_path (const char *directory, const char *name);

static inline char *
keep_text (const char *text)
{
  return keep_path (NULL, text);
}

#endif
