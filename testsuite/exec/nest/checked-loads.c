/* Loads that nothing bounds, checked as they are made.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report bisect threads } */
/* { dg-cuda bisect cuda-or-reason } */
KERNEL void
bisect (int n, int *places, const int *keys, int count, const int *sorted)
{
  for (int i = 0; i < n; i++)
    {
      int low = 0, high = count;
      while (low < high)
        {
          int middle = (low + high) / 2;
          if (sorted[middle] < keys[i])
            low = middle + 1;
          else
            high = middle;
        }
      places[i] = low;
    }
}

struct node
{
  const struct node *left, *right;
  int key;
};

/* Only some iterations store.  */
/* { dg-report look_up threads } */
/* { dg-cuda look_up cuda-or-reason } */
KERNEL int
look_up (int rows, int n, int *depths, const int *keys,
         const struct node *root)
{
  int missed = 0;
  for (int row = 0; row < rows; row++)
    for (int i = 0; i < n; i++)
      {
        int depth = 0, key = keys[i] + row;
        const struct node *at = root;
        for (; at && at->key != key; depth++)
          at = key < at->key ? at->left : at->right;
        if (at)
          depths[row * n + i] += depth;
        else
          missed++;
      }
  return missed;
}

struct item
{
  int next, weight, total;
};

/* It reads other fields of the array that it writes.  */
/* { dg-report total_lists threads } */
/* { dg-cuda total_lists cuda-or-reason } */
KERNEL void
total_lists (int n, struct item *items)
{
  for (int i = 0; i < n; i++)
    {
      int total = 0;
      for (int k = items[i].next; k >= 0; k = items[k].next)
        total += items[k].weight;
      items[i].total = total;
    }
}

static inline int
hop (const int *links, int from)
{
  for (int hops = 0; hops < 40; hops++)
    from = links[from];
  return from;
}

/* The caller lets ENDS overwrite links that lead nowhere, before they are
   followed.  */
/* { dg-report stale cpu reason==overlap } */
/* { dg-cuda stale cuda-or-reason } */
KERNEL void
stale (int n, int *ends, const int *links)
{
  for (int i = 0; i < n; i++)
    ends[i] = hop (links, i);
}

/* The same, after another loop and with a sum.  */
/* { dg-report stale_later cpu reason==overlap } */
/* { dg-cuda stale_later cuda-or-reason } */
KERNEL long
stale_later (int n, int *ends, const int *links, int *counts)
{
  long sum = 0;
  for (int i = 0; i < n; i++)
    counts[i]++;
  for (int i = 0; i < n; i++)
    sum += ends[i] = hop (links, i);
  return sum;
}

/* Each iteration needs the one before, so nothing can be put off.  */
/* { dg-report chained original reason==unbounded-access } */
KERNEL void
chained (int n, int *ends, const int *links)
{
  for (int i = 1; i < n; i++)
    ends[i] = hop (links, ends[i - 1]);
}

enum
{
  N = 501
};

static const struct node *
plant (struct node *nodes, int low, int high)
{
  if (low == high)
    return NULL;
  int middle = (low + high) / 2;
  nodes[middle] = (struct node){ plant (nodes, low, middle),
                                 plant (nodes, middle + 1, high), 2 * middle };
  return &nodes[middle];
}

static int *
links_to_nowhere (void)
{
  int *links = TEST_ZEROS (int, N + 1);
  for (int i = 1; i <= N; i++)
    links[i] = 1 << 29;
  return links;
}

int
main (void)
{
  int *keys = TEST_ARRAY (int, N, 0, 2 * N), *sorted = TEST_ZEROS (int, N);
  int *out = TEST_ZEROS (int, 9 * N);
  struct item *items = TEST_ZEROS (struct item, N);
  for (int i = 0; i < N; i++)
    {
      sorted[i] = 2 * i;
      items[i] = (struct item){ i / 2 - 1, keys[i], 0 };
    }
  bisect (N, out, keys, N, sorted);
  const struct node *root = plant (TEST_ZEROS (struct node, N), 0, N);
  printf ("%d\n", look_up (9, N, out, keys, root));
  TEST_PRINT (out, 9 * N);
  total_lists (N, items);
  TEST_PRINT (items, N);

  int *links = links_to_nowhere ();
  stale (N, links + 1, links);
  TEST_PRINT (links, N + 1);
  links = links_to_nowhere ();
  printf ("%ld\n", stale_later (N, links + 1, links, keys));
  TEST_PRINT (links, N + 1);
  TEST_PRINT (keys, N);
  out[0] = 0;
  chained (N, out, TEST_ARRAY (int, N, 0, N));
  TEST_PRINT (out, N);
}
