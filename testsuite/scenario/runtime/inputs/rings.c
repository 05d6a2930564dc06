/* Usage: rings CASE.  Copies within memory that may be mapped twice.
   SPDX-License-Identifier: GPL-3.0-or-later

   With -DMAPPER it is a library that does the mapping.  */

#include <sys/mman.h>
#include <unistd.h>

#include "cases.h"

enum
{
  BYTES = 1 << 20
};

/* Maps 2 * BYTES: the start of one file, and the same from OFFSET on.  */
char *map_halves (off_t offset);

#ifndef BORROWS
char *
map_halves (off_t offset)
{
  int file = memfd_create ("ring", 0), rights = PROT_READ | PROT_WRITE;
  REQUIRE (ftruncate (file, 2L * BYTES) == 0);
  char *start = mmap (NULL, 2L * BYTES, rights, MAP_SHARED, file, 0);
  REQUIRE (
      mmap (start + BYTES, BYTES, rights, MAP_SHARED | MAP_FIXED, file, offset)
      != MAP_FAILED);
  close (file);
  return start;
}
#endif

#ifndef MAPPER
struct ends
{
  char *into, *from;
};

__attribute__ ((davit_kernel, noipa)) void
repeat (int n, char *into, const char *from)
{
  for (int i = 0; i < n; i++)
    into[i] = (char)(from[i] + 1);
}

__attribute__ ((davit_kernel, noipa)) void
repeat_between (int n, const struct ends *ends)
{
  for (int i = 0; i < n; i++)
    ends->into[i] = (char)(ends->from[i] + 1);
}

/* In a ring, each byte is read just after it was written.  */
static void
check (char *start, int n, bool is_ring, bool is_direct)
{
  memset (start, 0, (size_t)n);
  if (is_direct)
    repeat (n, start, start + BYTES - 1);
  else
    repeat_between (n, &(struct ends){ start, start + BYTES - 1 });
  for (int i = 0; i < n; i++)
    REQUIRE (start[i] == (char)(is_ring ? i + 1 : 1));
}

static void
in_ring (void)
{
  check (map_halves (0), BYTES / 2, true, true);
}

static void
through_struct (void)
{
  check (map_halves (0), BYTES / 2, true, false);
}

static void
in_other_halves (void)
{
  check (map_halves (BYTES), BYTES / 2, false, true);
}

static char plain[2 * BYTES];

static void
beside_ring (void)
{
  map_halves (0);
  check (plain, BYTES / 2, false, true);
}

/* The ring takes the place of other memory, once the variant has won.  */
static void
in_later_ring (void)
{
  for (int i = 0; i < 1000; i++)
    check (plain, 4000, false, true);
  char *start = map_halves (BYTES);
  check (start, 4000, false, true);
  munmap (start, 2L * BYTES);
  check (map_halves (0), 4000, true, true);
}

RUN_CASES (CASE (in_ring), CASE (through_struct), CASE (in_other_halves),
           CASE (beside_ring), CASE (in_later_ring))
#endif
