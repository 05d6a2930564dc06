/* The naive matrix multiply, with one mark added.
   SPDX-License-Identifier: MIT

   gcc -O2 matmul.c $(pkg-config --cflags --libs davit)  */

#include <stdio.h>
#include <stdlib.h>

#include <davit.h>

DAVIT_KERNEL void
matmul (size_t n, float *c, const float *a, const float *b)
{
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++)
      {
        float sum = 0;
        for (size_t k = 0; k < n; k++)
          sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
}

/* Writes the product of two matrices to the standard output, as raw floats. */
int
main (int argc, char **argv)
{
  size_t n = argc > 1 ? strtoul (argv[1], NULL, 10) : 1500;
  float *a = calloc (3 * n * n, sizeof *a);
  if (!a)
    return EXIT_FAILURE;
  float *b = a + n * n, *c = b + n * n;
  for (size_t i = 0; i < n * n; i++)
    {
      a[i] = 1.0f / (float)(i % 97 + 1);
      b[i] = 1.0f / (float)(i % 89 + 1);
    }
  matmul (n, c, a, b);
  fwrite (c, sizeof *c, n * n, stdout);
  free (a);
}
