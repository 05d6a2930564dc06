/* The kernels of small.c.
   SPDX-License-Identifier: GPL-3.0-or-later  */

struct image
{
  int width, height;
  const unsigned char *pixels;
};

void saxpy (int n, float a, float *y, const float *x);
void matmul (long m, long n, long l, float *c, const float *a, const float *b);
void jacobi (int steps, int n, float a[n][n], float b[n][n]);
int brightest (const struct image *);
void fixed_size (float *restrict y, const float *restrict x);
