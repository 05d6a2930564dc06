/* Times one benchmark for the GPU kit.
   SPDX-License-Identifier: GPL-3.0-or-later

   Usage: PROGRAM SECONDS SCALE [resident|settled [LIMIT]].  It runs the kernel
   once and prints a line about the results.  When a line comes on its input,
   it repeats the kernel for SECONDS and prints the best time.  It ends when
   its input does.  So many can start up together, and still be timed alone.

   With `settled', the arrays stay on the host, but the GPU is already in use,
   and no call counts until Davit has had time to choose a device.

   With a LIMIT, it prints a line and waits for one before the first run too,
   and dies of SIGALRM if a run takes that many seconds.  */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver.h"
#include "gpu/place.h"

enum
{
  /* A smaller array holds a kernel's return value, and stays on the host.  */
  LEAST_RESIDENT_BYTES = 8,
  SAMPLES = 200,
  SETTLING_RUNS = 5,
  SETTLING_BUDGETS = 12
};

struct array
{
  char *data;
  size_t bytes;
  bool is_result;
  char *initial; /* Null if it is all zeros, and need not be restored.  */
  struct array *next;
};

static struct array *arrays;
static bool is_resident, must_settle;
static double budget;
static unsigned limit;

/* There is room for a whole word at the end.  */
static void *
zeros (size_t bytes)
{
  void *data = calloc (1, bytes + sizeof (uint64_t));
  if (!data)
    {
      perror ("calloc");
      exit (EXIT_FAILURE);
    }
  return data;
}

void *
bench_allocate (size_t bytes)
{
  struct array *array = zeros (sizeof *array);
  *array = (struct array){ zeros (bytes), bytes, .next = arrays };
  arrays = array;
  return array->data;
}

void *
bench_result (void *data, size_t bytes)
{
  (void)bytes;
  struct array *array = arrays;
  while (array->data != data)
    array = array->next;
  array->is_result = true;
  return data;
}

static bool
is_on_device (const struct array *array)
{
  return is_resident && array->bytes >= LEAST_RESIDENT_BYTES;
}

/* A benchmark that checks its own results marks none: take every array.  */
static void
ensure_results (void)
{
  for (struct array *a = arrays; a; a = a->next)
    if (a->is_result)
      return;
  for (struct array *a = arrays; a; a = a->next)
    a->is_result = true;
}

static void
prepare_arrays (void)
{
  static char token[LEAST_RESIDENT_BYTES];
  place_start ();
  if (must_settle)
    place_enter (token, sizeof token);
  ensure_results ();
  for (struct array *a = arrays; a; a = a->next)
    {
      if (a->is_result
          && (a->data[0] || memcmp (a->data, a->data + 1, a->bytes)))
        a->initial = memcpy (zeros (a->bytes), a->data, a->bytes);
      if (is_on_device (a))
        place_enter (a->data, a->bytes);
    }
}

static void
restore_results (void)
{
  for (struct array *a = arrays; a; a = a->next)
    if (a->initial)
      {
        memcpy (a->data, a->initial, a->bytes);
        if (is_on_device (a))
          place_upload (a->data, a->bytes);
      }
}

/* Prints the bytes of all arrays, some words of the results by which inexact
   ones can be compared, and their hash.  */
static void
print_results (void)
{
  size_t bytes = 0, results = 0;
  for (struct array *a = arrays; a; a = a->next)
    {
      bytes += a->bytes;
      results += a->is_result;
    }
  printf ("%zu", bytes);
  uint64_t hash = 0;
  for (struct array *a = arrays; a; a = a->next)
    if (a->is_result)
      {
        const uint64_t *words = (uint64_t *)a->data;
        size_t count = (a->bytes + sizeof *words - 1) / sizeof *words;
        if (is_on_device (a))
          place_download (a->data, a->bytes);
        for (size_t i = 0; i < count; i++)
          hash = ((hash ^ hash >> 32) + words[i]) * 0x9e3779b97f4a7c15;
        for (size_t i = 0; i <= SAMPLES / results; i++)
          printf (" %" PRIx64, words[(size_t)test_uniform (0, count)]);
      }
  printf (" %" PRIx64 "\n", hash);
}

static void
await_turn (void)
{
  fflush (stdout);
  if (getchar () == EOF)
    exit (EXIT_FAILURE);
}

/* Notes that run number RUN took SECONDS.  Returns whether to run again.  */
static bool
end_run (long run, double seconds)
{
  static double began, best = INFINITY;
  if (must_settle && run > 1)
    {
      if (run >= SETTLING_RUNS && now () - began > SETTLING_BUDGETS * budget)
        must_settle = false, began = now ();
      return true;
    }
  if (run > 1 || limit)
    best = fmin (best, seconds);
  if (run == 1)
    {
      print_results ();
      await_turn ();
      began = now ();
    }
  /* A run just after a restore may have to upload, so take another.  */
  if ((run <= 2 || now () - began < budget)
      && (isinf (best) || best <= 2 * budget))
    return true;
  printf ("%.9f\n", best);
  fflush (stdout);
  return false;
}

/* Nothing more may run here while other programs are timed.  */
static _Noreturn void
finish (void)
{
  while (getchar () != EOF)
    continue;
  exit (EXIT_SUCCESS);
}

bool
bench_repeat (void)
{
  static double run_began;
  static long runs;
  double seconds = now () - run_began;
  alarm (0);
  if (runs == 0)
    prepare_arrays ();
  else if (end_run (runs, seconds))
    restore_results ();
  else
    finish ();
  if (runs++ == 0 && limit)
    {
      puts ("ready");
      await_turn ();
    }
  alarm (limit);
  run_began = now ();
  return true;
}

int
main (int argc, char **argv)
{
  if (argc < 3)
    {
      fprintf (stderr, "Usage: %s SECONDS SCALE [resident|settled [LIMIT]]\n",
               argv[0]);
      return EXIT_FAILURE;
    }
  budget = strtod (argv[1], NULL);
  scale = strtod (argv[2], NULL);
  is_resident = argc > 3 && strcmp (argv[3], "resident") == 0;
  must_settle = argc > 3 && !is_resident;
  limit = argc > 4 ? strtoul (argv[4], NULL, 10) : 0;
  benchmark ();
}
