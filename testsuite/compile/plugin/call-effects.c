/* A call carries what GCC knows of its effects.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-options "-fplugin-arg-davit-dump" } */

#include <stdlib.h>
#include <string.h>

__attribute__ ((davit_kernel ("independent"))) void
names (int n, char (*to)[32], char (*from)[32], long *sizes)
{
  for (int i = 0; i < n; i++)
    {
      sizes[i] = (long)strlen (from[i]);
      strncpy (to[i], from[i], 32);
      sizes[i] += strtol (to[i], NULL, 10);
    }
}

/* CHECK: {{call argmem i64 [^=]*name="strlen"}}
   CHECK: {{call argmem .* writes=1 name="strncpy"}}
   CHECK: {{call i64 .*name="strtol"}}
   { dg-final { check-dump davit-outline } } */
