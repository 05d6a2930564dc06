/* A program that runs the case which its argument names, and checks it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CASES_H
#define CASES_H

#include <davit.h>
#include <string.h>

#include "test.h"

#define EXPECT(condition)                                                     \
  ((condition) ? (void)0                                                      \
               : (printf ("%s:%d: not %s\n", __FILE__, __LINE__, #condition), \
                  exit (1)))

struct test_case
{
  const char *name;
  void (*run) (void);
};

#define CASE(name)                                                            \
  (struct test_case) { #name, name }

#define MAIN(...)                                                             \
  int main (int argc, char **argv)                                            \
  {                                                                           \
    const struct test_case cases[] = { __VA_ARGS__, { NULL, NULL } };         \
    return run_case (cases, argc > 1 ? argv[1] : "");                         \
  }

static inline int
run_case (const struct test_case *cases, const char *name)
{
  while (cases->name && strcmp (cases->name, name) != 0)
    cases++;
  EXPECT (cases->name);
  cases->run ();
  return 0;
}

/* N numbers from zero up.  */
static inline int *
counting (long n)
{
  int *a = TEST_ZEROS (int, n);
  for (long i = 0; i < n; i++)
    a[i] = (int)i;
  return a;
}

/* Whether each A[I] is I * FACTOR + OFFSET.  */
static inline int
is_line (const int *a, long n, int factor, int offset)
{
  for (long i = 0; i < n; i++)
    if (a[i] != i * factor + offset)
      return 0;
  return 1;
}

#endif
