/* The data of the generated programs, and their main function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <string.h>

#include "support.h"

struct block
{
  const char *fields;
  char *data;
  long count;
  struct block *next;
};

static struct block *blocks;
static enum nest_data data_kind;

static size_t
type_size (char type)
{
  return strchr ("bB", type)    ? 1
         : strchr ("hH", type)  ? 2
         : strchr ("iIf", type) ? 4
                                : 8;
}

static size_t
round_up (size_t value, size_t multiple)
{
  return (value + multiple - 1) / multiple * multiple;
}

static size_t
element_size (const char *fields)
{
  size_t size = 0, alignment = 1;
  for (; *fields; fields++)
    {
      size_t field = type_size (*fields);
      size = round_up (size, field) + field;
      alignment = field > alignment ? field : alignment;
    }
  return round_up (size, alignment);
}

static void
for_each_field (const struct block *block, void (*visit) (char type, char *))
{
  size_t size = element_size (block->fields), offset = 0;
  for (const char *type = block->fields; *type; type++)
    {
      offset = round_up (offset, type_size (*type));
      for (long i = 0; i < block->count; i++)
        visit (*type, block->data + i * size + offset);
      offset += type_size (*type);
    }
}

/* Davit's targets are all little-endian.  */
static void
set_integer (char type, char *place, uint64_t value)
{
  memcpy (place, &value, type_size (type));
}

static void
set_float (char type, char *place, double value)
{
  if (type == 'f')
    *(float *)place = (float)value;
  else
    *(double *)place = value;
}

static void
fill_field (char type, char *place)
{
  static const double extremes[]
      = { 0.0, -0.0, INFINITY, -INFINITY, NAN, 1e-40, 1e30, -1 };
  uint64_t bits = (uint64_t)test_random () << 32 | test_random ();
  uint64_t least = (uint64_t)1 << (8 * type_size (type) - 1);
  bool is_extreme = data_kind == EXTREME_DATA && test_random () % 40 == 0;
  if (type == 'f' || type == 'd')
    set_float (type, place,
               is_extreme               ? extremes[bits % 8]
               : data_kind == TIED_DATA ? ((int)(bits % 5) - 2) * 0.3
                                        : test_uniform (-1, 1));
  else if (is_extreme)
    set_integer (type, place, (bits & 2 ? least : 0) - (bits & 1));
  else
    set_integer (type, place,
                 data_kind == TIED_DATA    ? bits % 5 - 1
                 : data_kind == PLAIN_DATA ? bits % 2001 - 1000
                                           : bits);
}

/* Davit does not keep the sign or the payload of a NaN.  */
static void
settle_nan (char type, char *place)
{
  if ((type == 'f' && isnan (*(float *)place))
      || (type == 'd' && isnan (*(double *)place)))
    set_float (type, place, NAN);
}

static char *
allocate (size_t bytes)
{
  bool starts_at_guard = test_random () % 3 == 0;
  return test_allocate (
      starts_at_guard ? round_up (bytes, sysconf (_SC_PAGESIZE)) : bytes);
}

void *
nest_array (const char *fields, long count)
{
  struct block *block = TEST_ZEROS (struct block, 1);
  *block = (struct block){ fields, allocate (count * element_size (fields)),
                           count, blocks };
  blocks = block;
  for_each_field (block, fill_field);
  return block->data;
}

void *
nest_rows (const char *fields, long rows, long length, int is_tangled)
{
  char *data = nest_array (fields, rows * length);
  char **table = (char **)allocate (rows * sizeof *table);
  bool is_shuffled = test_random () % 2;
  for (long i = 0; i < rows; i++)
    {
      long other = is_shuffled ? test_random () % (i + 1) : i;
      table[i] = table[other];
      table[other] = data + i * length * element_size (fields);
    }
  if (is_tangled && rows > 2)
    table[test_random () % rows]
        = data + test_random () % length * element_size (fields);
  return table;
}

void *
nest_indices (char type, long count, int spread, int slope)
{
  char *data = allocate (count * type_size (type));
  for (long i = 0; i < count; i++)
    set_integer (type, data + i * type_size (type),
                 slope * i + test_random () % spread);
  return data;
}

void
nest_begin (enum nest_data kind)
{
  data_kind = kind;
  blocks = NULL;
}

void
nest_end (void)
{
  int number = 0;
  for (struct block *block = blocks; block; block = block->next)
    number++;
  for (struct block *block = blocks; block; block = block->next)
    {
      for_each_field (block, settle_nan);
      printf ("array %d, ", number--);
      test_print (block->fields, block->data,
                  block->count * element_size (block->fields));
    }
  puts ("end of call");
  fflush (stdout);
}

/* Runs the nest whose seed is given, or all of them.  */
int
main (int argc, char **argv)
{
  for (const struct nest_caller *nest = nest_callers; nest->call; nest++)
    if (argc < 2 || strtoul (argv[1], NULL, 10) == nest->seed)
      nest->call ();
}
