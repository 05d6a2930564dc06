/* What the loaded objects may do, as the symbols that they import tell.
   SPDX-License-Identifier: MIT

   The loader adds objects at the end of its list, so each is read once, unless
   one is unloaded.  While the last is one of libdavit's own, which stay, a
   look at its link tells that there is no new one.  */

#include "lib/imports.h"

#include <string.h>

#include "abi/notes.h"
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
  { "davit_launch", IMPORTS_KERNELS },
  { "malloc", IMPORTS_MALLOC },
  { "__register_atfork", IMPORTS_LOCKS },
  { "mtx_lock", IMPORTS_LOCKS },
  { "pthread_key_create", IMPORTS_LOCKS },
  { "pthread_mutex_lock", IMPORTS_LOCKS },
  { "pthread_spin_lock", IMPORTS_LOCKS },
  { "__sigaction", IMPORTS_HANDLERS },
  { "__sysv_signal", IMPORTS_HANDLERS },
  { "bsd_signal", IMPORTS_HANDLERS },
  { "sigaction", IMPORTS_HANDLERS },
  { "signal", IMPORTS_HANDLERS },
  { "sigset", IMPORTS_HANDLERS },
  { "ssignal", IMPORTS_HANDLERS },
  { "sysv_signal", IMPORTS_HANDLERS },
  { "pthread_sigmask", IMPORTS_MASKS },
  { "sigprocmask", IMPORTS_MASKS },
  { "sigrelse", IMPORTS_MASKS },
  { "sigsetmask", IMPORTS_MASKS },
  { "__longjmp_chk", IMPORTS_JUMPS },
  { "_longjmp", IMPORTS_JUMPS },
  { "longjmp", IMPORTS_JUMPS },
  { "siglongjmp", IMPORTS_JUMPS },
  { "setcontext", IMPORTS_CONTEXTS },
  { "swapcontext", IMPORTS_CONTEXTS },
  { "mmap", IMPORTS_MAPPINGS },
  { "mmap64", IMPORTS_MAPPINGS },
  { "mremap", IMPORTS_MAPPINGS },
  { "ftruncate", IMPORTS_PROTECTIONS },
  { "ftruncate64", IMPORTS_PROTECTIONS },
  { "mprotect", IMPORTS_PROTECTIONS },
  { "pkey_mprotect", IMPORTS_PROTECTIONS },
  { "remap_file_pages", IMPORTS_SHARING },
  { "shmat", IMPORTS_SHARING },
  { "prctl", IMPORTS_PRCTL },
  { "syscall", IMPORTS_PRCTL },
  { "seccomp_load", IMPORTS_SECCOMP },
  { "cap_set_proc", IMPORTS_SOLITUDE },
  { "capset", IMPORTS_SOLITUDE },
  { "setns", IMPORTS_SOLITUDE },
  { "unshare", IMPORTS_SOLITUDE },
};

/* What these import they use for ends of their own, and their handlers of
   faults only report.  */
static const char *const discreet[]
    = { "ld-linux",       "libc.so",    "libm.so",     "libdavit.so",
        "libquadmath.so", "libcuda.so", "libnvidia-",  "libasan.so",
        "liblsan.so",     "libtsan.so", "libubsan.so", "libopen-pal.so",
        "libucs.so" };

/* These count for the process only in the program's own code.  Common
   libraries import them, and use them out of its sight.  */
enum
{
  OWN_KINDS = IMPORTS_CONTEXTS | IMPORTS_SHARING
};

enum
{
  ANY_KIND = OBJECT_IS_DISCREET - 1
};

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

/* The names in the plugin's notes, which abi/notes.h describes.  */
static unsigned
noted_kinds (const struct dl_phdr_info *object, const ElfW (Phdr) * segment)
{
  const char *at = (char *)(object->dlpi_addr + segment->p_vaddr);
  const char *end = at + segment->p_memsz;
  size_t step = segment->p_align == 8 ? 8 : 4;
  unsigned kinds = 0;
  while (at + sizeof (ElfW (Nhdr)) <= end)
    {
      const ElfW (Nhdr) *note = (const void *)at;
      const char *owner = at + sizeof *note, *text = owner + note->n_namesz;
      text += -(uintptr_t)text % step;
      at = text + note->n_descsz;
      at += -(uintptr_t)at % step;
      if (at <= end && note->n_type == DAVIT_NOTE_ACTS_AS
          && note->n_namesz == sizeof DAVIT_NOTE_OWNER
          && strcmp (owner, DAVIT_NOTE_OWNER) == 0)
        kinds |= kind_of (text);
    }
  return kinds;
}

static unsigned
kinds_of (const struct dl_phdr_info *object)
{
  struct symbols symbols;
  if (is_discreet (object->dlpi_name))
    return OBJECT_IS_DISCREET;
  if (!symbols_of (object, &symbols))
    return ANY_KIND;
  unsigned kinds = 0;
  for (size_t i = 1; i < symbols.count; i++)
    if (symbols.table[i].st_shndx == SHN_UNDEF)
      kinds |= kind_of (symbols.names + symbols.table[i].st_name);
  for (size_t i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == PT_NOTE)
      kinds |= noted_kinds (object, &object->dlpi_phdr[i]);
  if (kinds & IMPORTS_KERNELS && kinds & IMPORTS_SOLITUDE)
    kinds |= IMPORTS_OWN_SOLITUDE;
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
  unsigned kinds
      = index == 0 && !has_interpreter (object) ? ANY_KIND : kinds_of (object);
  imports_found
      |= index == 0 || kinds & IMPORTS_KERNELS ? kinds : kinds & ~OWN_KINDS;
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

struct query
{
  uintptr_t address;
  unsigned kinds;
};

static int
read_holder (struct dl_phdr_info *object, size_t size, void *context)
{
  (void)size;
  struct query *query = context;
  for (const ElfW (Phdr) *it = object->dlpi_phdr;
       it < object->dlpi_phdr + object->dlpi_phnum; it++)
    if (it->p_type == PT_LOAD
        && query->address - (object->dlpi_addr + it->p_vaddr) < it->p_memsz)
      {
        query->kinds = kinds_of (object);
        return 1;
      }
  return 0;
}

unsigned
imports_of (const void *address)
{
  struct query query = { (uintptr_t)address, ANY_KIND };
  process_visit_objects (read_holder, &query);
  return query.kinds;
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
