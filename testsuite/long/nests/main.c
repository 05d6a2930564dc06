/* make-nests FIRST [COUNT]: prints a program with the nests of these seeds.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdlib.h>

#include "nest.h"

/* What was written to PART, which is closed.  */
static const char *
contents (struct nest *nest, FILE *part)
{
  size_t length = (size_t)ftell (part);
  char *text = arena_alloc (nest->arena, length + 1);
  rewind (part);
  if (fread (text, 1, length, part) != length || fclose (part) != 0)
    abort ();
  return text;
}

static FILE *
new_part (void)
{
  FILE *part = tmpfile ();
  if (!part)
    {
      perror ("make-nests");
      exit (EXIT_FAILURE);
    }
  return part;
}

static void
print_nest (unsigned seed)
{
  struct nest nest = { .arena = arena_new (),
                       .seed = seed,
                       .random = seed * 0xd1342543de82ef95u,
                       .before = new_part (),
                       .body = new_part (),
                       .after = new_part (),
                       .indent = 1 };
  choose_style (&nest);
  random_kernel_body (&nest);
  print_kernel (
      &nest, TEXT (&nest, "%s%sdone:;\n%s", contents (&nest, nest.before),
                   contents (&nest, nest.body), contents (&nest, nest.after)));
  print_calls (&nest);
  arena_free (nest.arena);
}

int
main (int argc, char **argv)
{
  char *end = NULL;
  unsigned first = argc > 1 ? strtoul (argv[1], &end, 10) : 0;
  unsigned count = argc > 2 && !*end ? strtoul (argv[2], &end, 10) : 1;
  if (argc < 2 || argc > 3 || *end || count == 0)
    {
      fputs ("Usage: make-nests FIRST-SEED [COUNT]\n", stderr);
      return 2;
    }

  puts ("#include \"support.h\"\n");
  for (unsigned seed = first; seed < first + count; seed++)
    print_nest (seed);
  printf ("const struct nest_caller nest_callers[] = {");
  for (unsigned seed = first; seed < first + count; seed++)
    printf (" { %u, call%u },", seed, seed);
  puts (" { 0, NULL } };");
}
