/* Exactly what a GPU wrote comes back, whatever lies between.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */
/* { dg-options "-pthread" } */

#include <pthread.h>
#include <stdatomic.h>

#include "test.h"

/* { dg-report bump cuda } */
KERNEL void
bump (long n, long stride, int *a)
{
  for (long i = 0; i < n; i++)
    a[i * stride] += 0x01010101;
}

/* { dg-report bump_some cuda } */
KERNEL void
bump_some (long n, int *restrict a, const char *restrict wanted)
{
  for (long i = 0; i < n; i++)
    if (wanted[i])
      a[i] += 3;
}

/* { dg-report bump_bytes cuda } */
KERNEL void
bump_bytes (long n, unsigned char *a)
{
  for (long i = 0; i < n; i++)
    a[2 * i] += 1;
}

/* Of every three pages, the second is unreadable and the third read-only.  */
static void
between_guard_pages (void)
{
  const long n = 70, page = sysconf (_SC_PAGESIZE);
  char *pages = test_allocate (3 * n * page);
  for (long i = 0; i < n; i++)
    if (mprotect (pages + (3 * i + 1) * page, page, PROT_NONE) != 0
        || mprotect (pages + (3 * i + 2) * page, page, PROT_READ) != 0)
      abort ();
  bump (n, 3 * page / (long)sizeof (int), (int *)pages);
  for (long i = 0; i < n; i += 23)
    test_print ("page", pages + 3 * i * page, page);
}

/* The loop's bounds run far past the array, and then the array is null.  */
static void
past_the_end (void)
{
  const long n = 20000, used = 1000;
  int *a = TEST_ARRAY (int, used, 0, 100);
  char *wanted = TEST_ZEROS (char, n);
  bump_some (n, NULL, wanted);
  TEST_FILL (wanted, used, 0, 2);
  bump_some (n, a, wanted);
  TEST_PRINT (a, used);
}

enum
{
  PAIRS = 1001
};

static unsigned char pairs[2 * PAIRS];
static atomic_bool is_over;

/* Counts in the odd bytes, and returns how often one had changed under it.  */
static void *
own_the_holes (void *unused)
{
  volatile unsigned char *bytes = pairs;
  long losses = 0;
  for (unsigned char round = 0; !is_over; round++)
    for (long i = 0; i < PAIRS; i++)
      losses += bytes[2 * i + 1]++ != round;
  return (void)unused, (void *)losses;
}

static void
beside_another_thread (void)
{
  pthread_t owner;
  void *losses;
  bump_bytes (PAIRS, pairs);
  pthread_create (&owner, NULL, own_the_holes, NULL);
  for (int call = 0; call < 50; call++)
    bump_bytes (PAIRS, pairs);
  is_over = 1;
  pthread_join (owner, &losses);
  printf ("%ld losses; %d %d\n", (long)losses, pairs[0], pairs[2 * PAIRS - 2]);
}

/* More than all the staging buffers hold.  */
static void
large (void)
{
  const long n = 5003, stride = 1021;
  int *a = TEST_ZEROS (int, n *stride);
  for (long i = 0; i < n * stride; i += 61)
    a[i] = (int)i;
  bump (n, stride, a);
  TEST_PRINT (a, n * stride);
}

int
main (void)
{
  between_guard_pages ();
  past_the_end ();
  beside_another_thread ();
  large ();
}
