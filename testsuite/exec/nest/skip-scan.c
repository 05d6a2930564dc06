/* Searches and filters, whose idle iterations are skipped with vectors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DISABLE=scans,forward-stores } */

#include "test.h"

/* { dg-report keep_large vectors serial plan~skipped } */
KERNEL int
keep_large (int n, float *kept, const float *x, float limit)
{
  int count = 0;
  for (int i = 0; i < n; i++)
    if (x[i] > limit)
      kept[count++] = x[i];
  return count;
}

/* { dg-report close_pairs vectors plan~skipped } */
KERNEL size_t
close_pairs (int n, int (*pairs)[2], size_t room, const float *x)
{
  size_t count = 0;
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      if ((x[i] - x[j]) * (x[i] - x[j]) < 1e-4f && count < room)
        {
          pairs[count][0] = i;
          pairs[count++][1] = j;
        }
  return count;
}

/* The callers promise more elements than there are.  */
/* { dg-report find vectors plan~skipped } */
KERNEL long
find (long n, const int *x, int key)
{
  for (long i = 0; i < n; i++)
    if (x[i] == key)
      return i;
  return -1;
}

/* { dg-report find_last vectors plan~skipped } */
KERNEL int
find_last (int n, const short *end, short key)
{
  int i;
  for (i = 1; i <= n; i++)
    if (end[-i] == key)
      break;
  return i;
}

/* { dg-report first_difference vectors plan~skipped } */
KERNEL int
first_difference (int n, const char *a, const char *b)
{
  int i = 0;
  while (i < n && a[i] == b[i])
    i++;
  return i;
}

/* What it appends is tested later, so nothing can be tested ahead.  */
/* { dg-report grow plan!~skipped } */
KERNEL int
grow (int n, int *queue)
{
  int end = 5;
  for (int i = 0; i < n; i++)
    if (queue[i] % 7 != 0)
      queue[end++] = queue[i] + 1;
  return end;
}

int
main (void)
{
  static const int sizes[] = { 1, 17, 48, 49, 1023, 5003 };
  for (int size = 0; size < 6; size++)
    {
      int n = sizes[size];
      float *x = TEST_ARRAY (float, n, 0, 1), *kept = TEST_ZEROS (float, n);
      for (float limit = -0.5f; limit < 1.5f; limit += 0.49f)
        printf ("%d\n", keep_large (n, kept, x, limit));
      TEST_PRINT (kept, n);

      int *numbers = TEST_ARRAY (int, n, 0, 1000);
      printf ("%ld\n", find (n, numbers, -1));
      numbers[n - 1] = -1;
      printf ("%ld\n", find (n + 100, numbers, -1));
      printf ("%ld\n", find (n + 100, numbers, numbers[n / 2]));

      short *halves = TEST_ARRAY (short, n, 0, 1000);
      halves[0] = -1;
      printf ("%d\n", find_last (n + 100, halves + n, -1));

      char *a = TEST_ZEROS (char, n), *b = TEST_ZEROS (char, n + 5);
      printf ("%d\n", first_difference (n, a, b));
      a[n - 1] = 1;
      printf ("%d\n", first_difference (n + 100, a, b));
    }

  float *x = TEST_ARRAY (float, 301, 0, 1);
  int *pairs = TEST_ZEROS (int, 4000);
  printf ("%zu\n", close_pairs (301, (void *)pairs, 2000, x));
  printf ("%zu\n", close_pairs (301, (void *)pairs, 77, x));
  TEST_PRINT (pairs, 4000);

  int *queue = TEST_ARRAY (int, 505, 1, 99);
  printf ("%d\n", grow (500, queue));
  TEST_PRINT (queue, 505);
}
