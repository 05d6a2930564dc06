/* The dtypes that kernel keys imply, as in ExecuTorch's files.
   SPDX-License-Identifier: GPL-3.0-or-later

     aten::add.out: [v1/6;0,1|3;0,1]    =>    add.out: [Float, Int]  */

#include "select/dtypes.h"

#include <ctype.h>
#include <stdlib.h>

#include "abi/table.h"

/* In the order of their codes.  */
static const char *const names[] = {
  "Byte",          "Char",     "Short",    "Int",         "Long",
  "Half",          "Float",    "Double",   "ComplexHalf", "ComplexFloat",
  "ComplexDouble", "Bool",     "QInt8",    "QUInt8",      "QInt32",
  "BFloat16",      "QUInt4x2", "QUInt2x4", "Bits1x8",     "Bits2x4",
  "Bits4x2",       "Bits8",    "Bits16",
};

enum
{
  NAME_COUNT = sizeof names / sizeof *names
};

bool
select_is_dtype (const char *name)
{
  for (size_t i = 0; i < NAME_COUNT; i++)
    if (strcmp (names[i], name) == 0)
      return true;
  return false;
}

/* The dtype of the TENSOR that starts as "6;0,1" does.  One that is not known
   could be any.  */
static const char *
dtype_of (const char *tensor)
{
  char *end;
  unsigned long code = strtoul (tensor, &end, 10);
  return isdigit ((unsigned char)*tensor) && strchr (";|", *end)
                 && code < NAME_COUNT
             ? names[code]
             : SELECT_ANY_DTYPE;
}

static void
add_dtypes_of_key (selection *self, select_set *into, const char *key,
                   select_place place)
{
  /* A trace writes this key, and lists its dtypes apart.  */
  if (strcmp (key, davit_key_to_list (DAVIT_DEFAULT_KEY)) == 0)
    return;
  const char *separator = strchr (key, '/');
  if (!separator)
    selection_add_item (self, into, SELECT_ANY_DTYPE, place);
  for (; separator; separator = strchr (separator + 1, '|'))
    selection_add_item (self, into, dtype_of (separator + 1), place);
}

static const char *
without_namespace (const char *name)
{
  for (const char *joint; (joint = strstr (name, "::"));)
    name = joint + 2;
  return name;
}

void
selection_imply_dtypes (selection *self)
{
  self->implied_dtypes = (name_map){ 0 };
  VEC_FOR_EACH (listed, self->keys.entries)
    {
      const char *tag = without_namespace (listed->name);
      const select_list *keys = listed->value;
      if (name_map_get (&self->dtypes, tag))
        continue;
      select_set *dtypes
          = &selection_add_list (self, &self->implied_dtypes, tag, keys->place)
                 ->items;
      if (!keys->items.entries.count)
        selection_add_item (self, dtypes, SELECT_ANY_DTYPE, keys->place);
      VEC_FOR_EACH (key, keys->items.entries)
        add_dtypes_of_key (self, dtypes, key->name,
                           *(select_place *)key->value);
    }
}
