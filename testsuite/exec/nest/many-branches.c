/* An entry with 800 branches, for which GCC runs fewer passes.  */

#include "test.h"

#define STEP state = (state < salt ? state : ~state) * 3;
#define EIGHT(x) x x x x x x x x
#define TEN(x) x x x x x x x x x x

/* { dg-report scramble cpu vectors calls.cpu==1 } */
KERNEL void /* NOLINTNEXTLINE(readability-function-size) */
scramble (int rounds, int n, unsigned *restrict y, unsigned salt)
{
  unsigned state = 1;
  for (int round = 0; round < rounds; round++)
    {
      EIGHT (TEN (TEN (STEP)))
      for (int i = 0; i < n; i++)
        y[i] = y[i] * 5 + state;
    }
}

int
main (void)
{
  unsigned *y = TEST_ZEROS (unsigned, 1003);
  scramble (40, 1003, y, 0x9e3779b9);
  TEST_PRINT (y, 1003);
}
