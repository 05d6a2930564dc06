/* Prints a kernel's declaration, and the code that calls it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "nest.h"

enum
{
  /* Room for one array to start a little way into another.  */
  MOST_OVERLAP = 9
};

static bool
has_own_pitch (const struct shape *shape, int d)
{
  return shape->layout != ROWS && !shape->pitch[d].text;
}

static bool
is_stored (const struct nest *nest, const struct array *array)
{
  return nest->storage != IN_PARAMETERS && array->shape->layout != TRUE;
}

static void
print_declaration (const struct array *array)
{
  const struct shape *shape = array->shape;
  if (shape->layout != TRUE)
    {
      printf ("%s %s%s", shape->element, shape->layout == ROWS ? "**" : "*",
              array->name);
      return;
    }
  printf ("%s %s[]", shape->element, array->name);
  for (int d = 1; d < shape->rank; d++)
    printf ("[%s_%d]", shape->name, d);
}

static void
print_types (const struct nest *nest)
{
  VEC_FOR_EACH (shape, nest->shapes)
    if ((*shape)->field_count > 1)
      {
        printf ("%s {", (*shape)->element);
        for (int k = 0; k < (*shape)->field_count; k++)
          printf (" %s f%d;", types[(*shape)->fields[k]].name, k);
        puts (" };");
      }
  if (nest->storage == IN_PARAMETERS)
    return;
  printf ("struct data%u { %s n, m, p; ", nest->seed, nest->index_type);
  VEC_FOR_EACH (array, nest->arrays)
    if (is_stored (nest, *array))
      print_declaration (*array), printf ("; ");
  printf ("} g%u;\n", nest->seed);
}

void
print_kernel (struct nest *nest, const char *body)
{
  const char *t = nest->index_type;
  print_types (nest);
  printf ("\nKERNEL void\nnest%u (%s step, int radius, int bias, float alpha",
          nest->seed, t);
  if (nest->storage == IN_PARAMETERS)
    printf (", %s n, %s m, %s p", t, t, t);
  else if (nest->storage == IN_STRUCT)
    printf (", struct data%u *s", nest->seed);
  VEC_FOR_EACH (shape, nest->shapes)
    for (int d = 1; d < (*shape)->rank; d++)
      if (has_own_pitch (*shape, d))
        printf (", %s %s_%d", t, (*shape)->name, d);
  VEC_FOR_EACH (array, nest->arrays)
    if (!is_stored (nest, *array))
      printf (",\n  "), print_declaration (*array);
  printf (")\n{\n%s}\n\n", body);
}

/* Chooses the pitches of SHAPE for one call, and returns its elements.  Only a
   flat array's rows may overlap.  */
static long
lay_out (struct nest *nest, struct shape *shape, int call)
{
  long last = shape->extent[0][call] - 1;
  for (int d = 1; d < shape->rank; d++)
    {
      long extent = shape->extent[d][call],
           *pitch = &shape->pitch[d].high[call];
      if (!shape->pitch[d].text)
        *pitch = (extent > 0 ? extent : 1) + ONE_OF (nest, int, 0, 0, 0, 1, 5);
      if (!shape->pitch[d].text && shape->layout == FLAT && call > 0
          && chance (nest, 10))
        *pitch = ONE_OF (nest, long, 0, 1, extent > 0 ? extent - 1 : 0);
      last = last * *pitch + extent - 1;
    }
  return shape->extent[0][call] > 0 && last >= 0 ? last + 1 : 0;
}

static void
print_memory (struct nest *nest, const struct array *array, long count,
              int call)
{
  const struct shape *shape = array->shape;
  if (shape->indices)
    {
      printf ("nest_indices ('%c', %ld, %s)", types[shape->fields[0]].code,
              count, shape->indices);
      return;
    }
  if (shape->layout == ROWS)
    printf ("nest_rows (\"");
  else
    printf ("nest_array (\"");
  for (int k = 0; k < shape->field_count; k++)
    putchar (types[shape->fields[k]].code);
  if (shape->layout == ROWS)
    printf ("\", %ld, %ld, %d)", shape->extent[0][call] + count,
            shape->pitch[1].high[call], call > 0 && chance (nest, 15));
  else
    printf ("\", %ld)", count);
}

/* Makes the arrays of SHAPE.  In all calls but number 0 they may share
   memory.  */
static void
print_arrays (struct nest *nest, struct shape *shape, int call)
{
  long count = lay_out (nest, shape, call);
  bool shares = call > 0 && !shape->indices && chance (nest, 45);
  int offset = shares && chance (nest, 50) ? 1 + pick (nest, MOST_OVERLAP) : 0;
  const char *step = TEXT (nest, "sizeof (%s)",
                           shape->layout == ROWS ? "void *" : shape->element);
  const char *memory = NULL;
  VEC_FOR_EACH (array, nest->arrays)
    if ((*array)->shape == shape)
      {
        if (!memory || !shares || chance (nest, 25))
          {
            memory = new_name (nest, "memory");
            printf ("    char *%s = ", memory);
            print_memory (nest, *array,
                          (shape->layout == ROWS ? 0 : count) + offset, call);
            puts (";");
          }
        printf ("    void *%s = %s + %d * %s;\n", (*array)->name, memory,
                chance (nest, 50) ? offset : 0, step);
      }
}

static void
print_call (struct nest *nest, int call)
{
  const char *sizes
      = TEXT (nest, "%ld, %ld, %ld", nest->sizes[0].high[call],
              nest->sizes[1].high[call], nest->sizes[2].high[call]);
  if (nest->storage != IN_PARAMETERS)
    {
      printf ("    g%u = (struct data%u){ %s", nest->seed, nest->seed, sizes);
      VEC_FOR_EACH (array, nest->arrays)
        if (is_stored (nest, *array))
          printf (", %s", (*array)->name);
      puts (" };");
    }
  printf ("    nest%u (%ld, %ld, %d, 0.7f", nest->seed, nest->step.high[call],
          nest->radius.high[call], pick (nest, 9) - 3);
  if (nest->storage == IN_PARAMETERS)
    printf (", %s", sizes);
  else if (nest->storage == IN_STRUCT)
    printf (", &g%u", nest->seed);
  VEC_FOR_EACH (shape, nest->shapes)
    for (int d = 1; d < (*shape)->rank; d++)
      if (has_own_pitch (*shape, d))
        printf (", %ld", (*shape)->pitch[d].high[call]);
  VEC_FOR_EACH (array, nest->arrays)
    if (!is_stored (nest, *array))
      printf (", %s", (*array)->name);
  puts (");");
}

void
print_calls (struct nest *nest)
{
  printf ("CALLER void\ncall%u (void)\n{\n", nest->seed);
  /* The run report describes the last call, so that is the large one.  */
  for (int call = CALLS - 1; call >= 0; call--)
    {
      printf ("  {\n    nest_begin (%s);\n",
              ONE_TEXT (nest, "PLAIN_DATA", "PLAIN_DATA", "TIED_DATA",
                        "EXTREME_DATA"));
      VEC_FOR_EACH (shape, nest->shapes)
        if ((*shape)->layout != LOCAL)
          print_arrays (nest, *shape, call);
      print_call (nest, call);
      puts ("    nest_end ();\n  }");
    }
  puts ("}\n");
}
