/* Tables of pointers to tables of pointers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <sys/mman.h>
#include <unistd.h>

#include "test.h"

enum
{
  SIDE = 21,
  CELLS = SIDE * SIDE * SIDE
};

/* One check serves the whole nest.  */
/* { dg-report smooth threads vectors {plan~^line 20: threads} } */
KERNEL __attribute__ ((noipa)) void
smooth (int n, double ***to, double ***from)
{
  for (int z = 1; z < n - 1; z++)
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++)
        to[z][y][x] = from[z - 1][y][x] + from[z + 1][y][x] + from[z][y - 1][x]
                      + from[z][y + 1][x] - 4 * from[z][y][x + 1];
}

/* { dg-report meet reason==overlap } */
KERNEL __attribute__ ((noipa)) void
meet (int n, double ***a)
{
  for (int z = 0; z < n; z++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++)
        a[z][y][x] = a[z][y][x] / 2 + z - y;
}

/* { dg-report layers threads vectors {plan~^line 42: threads} } */
KERNEL __attribute__ ((noipa)) void
layers (int count, int n, double ****a)
{
  for (int k = 0; k < count; k++)
    for (int z = 0; z < n; z++)
      for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++)
          a[k][z][y][x] *= k + x;
}

/* The first plane has no first row, and no room for a pointer to one.  */
/* { dg-report skew reason==overlap } */
KERNEL __attribute__ ((noipa)) void
skew (int n, double ***to, double ***from)
{
  for (int z = 1; z < n; z++)
    for (int y = 1; y < n; y++)
      for (int x = 0; x < n; x++)
        to[z][y][x] = from[z - 1][y][x] + from[z][y - 1][x];
}

static double ***
cube_of (double *cells)
{
  double ***planes = TEST_ZEROS (double **, SIDE);
  for (long z = 0; z < SIDE; z++)
    {
      planes[z] = TEST_ZEROS (double *, SIDE);
      for (long y = 0; y < SIDE; y++)
        planes[z][y] = cells + (z * SIDE + y) * SIDE;
    }
  return planes;
}

int
main (void)
{
  double *cells = TEST_ARRAY (double, 2 * CELLS, -1, 1);
  double ***both[] = { cube_of (cells), cube_of (cells + CELLS) };
  smooth (SIDE, both[0], both[1]);
  layers (2, SIDE, both);

  size_t page = (size_t)getpagesize ();
  char *pages = mmap (NULL, 2 * page, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect (pages, page, PROT_NONE);
  double **table = (double **)(pages + page) - 1;
  for (int y = 1; y < SIDE; y++)
    table[y] = both[1][0][y];
  both[1][0] = table;
  skew (SIDE, both[0], both[1]);

  both[0][7] = both[0][2];
  meet (SIDE, both[0]);
  TEST_PRINT (cells, 2 * CELLS);
}
