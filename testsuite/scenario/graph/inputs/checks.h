/* What the programs that test graphs share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <davit.h>
#include <stdbool.h>
#include <string.h>

#include "test.h"

#define EXPECT(condition)                                                     \
  ((condition)                                                                \
       ? (void)0                                                              \
       : (printf ("%s:%d: not so: %s\n", __FILE__, __LINE__, #condition),     \
          exit (EXIT_FAILURE)))

static inline void
run (davit_graph *graph)
{
  if (davit_graph_run (graph) == 0)
    return;
  puts (davit_graph_error (graph));
  exit (EXIT_FAILURE);
}

/* Whether the data makes node number THEN wait for node number FIRST.  */
static inline bool
has_edge (davit_graph *graph, int first, int then)
{
  char line[64];
  snprintf (line, sizeof line, " n%d -> n%d;", first, then);
  return strstr (davit_graph_dot (graph), line);
}

/* A `main' that runs the one of its cases that the argument names.  */
#define CASE(name)                                                            \
  {                                                                           \
#name, name                                                               \
  }
#define MAIN(...)                                                             \
  int main (int argc, char **argv)                                            \
  {                                                                           \
    const struct                                                              \
    {                                                                         \
      const char *name;                                                       \
      void (*run) (void);                                                     \
    } cases[] = { __VA_ARGS__ };                                              \
    for (size_t i = 0; argc == 2 && i < sizeof cases / sizeof *cases; i++)    \
      if (strcmp (cases[i].name, argv[1]) == 0)                               \
        return cases[i].run (), EXIT_SUCCESS;                                 \
    return 2;                                                                 \
  }
