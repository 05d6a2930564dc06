/* Functions whose bodies the plugin cannot see.
   SPDX-License-Identifier: GPL-3.0-or-later  */

__attribute__ ((const)) double foreign_scale (float x, signed char factor);
__attribute__ ((const)) signed char foreign_byte (int x);
void foreign_add (float *x, int amount);
