/* Neighbouring bytes at a place that each lane picks, up to the last one.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#define DEFINE(name, type, count)                                             \
  KERNEL void name (int n, float *out, const int *places, const type *image)  \
  {                                                                           \
    for (int i = 0; i < n; i++)                                               \
      {                                                                       \
        float sum = 0;                                                        \
        for (int k = 0; k < (count); k++)                                     \
          sum = sum / 3 + (float)image[(count) * (places[i] & 63) + k];       \
        out[i] = sum;                                                         \
      }                                                                       \
  }

/* { dg-report pairs vectors plan~words } */
DEFINE (pairs, uint8_t, 2)
/* { dg-report triples vectors plan~words } */
DEFINE (triples, int8_t, 3)
/* { dg-report sixes vectors plan~words } */
DEFINE (sixes, uint8_t, 6)
/* { dg-report shorts vectors plan~words } */
DEFINE (shorts, int16_t, 3)

int
main (void)
{
  enum
  {
    N = 1001
  };
  const int *places = TEST_ARRAY (int, N, 0, 64);
  float *out = TEST_ZEROS (float, 4 * N);
  pairs (N, out, places, TEST_ARRAY (uint8_t, 2 * 64, 0, 256));
  triples (N, out + N, places, TEST_ARRAY (int8_t, 3 * 64, -128, 128));
  sixes (N, out + 2 * N, places, TEST_ARRAY (uint8_t, 6 * 64, 0, 256));
  shorts (N, out + 3 * N, places, TEST_ARRAY (int16_t, 3 * 64, -999, 999));
  TEST_PRINT (out, 4 * N);
}
