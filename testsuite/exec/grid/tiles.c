/* The operations on tiles and on terms, against plain loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#include <davit.h>

enum
{
  SIDE = 32,
  HEIGHT = 75,
  WIDTH = 20,
  BLOCKS = (HEIGHT + SIDE - 1) / SIDE
};

typedef struct totals
{
  int columns[SIDE], least[SIDE], most[SIDE], squares, nearest, furthest;
} totals;

/* Each program multiplies its rows by their own transpose.  */
/* { dg-report gram threads vectors } */
static KERNEL void
gram (int *out, totals *all, const short *x, int height, int width)
{
  long top = davit_program_id (0) * SIDE;
  totals *own = &all[davit_program_id (0)];
  int rows[SIDE * SIDE], products[SIDE * SIDE] = { 0 };
  davit_load (rows, SIDE, SIDE, x + top * width, width, height - top, width,
              1);
  davit_sum_along (own->columns, rows, SIDE, SIDE, 0);
  davit_min_along (own->least, rows, SIDE, SIDE, 0);
  davit_max_along (own->most, rows, SIDE, SIDE, 1);
  own->squares = davit_sum_of (k, SIDE * SIDE, rows[k] * rows[k]);
  own->nearest = davit_min_of (k, SIDE, abs (rows[k] - 7));
  own->furthest = davit_max_of (k, SIDE, abs (rows[k] - 7));
  davit_dot_transposed (products, SIDE, rows, SIDE, rows, SIDE, SIDE, SIDE,
                        SIDE);
  davit_store (products, SIDE, SIDE, out + top * 5, 5, height - top, 5);
}

static int
element (const short *x, int row, int column)
{
  return row < HEIGHT && column < WIDTH ? x[row * WIDTH + column] : 1;
}

static int
count_errors (const int *out, const totals *own, const short *x, int top)
{
  int errors = 0, squares = 0, nearest = 999, furthest = 0;
  for (int i = 0; i < SIDE; i++)
    {
      int sum = 0, least = 999, most = -999;
      int distance = abs (element (x, top, i) - 7);
      for (int k = 0; k < SIDE; k++)
        {
          int down = element (x, top + k, i), across = element (x, top + i, k);
          sum += down, squares += down * down;
          least = down < least ? down : least;
          most = across > most ? across : most;
        }
      errors += own->columns[i] != sum || own->least[i] != least
                || own->most[i] != most;
      nearest = distance < nearest ? distance : nearest;
      furthest = distance > furthest ? distance : furthest;
      for (int j = 0; j < 5 && top + i < HEIGHT; j++)
        {
          int product = 0;
          for (int k = 0; k < SIDE; k++)
            product += element (x, top + i, k) * element (x, top + j, k);
          errors += out[(top + i) * 5 + j] != product;
        }
    }
  return errors + (own->squares != squares) + (own->nearest != nearest)
         + (own->furthest != furthest);
}

int
main (void)
{
  short *x = TEST_ARRAY (short, HEIGHT * WIDTH, -99, 99);
  int *out = TEST_ZEROS (int, HEIGHT * 5), errors = 0;
  totals *all = TEST_ZEROS (totals, BLOCKS);
  DAVIT_LAUNCH (gram, (BLOCKS), out, all, x, HEIGHT, WIDTH);
  for (int block = 0; block < BLOCKS; block++)
    errors += count_errors (out, &all[block], x, block * SIDE);
  /* { dg-output "^0 errors" } */
  printf ("%d errors\n", errors);
}
