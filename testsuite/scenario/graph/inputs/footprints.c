/* What the plugin finds that calls read and write.  Each call is put in front
   of host functions that touch one element each, and the edges tell.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <assert.h>
#include <math.h>

#include "checks.h"

#ifndef FROM_ELSEWHERE
#define FROM_ELSEWHERE 1
#endif

enum
{
  SIZE = 200
};

/* A and B are its halves, so that one is not mistaken for the other.  */
static int memory[2 * SIZE];
static int *const a = memory, *const b = memory + SIZE;

static void
probe (void)
{
}

/* How the graph's first node uses each element of MEMORY: "w" for a write,
   else "r" for a read, with the indices.  */
static const char *
usage (davit_graph *graph)
{
  for (int i = 0; i < 2 * SIZE; i++)
    davit_graph_reads (graph, DAVIT_GRAPH_CALL (graph, probe), &memory[i],
                       sizeof (int));
  for (int i = 0; i < 2 * SIZE; i++)
    davit_graph_writes (graph, DAVIT_GRAPH_CALL (graph, probe), &memory[i],
                        sizeof (int));
  const char *dot = davit_graph_dot (graph);
  char kinds[2 * SIZE + 1] = { 0 };
  for (const char *at = dot; (at = strstr (at, " n0 -> n")); at++)
    {
      long then = strtol (at + strlen (" n0 -> n"), NULL, 10) - 1;
      if (!kinds[then % (2 * SIZE)])
        kinds[then % (2 * SIZE)] = then < 2 * SIZE ? 'w' : 'r';
    }
  davit_graph_free (graph);

  static char text[1000];
  *text = 0;
  for (int i = 0, start = 0; i < 2 * SIZE; i++)
    if (kinds[i + 1] != kinds[i])
      {
        if (kinds[i])
          sprintf (text + strlen (text), "%s%c%d..%d", *text ? " " : "",
                   kinds[i], start, i);
        start = i + 1;
      }
  return text;
}

static int failures;

static void
compare (int line, const char *expected, const char *found)
{
  if (strcmp (expected, found) != 0)
    failures
        += printf ("line %d: \"%s\", not \"%s\"\n", line, found, expected);
}

#define USES_AS(add, expected, ...)                                           \
  do                                                                          \
    {                                                                         \
      davit_graph *graph = davit_graph_new ();                                \
      add (graph, __VA_ARGS__);                                               \
      compare (__LINE__, expected, usage (graph));                            \
    }                                                                         \
  while (0)
#define USES(...) USES_AS (DAVIT_GRAPH_CALL, __VA_ARGS__)
#define LAUNCH_USES(...) USES_AS (DAVIT_GRAPH_LAUNCH, __VA_ARGS__)
#define ANYTHING "w0..399"

/* Counts and strides.  */

static KERNEL void
copy (int *to, const int *from, size_t n)
{
  for (size_t i = 0; i < n; i++)
    to[i] = from[i];
}

static KERNEL void
ignores_const (const int *to, int *from, int n)
{
  for (int i = n - 1; i >= 0; i--)
    ((int *)to)[i] = from[2 * i];
}

static KERNEL void
walks (int *to, const int *from, const int *end, long stride)
{
  for (; from < end; to += stride)
    *to = *from++;
}

static KERNEL void
blur (int n, int m, int to[n][m], const int from[n][m])
{
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      to[i][j] = from[i - 1][j] + from[i + 1][j] + from[i][j - 1];
}

static KERNEL void
edges (int *to, const int *from, int n)
{
  for (int i = 0; i < n; i++)
    {
      to[i] = from[i > 0 ? i - 1 : 0] + from[(i + 1) % n];
      if (i + 3 < n)
        to[i] += from[i + 3];
    }
}

static KERNEL void
tiles (int *to, unsigned n)
{
  for (unsigned start = 0; start < n; start += 16)
    for (unsigned i = start; i < start + 16 && i < n; i++)
      to[i] = (int)sqrt (i);
}

static KERNEL void
wraps (int *to, int n)
{
  for (int i = 0; i < n; i++)
    to[(unsigned char)(i + 200)] = i;
}

static void
counts (void)
{
  USES ("w10..39 r200..229", copy, a + 10, b, 30);
  USES ("", copy, a, b, 0);
  USES ("w0..9 r200..218", ignores_const, a, b, 10);
  USES ("w23..50 r200..209", walks, a + 50, b, b + 10, -3);
  USES ("w11..38 r201..248", blur, 5, 10, (void *)a, (void *)b);
  USES ("w0..19 r200..219", edges, a, b, 20);
  USES ("w0..49", tiles, a, 50);
  USES ("w200..249", wraps, a, 50);
  USES ("w0..255", wraps, a, 57);
}

/* Choices.  */

