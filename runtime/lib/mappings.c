/* Memory that is mapped at two addresses.
   SPDX-License-Identifier: MIT

   Only /proc/self/maps tells, and that is slow to read.  A program that is
   known to map shared memory for writing is suspect: a call that might write
   such memory either has the list read, or is declined.  In any other program
   that can map memory, it is read whenever that costs little.  */

#include "lib/mappings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "abi/compiler.h"
#include "abi/description.h"
#include "lib/host.h"
#include "lib/imports.h"
#include "lib/process.h"
#include "lib/settings.h"
#include "lib/span.h"
#include "lib/system.h"

/* A suspect call that is shorter is not worth a reading.  */
#define WORTHWHILE_TIME (500 * MICROSECOND)

enum
{
  /* Otherwise, the program runs this many times as long as a reading.  */
  THRIFT = 128,
  /* So many forced calls get a reading.  Millions would take minutes.  */
  FORCED_READINGS = 1024,
  MAX_SHARED = 512,
  /* How far a pointer may lie outside the array that it is used for.  */
  MARGIN = 4096,
  /* Linux maps nothing for a program this far below its stack.  */
  STACK_BYTES = 64 << 20
};

struct mapping
{
  struct span addresses, offsets;
  unsigned long device, inode;
  bool is_shared_for_writing;
};

/* Under the process lock.  */
static struct
{
  struct mapping shared[MAX_SHARED];
  unsigned count;
  struct span doubled;
} reading;

/* What takes in all memory that can be written and has a second address.  */
static _Atomic uintptr_t doubled_start, doubled_end;
static _Atomic int64_t next_reading;

/* A device's offsets are no places, and libdavit's own pages are many.  */
static bool
is_memory (const char *path)
{
  if (strncmp (path, "/dev/", strlen ("/dev/")) == 0)
    return strstr (path, "/shm/") || strstr (path, "/zero")
           || strstr (path, "/hugepages/");
  return (*path == '/' && !strstr (path, DAVIT_WATCH_PAGE_NAME))
         || strstr (path, "[anon_shmem");
}

/* LINE is "START-END rwxs OFFSET MAJOR:MINOR INODE PATH".  */
static bool
parse (char *line, struct mapping *found)
{
  found->addresses.start = strtoul (line, &line, 16);
  found->addresses.end = strtoul (line + 1, &line, 16);
  const char *rights = line + 1;
  found->is_shared_for_writing = rights[1] == 'w' && rights[3] == 's';
  found->offsets = span_at ((void *)strtoul (line + 5, &line, 16),
                            span_bytes (found->addresses));
  found->device = strtoul (line, &line, 16) << 32;
  found->device |= strtoul (line + 1, &line, 16);
  found->inode = strtoul (line, &line, 10);
  return rights[2] != 'x' && is_memory (line + strspn (line, " "));
}

static void
list_shared (char *line, void *unused)
{
  (void)unused;
  struct mapping found;
  if (!parse (line, &found) || !found.is_shared_for_writing)
    return;
  if (reading.count < MAX_SHARED)
    reading.shared[reading.count++] = found;
  else
    reading.doubled = span_hull (reading.doubled, found.addresses);
}

static void
find_doubles (char *line, void *unused)
{
  (void)unused;
  struct mapping found;
  if (parse (line, &found))
    for (const struct mapping *it = reading.shared;
         it < reading.shared + reading.count; it++)
      if (it->device == found.device && it->inode == found.inode
          && spans_meet (it->offsets, found.offsets)
          && it->addresses.start != found.addresses.start)
        reading.doubled = span_hull (reading.doubled, it->addresses);
}

static bool
read_list (void)
{
  static const char path[] = "/proc/self/maps";
  reading.count = 0;
  reading.doubled = (struct span){ 0, 0 };
  if (!for_each_line (path, list_shared, NULL)
      || (reading.count && !for_each_line (path, find_doubles, NULL)))
    return false;
  doubled_start = reading.doubled.start;
  doubled_end = reading.doubled.end;
  if (reading.doubled.end)
    imports_found |= IMPORTS_SHARING;
  return true;
}

static bool
refresh (void)
{
  int64_t start = now ();
  if (host_forbids_system_calls ())
    {
      POKE (next_reading, INT64_MAX);
      return false;
    }
  struct caller caller = process_come_in ();
  process_lock ();
  bool is_read = read_list ();
  process_unlock ();
  process_go_out (caller);
  int64_t end = now ();
  POKE (next_reading, end + THRIFT * (end - start));
  return is_read;
}

extern void *__libc_stack_end __attribute__ ((visibility ("default")));

static bool
may_be_doubled (uintptr_t pointer)
{
  uintptr_t end = doubled_end;
  return end && pointer + MARGIN >= doubled_start && pointer < end + MARGIN;
}

/* All but the program's variables, its first heap and its first stack.  */
static bool
may_be_mapped (uintptr_t pointer)
{
  return (pointer && (uintptr_t)__libc_stack_end - pointer > STACK_BYTES
          && (pointer < getauxval (AT_PHDR) || pointer >= (uintptr_t)sbrk (0)))
         || may_be_doubled (pointer);
}

/* Whether TEST holds of a pointer that is written through.  If they are not
   all known, the answer is ELSEWHERE.  */
static bool
writes (const struct davit_region_info *info, const davit_slot *frame,
        bool (*test) (uintptr_t), bool elsewhere)
{
  if (!info || info->flags & DAVIT_REGION_INDIRECT)
    return elsewhere;
  const struct davit_slot_info *slots = davit_description_slots (info);
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (davit_slot_is_array (&slots[i]) && slots[i].roles & DAVIT_ROLE_WRITTEN
        && test ((uintptr_t)frame[i]))
      return true;
  return false;
}

davit_reason
mappings_forbid (const struct davit_region_info *info, const davit_slot *frame,
                 int64_t time)
{
  bool is_suspect = imports_have (IMPORTS_SHARING);
  if (!(is_suspect || imports_have (IMPORTS_MAPPINGS))
      || !writes (info, frame, may_be_mapped, true))
    return DAVIT_REASON_NONE;
  static _Atomic unsigned forced;
  bool is_due = (settings.force && forced < FORCED_READINGS && ++forced)
                || (is_suspect ? time >= WORTHWHILE_TIME
                               : now () + time >= PEEK (next_reading));
  bool is_current = is_due && refresh ();
  return (is_suspect && !is_current)
                 || writes (info, frame, may_be_doubled, doubled_end)
             ? DAVIT_REASON_MAPPED_TWICE
             : DAVIT_REASON_NONE;
}
