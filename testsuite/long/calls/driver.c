/* Calls each generated kernel on arguments that suit it, and on hostile ones.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "calls.h"
#include "test.h"

double
opaque (double x)
{
  return x + table[errors++ & 7];
}

void
report_error (const char *what)
{
  errors += what[0];
}

enum trouble
{
  NONE,
  SAME_ARRAYS,
  WRITES_TABLE,
  SHORT_VIEW, /* And a low limit.  */
  OTHER_CALLEES,
  OPAQUE_CALLEES,
  TROUBLES
};

static void
call (const struct listing *it, enum trouble trouble)
{
  static const struct methods usual = { bend, fill_row },
                              other = { tick, add_row };
  int n = 34 + (int)(test_random () % 20), m = 33 + (int)(test_random () % 30);
  size_t count = (size_t)(n + 2) * (size_t)m;
  double *a = trouble == WRITES_TABLE
                  ? table
                  : TEST_ZEROS (double, count),
                                *b = trouble == SAME_ARRAYS
                                         ? a
                                         : TEST_ARRAY (double, count, -2, 2);
  TEST_FILL (table, TABLE_SIZE, -1, 1);
  TEST_FILL (a, count, -2, 2);
  struct matrix view
      = { (size_t)n - (trouble == SHORT_VIEW), (size_t)m,
          trouble == SAME_ARRAYS ? a : TEST_ARRAY (double, count, -2, 2) };
  double (*f) (double) = trouble == OTHER_CALLEES    ? tick
                         : trouble == OPAQUE_CALLEES ? opaque
                                                     : twice_waved;
  struct object object = { trouble == OTHER_CALLEES ? &other : &usual, f };
  double result = it->run (n, m, m - 2 * (trouble == SHORT_VIEW), a + m, b + m,
                           &view, &object, f);
  printf ("\nkernel %d, trouble %d: %a %d %llx %llx %llx\n", it->seed, trouble,
          result, errors, (unsigned long long)test_hash (a, count * sizeof *a),
          (unsigned long long)test_hash (b, count * sizeof *b),
          (unsigned long long)test_hash (view.data, count * sizeof *a));
}

int
main (void)
{
  for (const struct listing *it = listings; it->run; it++)
    for (int trouble = NONE; trouble < (it->is_threaded ? 1 : TROUBLES);
         trouble++)
      call (it, (enum trouble)trouble);
}