static KERNEL void
optional (int *to, const int *extra, bool swap, int n)
{
  int *target = swap ? to + 100 : to;
  for (int i = 0; i < n; i++)
    target[i] = extra ? extra[i] : 0;
}

static KERNEL void
takes_turns (int *one, int *other, int n, int steps)
{
  for (int step = 0; step < steps; step++)
    {
      for (int i = 0; i < n; i++)
        other[i] = one[i] + 1;
      int *kept = one;
      one = other;
      other = kept;
    }
}

static KERNEL void
look_up (int *to, const unsigned char *index, const int *table, int n)
{
  for (int i = 0; i < n; i++)
    to[i] = table[index[i] & 15];
}

static KERNEL void
scatter (int *to, const int *index, int n)
{
  for (int i = 0; i < n; i++)
    to[index[i]]++;
}

static void
choices (void)
{
  USES ("w0..9", optional, a, NULL, false, 10);
  USES ("w100..109 r200..209", optional, a, b, true, 10);
  USES ("w0..9 w200..209", takes_turns, a, b, 10, 3);
  USES ("w0..7 r100..101 r200..215", look_up, a, (void *)(a + 100), b, 8);
  USES (ANYTHING, scatter, a + 100, b, 10);
}

/* Structs, variables and code outside the loops.  */

struct view
{
  int *data;
  int shape[2];
};

static KERNEL void
by_pointer (const struct view *view)
{
  if (view)
    for (int i = 0; i < view->shape[0] * view->shape[1]; i++)
      view->data[i] = 1;
}

static KERNEL void
by_value (float scale, struct view view)
{
  view.data += view.shape[0];
  for (int i = 0; i < view.shape[1]; i++)
    view.data[i] = (int)scale;
}

static KERNEL void
repoints (struct view *view, int *to)
{
  for (int i = 0; i < view->shape[0]; i++)
    {
      view->data[i] = 0;
      view->data = to;
    }
}

static KERNEL void
global (int first, int n)
{
  for (int i = 0; i < n; i++)
    memory[first + i] = memory[memory[300]];
}

static KERNEL void
around_loops (int *result, int *to, int n)
{
  int local[8] = { 0 };
  assert (n > 0);
  memset (to, 0, n * sizeof *to);
  for (int i = 0; i < n; i++)
    local[i & 7] += i;
  *result = local[n & 7];
}

static void
host_function (int *to, const int *from)
{
  copy (to, from, 5);
  to[20] = 1;
}

static void
others (void)
{
  struct view view = { a + 5, { 3, 4 } };
  USES ("w5..16", by_pointer, &view);
  USES ("", by_pointer, NULL);
  USES ("w8..11", by_value, 2, view);
  USES (ANYTHING, repoints, &view, b);
  USES ("r0..0 w7..9 r300..300", global, 7, 3);
  USES ("w0..29 w200..200", around_loops, b, a, 30);
  USES ("w0..4 w20..20 r200..204", host_function, a, b);
}

/* Grids.  */

static KERNEL void
blocks (int *to, const int *from, long n, int block)
{
  long base = davit_program_id (0) * block;
  for (int k = 0; k < block; k++)
    if (base + k < n)
      to[base + k] = from[base + k];
}

static KERNEL void
points (struct view view)
{
  long x = davit_program_id (0), y = davit_program_id (1);
  if (x >= view.shape[0])
    return;
  view.data[y * davit_num_programs (0) + x] = 1;
}

static void
grids (void)
{
  struct view view = { a, { 7, 0 } };
  LAUNCH_USES ("w0..49 r200..249", blocks, (4), a, b, 50, 16);
  LAUNCH_USES ("w0..31 r200..231", blocks, (2), a, b, 50, 16);
  LAUNCH_USES ("", blocks, (0), a, b, 50, 16);
  LAUNCH_USES ("w0..26", points, (10, 3), view);
  USES (ANYTHING, points, view);
}

/* What cannot be known.  */

void elsewhere (int *to, int n), unmarked (int *to, int n);
static _Thread_local int own;

static KERNEL void
talks (int *to)
{
  *to = puts ("");
}

static KERNEL void
per_thread (int *to)
{
  *to = own++;
}

static KERNEL void
unsteady (volatile int *to)
{
  *to = 1;
}

static void
unknowns (void)
{
  void (*volatile pointer) (int *, const int *, size_t) = copy;
  USES (ANYTHING, talks, a);
  USES (ANYTHING, per_thread, a);
  USES (ANYTHING, unsteady, a);
  USES (ANYTHING, pointer, a, b, 1);
  USES (ANYTHING, unmarked, a, 9);
  USES (FROM_ELSEWHERE ? "w0..8" : ANYTHING, elsewhere, a, 9);
}

int
main (void)
{
  counts ();
  choices ();
  others ();
  grids ();
  unknowns ();
  return failures != 0;
}
