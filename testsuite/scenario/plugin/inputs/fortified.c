/* Usage: fortified CASE BYTES.  Each case has room for 16.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#include <string.h>

enum
{
  N = 4000
};

static char source[N + 64], first[16], second[16], table[N][16];

KERNEL __attribute__ ((noipa)) long
into_global (long n, size_t bytes)
{
  long sum = 0;
  for (long i = 0; i < n; i++)
    {
      memcpy (first, source + i, bytes);
      for (int k = 0; k < 16; k++)
        sum += first[k];
    }
  return sum;
}

KERNEL __attribute__ ((noipa)) long
into_local (long n, size_t bytes)
{
  long sum = 0;
  for (long i = 0; i < n; i++)
    {
      char own[16] = { 0 };
      memmove (own, source + i, bytes);
      sum += own[i & 15];
    }
  return sum;
}

KERNEL __attribute__ ((noipa)) long
into_either (long n, size_t bytes)
{
  long sum = 0;
  for (long i = 0; i < n; i++)
    {
      memset (source[i] & 1 ? first : second, source[i], bytes);
      for (int k = 0; k < 16; k++)
        sum += first[k] * second[k];
    }
  return sum;
}

KERNEL __attribute__ ((noipa)) long
into_heap (long n, size_t bytes)
{
  char *block = calloc (16, 1);
  long sum = 0;
  for (long i = 0; i < n; i++)
    {
      memcpy (block, source + i, bytes);
      for (int k = 0; k < 16; k++)
        sum += block[k];
    }
  free (block);
  return sum;
}

__attribute__ ((weak)) char replaceable[16];

KERNEL __attribute__ ((noipa)) long
into_weak (long n, size_t bytes)
{
  long sum = 0;
  for (long i = 0; i < n; i++)
    {
      memcpy (replaceable, source + i, bytes);
      for (int k = 0; k < 16; k++)
        sum += replaceable[k];
    }
  return sum;
}

KERNEL __attribute__ ((noipa)) long
afterwards (long n, size_t bytes)
{
  char *chosen = first;
  for (long i = 0; i < n; i++)
    if (source[i] == 'z')
      chosen = second;
  memcpy (chosen, source, bytes);
  return first[0] + second[0];
}

/* Nothing is known of ROWS, so nothing is checked.  */
KERNEL __attribute__ ((noipa)) void
copy_rows (long n, char *rows, size_t bytes)
{
  for (long i = 0; i < n; i++)
    if (source[i] & 1)
      memcpy (rows + i * 16, source + i, bytes & 15);
}

int
main (int argc, char **argv)
{
  long (*const cases[]) (long, size_t)
      = { into_global, into_local, into_either,
          into_heap,   into_weak,  afterwards };
  if (argc != 3)
    return EXIT_FAILURE;
  size_t bytes = strtoul (argv[2], NULL, 10);
  TEST_FILL (source, sizeof source, 0, 100);
  printf ("%ld\n", cases[strtol (argv[1], NULL, 10)](N, bytes));
  copy_rows (N, table[0], bytes - 1);
  TEST_PRINT (table, N);
}
