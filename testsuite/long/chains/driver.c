/* Calls generate.py's kernels on random lists, and prints how many calls were
   valid.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <setjmp.h>
#include <string.h>

#include "chains.h"
#include "test.h"

enum
{
  NODES = 5,
  LENGTH = 70,
  CALLS = 300
};

static jmp_buf invalid;
static node nodes[NODES];

const node *
followed (const node *pointer)
{
  if (!pointer)
    longjmp (invalid, 1);
  return pointer;
}

static const node *
random_link (void)
{
  return test_random () % 4 ? &nodes[test_random () % NODES] : NULL;
}

/* Returns whether the call was valid.  */
static int
call_both (unsigned number)
{
  static int expected[LENGTH], got[LENGTH];
  static unsigned char in[LENGTH];
  for (node *it = nodes; it < nodes + NODES; it++)
    {
      it->left = random_link ();
      it->right = random_link ();
      it->count = (int)(test_random () % 3);
      it->flag = (int)(test_random () % 2);
      TEST_FILL (it->table, 4, 0, 100);
    }
  TEST_FILL (in, LENGTH, 0, 256);
  memset (expected, 0, sizeof expected);
  memset (got, 0, sizeof got);
  const node *p = random_link (), *q = random_link ();
  int mode = (int)(test_random () % 8);
  if (setjmp (invalid))
    return 0;
  checked_all[number](LENGTH, expected, in, p, q, mode);
  chain_all[number](LENGTH, got, in, p, q, mode);
  if (memcmp (expected, got, sizeof got) != 0)
    {
      printf ("kernel number %u is wrong\n", number);
      exit (EXIT_FAILURE);
    }
  return 1;
}

int
main (void)
{
  long valid = 0;
  for (unsigned number = 0; chain_all[number]; number++)
    for (int call = 0; call < CALLS; call++)
      valid += call_both (number);
  printf ("%ld valid calls\n", valid);
}
