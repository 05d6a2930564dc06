/* Linked into any program, it fails libdavit's own $FAIL_AT-th request for
   memory, or with $FAIL_ALWAYS all from that one on.  It leaves a file `fired'
   if there was one.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "failing-allocator.h"

static uintptr_t code_start, code_bytes;
static long first_to_fail;
static bool always;

bool
allocation_fails (const void *caller)
{
  static atomic_long requests;
  if ((uintptr_t)caller - code_start >= code_bytes)
    return false;
  long number = ++requests;
  if (number == first_to_fail)
    close (creat ("fired", 0600));
  return always ? number >= first_to_fail : number == first_to_fail;
}

void *
mmap (void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
  if (!allocation_fails (__builtin_return_address (0)))
    return mmap64 (addr, len, prot, flags, fd, offset);
  errno = ENOMEM;
  return MAP_FAILED;
}

static int
find_code (struct dl_phdr_info *object, size_t size, void *unused)
{
  (void)size, (void)unused;
  for (int i = 0; i < object->dlpi_phnum; i++)
    if (strstr (object->dlpi_name, "/libdavit.so")
        && object->dlpi_phdr[i].p_type == PT_LOAD
        && object->dlpi_phdr[i].p_flags & PF_X)
      {
        code_start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
        code_bytes = object->dlpi_phdr[i].p_memsz;
      }
  return 0;
}

__attribute__ ((constructor (101))) static void
arm (void)
{
  const char *number = getenv ("FAIL_AT");
  if (!number)
    return;
  first_to_fail = strtol (number, NULL, 10);
  always = getenv ("FAIL_ALWAYS");
  dl_iterate_phdr (find_code, NULL);
}
