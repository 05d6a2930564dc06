/* The `main' of a program whose one argument names a case.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CASES_H
#define CASES_H

#include <string.h>

#include "step.h"

struct named_case
{
  const char *name;
  void (*run) (void);
};

#define CASE(function)                                                        \
  {                                                                           \
    .name = #function, .run = (function)                                      \
  }

#define RUN_CASES(...)                                                        \
  int main (int argc, char **argv)                                            \
  {                                                                           \
    static const struct named_case cases[] = { __VA_ARGS__ };                 \
    for (size_t i = 0; argc == 2 && i < sizeof cases / sizeof *cases; i++)    \
      if (strcmp (cases[i].name, argv[1]) == 0)                               \
        {                                                                     \
          cases[i].run ();                                                    \
          return EXIT_SUCCESS;                                                \
        }                                                                     \
    return EXIT_FAILURE;                                                      \
  }

#endif
