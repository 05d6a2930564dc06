/* Times one benchmark, and prints its best and first times and a hash.
   SPDX-License-Identifier: GPL-3.0-or-later

   Usage: PROGRAM SECONDS SCALE.  It repeats the kernel for about SECONDS, or
   runs it once if that is 0, with its sizes multiplied by SCALE.  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"

enum
{
  LEAST_RUNS = 3
};

struct result
{
  void *data, *initial;
  size_t bytes;
  struct result *next;
};

static struct result *results;
static double budget;
static double began, run_began, first, best;
static long runs;

void *
bench_allocate (size_t bytes)
{
  void *data = calloc (1, bytes ? bytes : 1);
  if (!data)
    {
      perror ("bench_allocate");
      exit (EXIT_FAILURE);
    }
  return data;
}

void *
bench_result (void *data, size_t bytes)
{
  struct result *result = bench_allocate (sizeof *result);
  *result = (struct result){ data, NULL, bytes, results };
  results = result;
  return data;
}

static void
restore_results (void)
{
  for (struct result *result = results; result; result = result->next)
    {
      if (!result->initial)
        result->initial = memcpy (bench_allocate (result->bytes), result->data,
                                  result->bytes);
      memcpy (result->data, result->initial, result->bytes);
    }
}

bool
bench_repeat (void)
{
  double time = now ();
  if (runs == 0)
    began = time;
  else if (runs == 1)
    best = first = time - run_began;
  else
    best = fmin (best, time - run_began);
  if (runs >= (budget > 0 ? LEAST_RUNS : 1) && time - began >= budget)
    return false;
  restore_results ();
  runs++;
  run_began = now ();
  return true;
}

int
main (int argc, char **argv)
{
  budget = argc > 1 ? strtod (argv[1], NULL) : 0.2;
  scale = argc > 2 ? strtod (argv[2], NULL) : 1;
  benchmark ();

  uint64_t hash = 0;
  for (struct result *result = results; result; result = result->next)
    hash = hash * 31 + test_hash (result->data, result->bytes);
  printf ("%.9f %.9f %016llx\n", best, first, (unsigned long long)hash);
  return results ? EXIT_SUCCESS : EXIT_FAILURE;
}
