/* A masked store of 8 bytes is one of 16, whose mask must have 8 zeros more.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

enum
{
  ROWS = 40,
  COLUMNS = 8,
  DEPTH = 4
};

/* { dg-report mark cpu } */
KERNEL void
mark (int rows, int flag, uint8_t *y, const uint8_t *x, const uint8_t *limit)
{
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < COLUMNS; j++)
      for (int k = 0; k < DEPTH; k++)
        if (x[(i * COLUMNS + j) * DEPTH + k] < limit[i]
            && flag != (i >= 2 ? limit[i - 2] : 1))
          y[i * COLUMNS + j] = (uint8_t)(k + flag);
}

int
main (void)
{
  uint8_t *y = TEST_ZEROS (uint8_t, ROWS * COLUMNS);
  mark (ROWS, 5, y,
        TEST_ARRAY (uint8_t, ROWS * COLUMNS * DEPTH, 0, 255),
                    TEST_ARRAY (uint8_t, ROWS, 1, 255));
  TEST_PRINT (y, ROWS * COLUMNS);
}
