/* The table of a global alignment of two sequences.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

static int
max (int a, int b)
{
  return a > b ? a : b;
}

BENCH_KERNEL void
align (int m, int n, int score[m + 1][n + 1], const char *a, const char *b)
{
  for (int i = 0; i <= m; i++)
    score[i][0] = -2 * i;
  for (int j = 0; j <= n; j++)
    score[0][j] = -2 * j;
  for (int i = 1; i <= m; i++)
    for (int j = 1; j <= n; j++)
      {
        int pair = score[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 3 : -1);
        int gap = max (score[i - 1][j], score[i][j - 1]) - 2;
        score[i][j] = max (pair, gap);
      }
}

void
benchmark (void)
{
  int m = bench_size (2300), n = bench_size (2500);
  char *a = INPUT (char, m, 0, 4);
  char *b = INPUT (char, n, 0, 4);
  void *score = OUTPUT (int, (m + 1) * (n + 1));
  while (bench_repeat ())
    align (m, n, score, a, b);
}
