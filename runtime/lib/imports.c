/* What the loaded objects may do, as the symbols that they import tell.
   SPDX-License-Identifier: MIT

   The loader adds objects at the end of its list, so each is read once, unless
   one is unloaded.  While the last is one of libdavit's own, which stay, a
   look at its link tells that there is no new one.  */

#include "lib/imports.h"

#include <limits.h>
#include <string.h>

#include "lib/process.h"
#include "lib/symbols.h"

static const struct
{
  const char *name;
  enum import_kind kind;
} telling[] = {
  { "fegetenv", IMPORTS_FLOAT_FLAGS },
  { "fegetexceptflag", IMPORTS_FLOAT_FLAGS },
  { "feholdexcept", IMPORTS_FLOAT_FLAGS },
  { "fetestexcept", IMPORTS_FLOAT_FLAGS },
  { "feupdateenv", IMPORTS_FLOAT_FLAGS },
};

/* What these import, they use for ends of their own.  */
static const char *const discreet[]
    = { "libdavit.so", "libm.so", "libquadmath.so", "libcuda.so",
        "libnvidia-" };

static struct link_map unsettled = { .l_next = &unsettled };
const struct link_map *_Atomic imports_last_anchor = &unsettled;

atomic_uint imports_found;

/* The loader's lock guards these.  */
static unsigned objects_read;
static unsigned long long loads_seen, unloads_seen;

static bool
is_discreet (const char *path)
{
  const char *name = basename (path);
  for (size_t i = 0; i < sizeof discreet / sizeof *discreet; i++)
    if (strncmp (name, discreet[i], strlen (discreet[i])) == 0)
      return true;
  return false;
}

static unsigned
kind_of (const char *name)
{
  for (size_t i = 0; i < sizeof telling / sizeof *telling; i++)
    if (*name == *telling[i].name && strcmp (name, telling[i].name) == 0)
      return telling[i].kind;
  return 0;
}

static unsigned
kinds_of (const struct dl_phdr_info *object)
{
  struct symbols symbols;
  if (!symbols_of (object, &symbols))
    return UINT_MAX;
  unsigned kinds = 0;
  for (size_t i = 1; i < symbols.count; i++)
    if (symbols.table[i].st_shndx == SHN_UNDEF)
      kinds |= kind_of (symbols.names + symbols.table[i].st_name);
  return kinds;
}

static bool
has_interpreter (const struct dl_phdr_info *program)
{
  for (size_t i = 0; i < program->dlpi_phnum; i++)
    if (program->dlpi_phdr[i].p_type == PT_INTERP)
      return true;
  return false;
}

/* CONTEXT counts the objects before this one.  */
static int
read_object (struct dl_phdr_info *object, size_t size, void *context)
{
  (void)size;
  unsigned index = (*(unsigned *)context)++;
  if (index == 0)
    {
      if (objects_read && object->dlpi_adds == loads_seen)
        return 1;
      if (object->dlpi_subs != unloads_seen)
        objects_read = 0;
      loads_seen = object->dlpi_adds;
      unloads_seen = object->dlpi_subs;
    }
  if (index < objects_read)
    return 0;
  objects_read++;
  if (index == 0 && !has_interpreter (object))
    imports_found = UINT_MAX;
  else if (!is_discreet (object->dlpi_name))
    imports_found |= kinds_of (object);
  return 0;
}

static void
read_new_objects (void)
{
  unsigned count = 0;
  process_visit_objects (read_object, &count);
}

unsigned
imports_find (void)
{
  if (!imports_are_settled ())
    read_new_objects ();
  return imports_found;
}

bool
imports_may_have_grown (void)
{
  return imports_last_anchor != &unsettled && !imports_are_settled ();
}

void
imports_anchor (void *handle)
{
  const struct link_map *object = handle;
  read_new_objects ();
  if (!__atomic_load_n (&object->l_next, __ATOMIC_RELAXED))
    imports_last_anchor = object;
}
