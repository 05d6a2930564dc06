/* Switching optimisations off.  A back end's tests link this without the rest
   of the compiler.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <string.h>

#include "jit/compile.h"

bool
jit_enabled (const jit_job *job, const char *name)
{
  size_t length = strlen (name);
  for (const char *at = job->disabled; at && *at; at += *at == ',')
    {
      size_t word = strcspn (at, ",");
      if (word == length && memcmp (at, name, length) == 0)
        return false;
      at += word;
    }
  return true;
}
