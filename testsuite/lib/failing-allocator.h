/* For a program that is linked with failing-allocator.c.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_FAILING_ALLOCATOR_H
#define DAVIT_FAILING_ALLOCATOR_H

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>

/* The program defines this.  CALLER is the code that asks for memory.  */
bool allocation_fails (const void *caller);

#endif
