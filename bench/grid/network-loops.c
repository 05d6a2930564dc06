/* What network.c does, as plain calls.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "network.h"

void
benchmark (void)
{
  struct problem it;
  make_problem (&it);
  time_calls (&it);
}
