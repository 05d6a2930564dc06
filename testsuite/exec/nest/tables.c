/* Small tables, which are looked up in registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report spell threads plan~table } */
KERNEL void
spell (int n, char *text, const unsigned char *bytes)
{
  static const char letters[] = "the quick brown fox jumps over a lazy dog";
  for (int i = 0; i < n; i++)
    text[i]
        = (char)(letters[bytes[i] % 41] ^ "0123456789abcdef"[bytes[i] >> 4]);
}

/* { dg-report recolour threads } */
KERNEL void
recolour (int n, unsigned char *out, const signed char *in,
          const unsigned char *middle)
{
  for (int i = 0; i < n; i++)
    out[i] = middle[in[i]];
}

/* { dg-report decode threads vectors plan~table } */
KERNEL void
decode (int n, float *out, const unsigned char *in, const float *levels,
        const short *gains, const double *scales)
{
  for (int i = 0; i < n; i++)
    out[i] = (float)((levels[in[i] & 31] * gains[in[i] >> 1])
                     / scales[in[i] % 23]);
}

/* { dg-report maybe_decode threads vectors plan~table } */
KERNEL void
maybe_decode (int n, float *out, const unsigned char *in, const float *levels)
{
  for (int i = 0; i < n; i++)
    if (in[i] > 100)
      out[i] = levels[in[i] & 15] / out[i];
}

int
main (void)
{
  enum
  {
    N = 1003
  };
  unsigned char *bytes = TEST_ARRAY (unsigned char, N, 0, 256);
  unsigned char *out = TEST_ZEROS (unsigned char, N);
  spell (N, (char *)out, bytes);
  TEST_PRINT (out, N);
  recolour (N, out, (signed char *)bytes, bytes + 128);
  TEST_PRINT (out, N);
  float *levels = TEST_ARRAY (float, 32, -1, 1), *y = TEST_ZEROS (float, N);
  short *gains = TEST_ARRAY (short, 128, -900, 900);
  double *scales = TEST_ARRAY (double, 23, 1, 2);
  decode (N, y, bytes, levels, gains, scales);
  maybe_decode (N, y, bytes, levels);
  TEST_PRINT (y, N);

  /* These tables are shorter than the indices' types allow, and end where
     memory does.  The last is not there at all.  */
  unsigned char *few = TEST_ARRAY (unsigned char, N, 0, 5);
  recolour (N, out, (signed char *)few, TEST_ARRAY (unsigned char, 5, 0, 256));
  TEST_PRINT (out, N);
  decode (N, y, few, levels + 27, gains + 125, scales + 18);
  maybe_decode (N, y, few, NULL);
  TEST_PRINT (y, N);
}
