/* Small calls that would wear the library out.  It makes them with four
   strides by turns; with `threads', from two threads by turns, in a
   rounding mode that no variant serves.  Both print how many of the last
   million came to the library.  Link with --wrap=davit_launch.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <fenv.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <davit.h>

enum
{
  COUNT = 150,
  TURNS = 400,
  COUNTED_TURNS = 50,
  CALLS_A_TURN = 20000
};

static float x[8 * COUNT], y[COUNT];
static long launches;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __real_davit_launch (void *region, void *frame, uint64_t work);

int
__wrap_davit_launch (void *region, void *frame, uint64_t work)
{
  launches++;
  return __real_davit_launch (region, frame, work);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

DAVIT_KERNEL __attribute__ ((noipa)) static void
pick (int n, int stride, float *to, const float *from)
{
  for (int i = 0; i < n; i++)
    to[i] = to[i] / 3 + from[(long)i * stride];
}

static void *
take_turn (void *unused)
{
  for (int call = 0; call < CALLS_A_TURN; call++)
    pick (COUNT, 1 << call % 4, y, x);
  return unused;
}

int
main (int argc, char **argv)
{
  bool has_threads = argc > 1 && strcmp (argv[1], "threads") == 0;
  if (has_threads)
    fesetround (FE_UPWARD);
  for (int turn = 0; turn < TURNS; turn++)
    {
      pthread_t thread;
      if (turn == TURNS - COUNTED_TURNS)
        launches = 0;
      if (has_threads && turn % 2)
        {
          pthread_create (&thread, NULL, take_turn, NULL);
          pthread_join (thread, NULL);
        }
      else
        take_turn (NULL);
    }
  printf ("%ld\n", launches);
}
