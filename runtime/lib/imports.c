/* What the loaded objects may do, as the symbols that they import tell.
   SPDX-License-Identifier: MIT

   The loader adds objects at the end of its list, so each is read once, unless
   one is unloaded.  While the last is one of libdavit's own, which stay, a
   look at its link tells that there is no new one.  */

#include "lib/imports.h"

#include "abi/notes.h"
#include "lib/objects.h"
#include "lib/process.h"
#include "lib/symbols.h"

/* Sorted by name.  */
static const struct
{
  const char *name;
  unsigned kind;
} telling[] = {
  { "__longjmp_chk", IMPORTS_JUMPS },
  { "__register_atfork", IMPORTS_LOCKS },
  { "__sigaction", IMPORTS_HANDLERS | IMPORTS_RECOVERY },
  { "__sysv_signal", IMPORTS_HANDLERS },
  { "_longjmp", IMPORTS_JUMPS },
  { "bsd_signal", IMPORTS_HANDLERS },
  { "cap_set_proc", IMPORTS_SOLITUDE },
  { "capset", IMPORTS_SOLITUDE },
  { "davit_launch", IMPORTS_KERNELS },
  { "fegetenv", IMPORTS_FLOAT_FLAGS },
  { "fegetexceptflag", IMPORTS_FLOAT_FLAGS },
  { "feholdexcept", IMPORTS_FLOAT_FLAGS },
  { "fetestexcept", IMPORTS_FLOAT_FLAGS },
  { "feupdateenv", IMPORTS_FLOAT_FLAGS },
  { "fmemopen", IMPORTS_HOOKS },
  { "fopencookie", IMPORTS_HOOKS },
  { "ftruncate", IMPORTS_PROTECTIONS },
  { "ftruncate64", IMPORTS_PROTECTIONS },
  { "initstate", IMPORTS_HOOKS },
  { "longjmp", IMPORTS_JUMPS },
  { "malloc", IMPORTS_MALLOC },
  { "mmap", IMPORTS_MAPPINGS },
  { "mmap64", IMPORTS_MAPPINGS },
  { "mprotect", IMPORTS_PROTECTIONS },
  { "mremap", IMPORTS_MAPPINGS },
  { "mtx_lock", IMPORTS_LOCKS },
  { "pkey_mprotect", IMPORTS_PROTECTIONS },
  { "prctl", IMPORTS_PRCTL },
  { "pthread_key_create", IMPORTS_LOCKS },
  { "pthread_mutex_lock", IMPORTS_LOCKS },
  { "pthread_sigmask", IMPORTS_MASKS },
  { "pthread_spin_lock", IMPORTS_LOCKS },
  { "register_printf_function", IMPORTS_HOOKS },
  { "register_printf_specifier", IMPORTS_HOOKS },
  { "remap_file_pages", IMPORTS_SHARING },
  { "seccomp_load", IMPORTS_SECCOMP },
  { "setcontext", IMPORTS_CONTEXTS },
  { "setns", IMPORTS_SOLITUDE },
  { "shmat", IMPORTS_SHARING },
  { "sigaction", IMPORTS_HANDLERS | IMPORTS_RECOVERY },
  { "sigaltstack", IMPORTS_SIGNAL_STACKS },
  { "siglongjmp", IMPORTS_JUMPS },
  { "signal", IMPORTS_HANDLERS },
  { "sigprocmask", IMPORTS_MASKS },
  { "sigrelse", IMPORTS_MASKS },
  { "sigset", IMPORTS_HANDLERS },
  { "sigsetmask", IMPORTS_MASKS },
  { "ssignal", IMPORTS_HANDLERS },
  { "swapcontext", IMPORTS_CONTEXTS },
  { "syscall", IMPORTS_PRCTL },
  { "sysv_signal", IMPORTS_HANDLERS },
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

/* What follows PREFIX in TEXT, or null.  Most differ at once, and to bind
   libc's functions would cost the first call more than all of this.  */
static const char *
after_prefix (const char *text, const char *prefix)
{
  while (*prefix)
    if (*text++ != *prefix++)
      return NULL;
  return text;
}

static bool
is_named (const char *text, const char *name)
{
  const char *rest = after_prefix (text, name);
  return rest && !*rest;
}

static bool
is_discreet (const char *path)
{
  const char *name = path;
  for (; *path; path++)
    if (*path == '/')
      name = path + 1;
  for (size_t i = 0; i < sizeof discreet / sizeof *discreet; i++)
    if (after_prefix (name, discreet[i]))
      return true;
  return false;
}

static unsigned
kind_of (const char *name)
{
  size_t first = 0, end = sizeof telling / sizeof *telling;
  for (size_t last = end; first < last;)
    {
      size_t middle = (first + last) / 2;
      if (*telling[middle].name < *name)
        first = middle + 1;
      else
        last = middle;
    }
  for (; first < end && *telling[first].name == *name; first++)
    if (is_named (name, telling[first].name))
      return telling[first].kind;
  return 0;
}

static void
add_noted_kinds (unsigned type, const void *text, void *kinds)
{
  if (type == DAVIT_NOTE_ACTS_AS)
    *(unsigned *)kinds |= kind_of (text);
  else if (type == DAVIT_NOTE_UNGUARDED)
    *(unsigned *)kinds |= IMPORTS_UNGUARDED;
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
  object_visit_notes (object, add_noted_kinds, &kinds);
  if (kinds & IMPORTS_KERNELS && kinds & IMPORTS_SOLITUDE)
    kinds |= IMPORTS_OWN_SOLITUDE;
  if (kinds
      & (IMPORTS_JUMPS | IMPORTS_CONTEXTS | IMPORTS_MAPPINGS
         | IMPORTS_PROTECTIONS | IMPORTS_PRCTL))
    kinds |= IMPORTS_RECOVERY;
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
  const void *address;
  unsigned kinds;
};

static int
read_holder (struct dl_phdr_info *object, size_t size, void *context)
{
  (void)size;
  struct query *query = context;
  if (!object_holds (object, query->address))
    return 0;
  query->kinds = kinds_of (object);
  return 1;
}

unsigned
imports_of (const void *address)
{
  struct query query = { address, ANY_KIND };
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
