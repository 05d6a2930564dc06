/* Assertions for unit tests.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_UNIT_H
#define DAVIT_UNIT_H

#include <stdio.h>
#include <stdlib.h>

/* Ends the test unless CONDITION holds.  The rest is a message, as for
   printf.  */
#define UNIT_ASSERT_THAT(condition, ...)                                      \
  do                                                                          \
    if (!(condition))                                                         \
      {                                                                       \
        printf ("%s:%d: ", __FILE__, __LINE__);                               \
        printf (__VA_ARGS__);                                                 \
        putchar ('\n');                                                       \
        exit (EXIT_FAILURE);                                                  \
      }                                                                       \
  while (0)

#define UNIT_ASSERT(condition)                                                \
  UNIT_ASSERT_THAT (condition, "%s is false", #condition)

#endif
