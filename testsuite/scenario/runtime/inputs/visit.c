/* The kernel of races.c.
   SPDX-License-Identifier: GPL-3.0-or-later  */

void touch (int row);
void visit (int rows, int columns, int *cells);

__attribute__ ((davit_kernel ("independent"))) void
visit (int rows, int columns, int *cells)
{
  for (int row = 0; row < rows; row++)
    {
      touch (row);
      for (int column = 0; column < columns; column++)
        cells[row * columns + column]++;
    }
}
