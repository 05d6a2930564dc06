/* Random choices, and the style of one nest.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdarg.h>

#include "nest.h"

const struct type_info types[TYPES] = {
  [I8] = { "int8_t", 'b', 8, true },    [U8] = { "uint8_t", 'B', 8, false },
  [I16] = { "int16_t", 'h', 16, true }, [U16] = { "uint16_t", 'H', 16, false },
  [I32] = { "int", 'i', 32, true },     [U32] = { "unsigned", 'I', 32, false },
  [I64] = { "long", 'l', 64, true },    [U64] = { "uint64_t", 'L', 64, false },
  [F32] = { "float", 'f', 32, true },   [F64] = { "double", 'd', 64, true },
};

/* A number below COUNT, by SplitMix64.  */
int
pick (struct nest *nest, int count)
{
  uint64_t bits = nest->random += 0x9e3779b97f4a7c15u;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
  return (int)((bits ^ bits >> 31) % (unsigned)count);
}

bool
chance (struct nest *nest, int percent)
{
  return pick (nest, 100) < percent;
}

type
pick_type (struct nest *nest)
{
  return nest->palette[ONE_OF (nest, int, 0, 0, 0, 1, 1, 2)];
}

const char *
new_name (struct nest *nest, const char *stem)
{
  return TEXT (nest, "%s%d", stem, ++nest->names);
}

/* How the kernel spells the size or array that its caller knows as NAME.  */
const char *
stored_name (struct nest *nest, const char *name)
{
  if (nest->storage == IN_GLOBAL)
    return TEXT (nest, "g%u.%s", nest->seed, name);
  return nest->storage == IN_STRUCT ? TEXT (nest, "s->%s", name) : name;
}

void
line (struct nest *nest, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  fprintf (nest->body, "%*s", 2 * nest->indent, "");
  vfprintf (nest->body, format, arguments);
  fputc ('\n', nest->body);
  va_end (arguments);
}

/* Sizes lie at and beside the widths of vectors, and of tiles.  Call 0 is
   large, call 1 is anything, and call 2 is often tiny.  */
static long
pick_size (struct nest *nest, int call, int most)
{
  static const int awkward[]
      = { 0,  1,  2,  3,  4,  5,  7,  8,  9,  15,  16,  17,  19,  24,  31,
          32, 33, 37, 48, 63, 64, 65, 67, 97, 128, 131, 200, 257, 515, 1031 };
  int count = 0;
  while (count < COUNT (awkward) && awkward[count] <= most)
    count++;
  if (call == 0)
    return awkward[count - 1 - pick (nest, 6)];
  return awkward[pick (nest, call == 2 && chance (nest, 60) ? 8 : count)];
}

static void
choose_sizes (struct nest *nest)
{
  static const int limits[][SIZES]
      = { { 1031, 37, 19 }, { 131, 131, 67 }, { 131, 131, 131 },
          { 37, 37, 37 },   { 67, 515, 67 },  { 97, 67, 515 } };
  const int *most = limits[pick (nest, COUNT (limits))];
  nest->allows_rank3 = most[0] == 37;
  for (int k = 0; k < SIZES; k++)
    nest->sizes[k].text = stored_name (nest, TEXT (nest, "%c", "nmp"[k]));
  nest->step.text = "step";
  nest->radius.text = "radius";

  for (int call = 0; call < CALLS; call++)
    {
      for (int k = 0; k < SIZES; k++)
        nest->sizes[k].low[call] = nest->sizes[k].high[call]
            = pick_size (nest, call, most[k]);
      nest->step.low[call] = nest->step.high[call] = 1 + pick (nest, 3);
      nest->radius.low[call] = nest->radius.high[call] = pick (nest, 4);
      nest->loops[0].trips[call] = 1;
    }
}

void
choose_style (struct nest *nest)
{
  nest->palette[0] = ONE_OF (nest, type, F32, F32, F32, F64, F64, F64, I32,
                             I32, U8, U8, I16, U32, I64, I8, U16, U64);
  for (int k = 1; k < COUNT (nest->palette); k++)
    nest->palette[k]
        = chance (nest, 45) ? nest->palette[0] : (type)pick (nest, TYPES);

  type index = ONE_OF (nest, type, I32, I32, I32, I32, I64, U64, U64, U32);
  nest->index_type = index == U64 ? "size_t" : types[index].name;
  nest->index_is_signed = types[index].is_signed;
  nest->has_plain_loops = chance (nest, 55);
  nest->wildness = ONE_OF (nest, int, 0, 0, 0, 4, 4, 10, 25);
  nest->storage = chance (nest, 70)   ? IN_PARAMETERS
                  : chance (nest, 70) ? IN_STRUCT
                                      : IN_GLOBAL;
  choose_sizes (nest);
}
