/* Prints from programs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <davit.h>

DAVIT_KERNEL DAVIT_CONSTEXPR ("block", "gain") void scale (float *x, int block,
                                                           double gain)
{
  davit_static_print ("block %d, gain %g", block, gain);
  long base = (3 * davit_program_id (1) + davit_program_id (0)) * block;
  for (int k = 0; k < block; k++)
    x[base + k] = (float)((double)(base + k) * gain);
  if (block == 16 && gain < 1)
    davit_print ("%s%5.1f|%+d|%#lx|%hhu|%c 100%%\n", "x", x[base + 1], -block,
                 base << 32, (unsigned char)200, 'z');
}

int
main (int argc, char **argv)
{
  static float x[6000];
  if (argv[1])
    DAVIT_LAUNCH (scale, (3, 2000), x, 1, 3);
  for (int round = 0; round < 2 && argc == 1; round++)
    {
      DAVIT_LAUNCH (scale, (3, 2), x, 32, 0.5);
      DAVIT_LAUNCH (scale, (3, 2), x, 16, round ? 0.5 : 2);
    }
}
