/* Calls scale.c.
   SPDX-License-Identifier: GPL-3.0-or-later  */

void scale (int n, float *x);

int
main (void)
{
  static float x[1000];
  scale (1000, x);
  return x[999] != 1;
}
