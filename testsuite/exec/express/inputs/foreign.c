/* Functions whose bodies the plugin cannot see.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "foreign.h"

double
foreign_scale (float x, signed char factor)
{
  return (double)x * factor;
}

signed char
foreign_byte (int x)
{
  return (signed char)(x * 37);
}

void
foreign_add (float *x, int amount)
{
  *x += (float)amount;
}
