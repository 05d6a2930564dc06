/* Runs the grid kernels of this folder, and prints a few of their results.
   SPDX-License-Identifier: MIT

   gcc -O2 main.c $(pkg-config --cflags --libs davit) -lm  */

#include <stdio.h>

#include "add.h"
#include "attention.h"
#include "layernorm.h"
#include "matmul.h"
#include "softmax.h"

enum
{
  SIDE = 300,
  COUNT = SIDE * SIDE
};

static float x[COUNT], y[COUNT], z[COUNT];

static void
show (const char *name)
{
  printf ("%-9s", name);
  for (long i = 0; i < COUNT; i += COUNT / 4 - 1)
    printf (" %15.9g", z[i]);
  putchar ('\n');
}

int
main (void)
{
  for (unsigned i = 0; i < COUNT; i++)
    {
      x[i] = davit_random_uniform (1, i);
      y[i] = davit_random_uniform (2, i);
    }
  add (z, x, y, COUNT);
  show ("add");
  softmax (z, x, SIDE, SIDE);
  show ("softmax");
  layernorm (z, x, y, y + SIDE, SIDE, SIDE);
  show ("layernorm");
  matmul (z, x, y, SIDE, SIDE, SIDE);
  show ("matmul");
  attention (z, x, y, y, SIDE / 64, SIDE, 64);
  show ("attention");
}
