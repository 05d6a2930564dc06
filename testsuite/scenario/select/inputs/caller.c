/* Prints what each argument gives: NAME calls an operator, @NAME a class's
   method; `dtype=N' and `key=KEY' apply to the rest; `list' lists the table;
   `open=LIBRARY' and `close' load and unload;
   and `die' ends the process without its exit handlers.  */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "library.h"

static const char *
value_of (const char *argument, const char *prefix)
{
  size_t length = strlen (prefix);
  return strncmp (argument, prefix, length) == 0 ? argument + length : NULL;
}

static void
call (const char *name, const char *key, int dtype)
{
  operator_type *function, **object;
  if (*name == '@')
    function = (object = davit_class_find (name + 1)) ? *object : NULL;
  else
    function = DAVIT_OPERATOR_FIND_KEY (operator_type, name, key);
  if (function)
    printf ("%d\n", function (dtype));
  else
    puts (davit_operator_error ());
}

static void
list (void)
{
  struct davit_operator_info all[64];
  size_t count = davit_operator_list (all, 64);
  for (size_t i = 0; i < count; i++)
    puts (all[i].name);
}

int
main (int argc, char **argv)
{
  const char *key = NULL, *value;
  void *library = NULL;
  int dtype = 6;
  setbuf (stdout, NULL);
  for (int i = 1; i < argc; i++)
    if ((value = value_of (argv[i], "key=")))
      key = value;
    else if ((value = value_of (argv[i], "dtype=")))
      dtype = (int)strtol (value, NULL, 10);
    else if ((value = value_of (argv[i], "open=")))
      library = dlopen (value, RTLD_NOW);
    else if (strcmp (argv[i], "close") == 0)
      dlclose (library);
    else if (strcmp (argv[i], "list") == 0)
      list ();
    else if (strcmp (argv[i], "die") == 0)
      _exit (0);
    else
      call (argv[i], key, dtype);
}
