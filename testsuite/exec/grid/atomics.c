/* Atomic operations, where the author vouches for the loop.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdatomic.h>

#include <davit.h>

#include "test.h"

enum
{
  PROGRAMS = 200,
  BLOCK = 50,
  COUNT = PROGRAMS * BLOCK
};

/* { dg-report histogram threads } */
DAVIT_KERNEL void
histogram (atomic_int *bins, float *weights, const unsigned char *keys)
{
  for (int k = 0; k < BLOCK; k++)
    {
      int key = keys[davit_program_id (0) * BLOCK + k];
      atomic_fetch_add_explicit (&bins[key], 1, memory_order_relaxed);
      davit_atomic_add (&weights[key % 4], 0.25f);
    }
}

struct totals
{
  atomic_long sum, greatest;
  atomic_uint any, all, parity;
  atomic_ushort wrapped;
  atomic_uchar bytes[2];
  double halves;
};

/* { dg-report every_kind threads } */
DAVIT_KERNEL void
every_kind (struct totals *t, const int *x)
{
  int value = x[davit_program_id (0)];
  t->sum -= value;
  atomic_fetch_or (&t->any, value & 0x5555);
  atomic_fetch_and (&t->all, value | 0x3333);
  t->parity ^= value;
  t->wrapped += value;
  t->bytes[1]++;
  davit_atomic_add (&t->halves, value / 2.0);
  long old = atomic_load (&t->greatest);
  while (old < value
         && !atomic_compare_exchange_weak (&t->greatest, &old, value))
    continue;
}

/* Each program takes a ticket, and whichever ends last sees all the stores. */
/* { dg-report tickets threads } */
DAVIT_KERNEL void
tickets (int *taken, long *total, atomic_int *next, atomic_int *done)
{
  int ticket = (unsigned)atomic_fetch_add (next, 1) % PROGRAMS;
  taken[ticket] = ticket;
  atomic_thread_fence (memory_order_release);
  if (atomic_fetch_add_explicit (done, 1, memory_order_relaxed) < PROGRAMS - 1)
    return;
  atomic_thread_fence (memory_order_acquire);
  *total = davit_sum (taken, PROGRAMS);
}

/* { dg-report locked threads } */
DAVIT_KERNEL void
locked (long *total, atomic_flag *lock)
{
  while (atomic_flag_test_and_set (lock))
    continue;
  *total += davit_program_id (0);
  atomic_flag_clear (lock);
}

/* { dg-report vouched threads } */
DAVIT_KERNEL_WITH ("independent")
void
vouched (atomic_int *bins, const unsigned char *keys)
{
  for (int i = 0; i < COUNT; i++)
    bins[keys[i]]--;
}

/* The order of the tickets shows here, so the loop stays as it is.  */
/* { dg-report in_order absent } */
DAVIT_KERNEL void
in_order (int *taken, atomic_int *next)
{
  for (int i = 0; i < PROGRAMS; i++)
    taken[i] = atomic_fetch_add (next, 1);
}

int
main (void)
{
  unsigned char *keys = TEST_ARRAY (unsigned char, COUNT, 0, 16);
  atomic_int *bins = TEST_ZEROS (atomic_int, 16);
  float *weights = TEST_ZEROS (float, 4);
  DAVIT_LAUNCH (histogram, (PROGRAMS), bins, weights, keys);
  TEST_PRINT (bins, 16);
  TEST_PRINT (weights, 4);
  vouched (bins, keys);
  TEST_PRINT (bins, 16);

  struct totals *totals = TEST_ZEROS (struct totals, 1);
  totals->all = ~0u;
  DAVIT_LAUNCH (every_kind, (COUNT), totals,
                TEST_ARRAY (int, COUNT, -9e6, 9e6));
  TEST_PRINT (totals, 1);

  int *taken = TEST_ZEROS (int, PROGRAMS);
  long *total = TEST_ZEROS (long, 1);
  DAVIT_LAUNCH (tickets, (PROGRAMS), taken, total, &bins[0], &bins[1]);
  DAVIT_LAUNCH (locked, (PROGRAMS), total, TEST_ZEROS (atomic_flag, 1));
  /* { dg-output "total 39800" } */
  printf ("total %ld\n", *total);
  in_order (taken, &bins[0]);
  TEST_PRINT (taken, PROGRAMS);
}
