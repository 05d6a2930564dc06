/* Keeps the plugin from seeing that errno is read.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <errno.h>
#include <stdio.h>

void
print_errno (const char *after)
{
  printf ("%s: %d\n", after, errno);
  errno = 0;
}
