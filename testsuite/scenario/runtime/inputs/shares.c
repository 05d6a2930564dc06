/* Spends a known CPU time in each kind of place.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum
{
  COUNT = 1 << 16,
  CALLS_BETWEEN_READINGS = 64,
  SMALL_CALLS = 1000000
};

static float cells[COUNT + 1];
static volatile unsigned counter;

__attribute__ ((noipa)) void
k_mixed (int n, float *y)
{
  for (int i = 0; i < n; i++) /* Wide.  */
    y[i] = (float)i / 3;
  for (int i = 1; i < n; i++) /* Serial.  */
    y[i] = 1 / (2 + 1 / (3 + y[i - 1])) + y[i];
}

__attribute__ ((noipa)) void
k_shift (int n, float *target, const float *source)
{
  for (int i = 0; i < n; i++)
    target[i] = source[i] / 3;
}

__attribute__ ((noipa)) void
k_refused (void)
{
  for (int i = 0; i < COUNT; i++)
    counter += 3;
}

__attribute__ ((noipa)) void
unmarked (void)
{
  for (int i = 0; i < COUNT; i++)
    counter *= 3;
}

static void
mixed (void)
{
  k_mixed (COUNT, cells);
}

/* On a busy machine a thread that keeps reading its CPU time is preempted
   there, between the ticks that would sample it.  */
static void
spend (void (*work) (void), int milliseconds)
{
  clock_t end = clock () + milliseconds * (CLOCKS_PER_SEC / 1000);
  while (clock () < end)
    for (int i = 0; i < CALLS_BETWEEN_READINGS; i++)
      work ();
}

static int
everywhere (void)
{
  spend (mixed, 400);
  spend (k_refused, 200);
  spend (unmarked, 100);
  return nanosleep (&(struct timespec){ 0, 100000000 }, NULL) != 0;
}

/* The dear calls overlap, and the last is only small.  */
static int
overlapping (void)
{
  for (int i = 0; i < 50; i++)
    k_shift (COUNT, cells + 1, cells);
  k_shift (1, cells, cells + 1);
  return 0;
}

static int
many_small (void)
{
  for (int i = 0; i < SMALL_CALLS; i++)
    k_shift (1 + i % 7, cells, cells + COUNT / 2);
  return 0;
}

static int
with_workers (void)
{
  for (int i = 0; i < 2; i++)
    if (fork () == 0)
      {
        mixed ();
        _exit (0);
      }
  while (wait (NULL) > 0)
    continue;
  mixed ();
  return 0;
}

static int
replaced (void)
{
  spend (mixed, 20);
  return execlp ("sh", "sh", "-c",
                 "i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done", NULL);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    int (*run) (void);
  } cases[] = { { "everywhere", everywhere },
                { "overlapping", overlapping },
                { "many_small", many_small },
                { "with_workers", with_workers },
                { "replaced", replaced } };
  for (size_t i = 0; argc > 1 && i < sizeof cases / sizeof *cases; i++)
    if (strcmp (argv[1], cases[i].name) == 0)
      return cases[i].run ();
  return EXIT_FAILURE;
}
