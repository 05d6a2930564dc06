/* What is known of the function at an address.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_CALLEES_H
#define DAVIT_LIB_CALLEES_H

#include <stdbool.h>

#include "abi/links.h"

struct callee
{
  const struct davit_function_record *record; /* Or null.  */
  bool is_libc;                               /* As in davit_link.  */
};

/* ADDRESS may be any.  */
struct callee callee_at (const void *address);

#endif
