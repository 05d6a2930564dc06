/* Streams and stencils with vector accesses, at every alignment and length.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */

#include "test.h"

#define ANY_VALUES(...)                                                       \
  __attribute__ ((davit_kernel, davit_dynamic (__VA_ARGS__)))

/* { dg-report update cuda {plan~vector accesses} } */
ANY_VALUES (1, 2, 3, 4)
void
update (int first, int end, float *y, const unsigned char *x)
{
  for (int i = first; i < end; i++)
    y[i] += (float)x[i];
}

/* { dg-report rotate_channels cuda {plan~vector accesses} } */
ANY_VALUES (1, 2) void rotate_channels (long n, unsigned char *p)
{
  for (long i = 0; i < n; i++, p += 3)
    {
      unsigned char red = p[0];
      p[0] = p[1];
      p[1] = p[2];
      p[2] = red;
    }
}

/* { dg-report relax cuda {plan~vector accesses} } */
ANY_VALUES (1, 2, 3, 4) void relax (int m, int n, float *out, const float *in)
{
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < n - 1; j++)
      out[i * n + j] = in[(i - 1) * n + j] + in[(i + 1) * n + j]
                       - in[i * n + j - 1] * in[i * n + j + 1];
}

/* { dg-report row_sums cuda {plan~vector accesses} } */
ANY_VALUES (1, 2, 3, 4)
void
row_sums (int m, int n, float *sums, const float *in)
{
  for (int i = 0; i < m; i++)
    {
      float sum = 0;
      for (int j = i % 5; j < n; j++)
        sum += in[i * n + j];
      sums[i] = sum;
    }
}

struct __attribute__ ((packed)) record
{
  char tag;
  int value;
};

/* { dg-report packed cuda } */
KERNEL void
packed (int n, struct record *all)
{
  for (int i = 0; i < n; i++)
    all[i].value += all[i].tag;
}

/* { dg-report askew cpu cuda_reason==gpu-misaligned } */
KERNEL void
askew (long n, char *out, const char *in)
{
  for (long i = 0; i < n; i++)
    {
      int word;
      __builtin_memcpy (&word, in + 4 * i, 4);
      out[i] = (char)(word % 251);
    }
}

int
main (void)
{
  enum
  {
    N = 2400
  };
  static const int lengths[] = { 1, 2, 3, 5, 18, 127, 1024, 1030, 2052 };
  float *y = TEST_ARRAY (float, N, -1, 1);
  unsigned char *bytes = TEST_ARRAY (unsigned char, 4 * N, 0, 256);
  for (unsigned i = 0; i < sizeof lengths / sizeof *lengths; i++)
    for (int shift = 0; shift < 5; shift++)
      {
        update (shift - 2, shift - 2 + lengths[i], y + 4, bytes + 16);
        update (0, lengths[i], y + shift, bytes);
        rotate_channels (lengths[i], bytes + shift);
      }
  TEST_PRINT (y, N);
  TEST_PRINT (bytes, 4 * N);

  static const int shapes[][2]
      = { { 3, 4 }, { 5, 8 }, { 39, 136 }, { 12, 135 }, { 70, 12 } };
  for (unsigned i = 0; i < sizeof shapes / sizeof *shapes; i++)
    {
      int m = shapes[i][0], n = shapes[i][1], count = m * n;
      float *in = TEST_ARRAY (float, count, -1, 1),
                              *out = TEST_ARRAY (float, count, -1, 1);
      relax (m, n, out, in);
      TEST_PRINT (out, count);
      row_sums (m, n, out, in);
      TEST_PRINT (out, m);
    }
  packed (1000, (struct record *)bytes);
  askew (N - 1, (char *)y, (char *)bytes + 1);
  TEST_PRINT (y, N);
}
