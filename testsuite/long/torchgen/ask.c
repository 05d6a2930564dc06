/* Answers questions about a selection file, for compare.py.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each line of the input has fields between tabs, and gets a line of 0s and
   1s:

     operator NAME       selected, for training, a root
     dtype TAG NAME      selected; likewise `class NAME' and `feature NAME'
     keys NAME KEY...    whether each is kept, or else "missing"  */

#include <stdlib.h>
#include <string.h>

#include "select/selection.h"

static void
answer_keys (const selection *chosen, const char *name, char *rest)
{
  select_keys keys = { 0 };
  while (rest)
    VEC_PUSH (chosen->memory, keys, strsep (&rest, "\t"));
  if (selection_missing_key (chosen, name, &keys))
    printf ("missing");
  else
    VEC_FOR_EACH (key, keys)
      printf ("%d", selection_has_key (chosen, name, *key, &keys));
}

static void
answer (const selection *chosen, char *line)
{
  const char *kind = strsep (&line, "\t");
  const char *name = strsep (&line, "\t");
  if (strcmp (kind, "operator") == 0)
    printf ("%d%d%d", selection_has_operator (chosen, name),
            selection_is_for_training (chosen, name),
            selection_is_root (chosen, name));
  else if (strcmp (kind, "dtype") == 0)
    printf ("%d", selection_has_dtype (chosen, name, line));
  else if (strcmp (kind, "class") == 0)
    printf ("%d", selection_has_class (chosen, name));
  else if (strcmp (kind, "feature") == 0)
    printf ("%d", selection_has_feature (chosen, name));
  else
    answer_keys (chosen, name, line);
  putchar ('\n');
}

int
main (int argc, char **argv)
{
  arena *memory = arena_new ();
  select_error error = { .cause = "usage: ask-selection FILE" };
  selection *chosen
      = argc == 2 ? selection_read (memory, argv[1], &error) : NULL;
  if (!chosen)
    puts (error.cause);
  for (char line[BUFSIZ]; chosen && fgets (line, sizeof line, stdin);)
    answer (chosen, strtok (line, "\n"));
  arena_free (memory);
  return chosen ? EXIT_SUCCESS : EXIT_FAILURE;
}
