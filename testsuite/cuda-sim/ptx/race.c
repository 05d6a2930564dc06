/* Finds accesses that nothing orders.
   SPDX-License-Identifier: GPL-3.0-or-later

   A clock ticks at each launch, block and barrier.  Each piece of memory has a
   stamp for its last write and one for its reads: when, and by which thread.
   Blocks run one after another, so the time alone tells whether an access was
   in another launch, in another block, or before a barrier.  */

#include "ptx/machine.h"

#include <stdio.h>
#include <stdlib.h>

struct stamp
{
  uint64_t time : 48;
  uint64_t thread : 10;
  uint64_t many_threads : 1;
  uint64_t many_warps : 1;
  uint64_t is_atomic : 1; /* Every access that it stands for is.  */
  uint64_t is_read_only : 1;
};

struct cell
{
  struct stamp write, read;
};

struct history_page
{
  int grain; /* A cell stands for 1 << GRAIN bytes.  */
  struct cell cells[];
};

enum
{
  PAGE_BYTES = 1024,
  WORD_GRAIN = 2
};

static uint64_t now;

uint64_t
clock_tick (void)
{
  return ++now;
}

/* The thread that makes an access.  */
struct accessor
{
  const struct warp *warp;
  unsigned thread;
  uint64_t horizon; /* What came before this does not matter.  */
};

static inline bool
is_concurrent (const struct accessor *self, struct stamp other)
{
  const struct block *block = self->warp->block;
  if (other.time < self->horizon)
    return false;
  if (other.time < block->last_barrier)
    return other.time < block->start;
  if (other.many_warps || other.thread / WARP_SIZE != self->thread / WARP_SIZE)
    return true;
  return other.time >= self->warp->last_sync
         && (other.many_threads || other.thread != self->thread);
}

/* Makes STAMP stand for a new access too.  */
static inline void
add_access (const struct accessor *self, struct stamp *stamp, bool is_atomic)
{
  const struct block *block = self->warp->block;
  if (!is_concurrent (self, *stamp))
    {
      bool is_read_only
          = stamp->is_read_only && stamp->time >= block->launch_start;
      *stamp = (struct stamp){ .time = now,
                               .thread = self->thread,
                               .is_atomic = is_atomic,
                               .is_read_only = is_read_only };
      return;
    }
  stamp->many_threads = true;
  stamp->many_warps |= stamp->thread / WARP_SIZE != self->thread / WARP_SIZE;
  stamp->is_atomic &= is_atomic;
}

static const char *
describe (const struct accessor *self, struct stamp other, const char *what)
{
  static char text[80];
  if (other.time < self->warp->block->start)
    snprintf (text, sizeof text, "a %s by another block", what);
  else if (other.many_threads)
    snprintf (text, sizeof text, "a %s by other threads of the block", what);
  else
    snprintf (text, sizeof text, "a %s by thread %d", what, (int)other.thread);
  return text;
}

static inline const char *
check_read (const struct accessor *self, struct cell *cell, enum access access)
{
  if (access == ACCESS_READ_ONLY
      && cell->write.time >= self->warp->block->launch_start)
    return "a write by this launch, which ld.global.nc may not see";
  if (access != ACCESS_REWRITE && is_concurrent (self, cell->write)
      && !(access == ACCESS_POLL && cell->write.is_atomic))
    return describe (self, cell->write, "write");
  add_access (self, &cell->read, access == ACCESS_POLL);
  if (access == ACCESS_READ_ONLY)
    cell->read.is_read_only = true;
  return NULL;
}

static inline const char *
check_write (const struct accessor *self, struct cell *cell, bool is_atomic)
{
  if (cell->read.is_read_only
      && cell->read.time >= self->warp->block->launch_start)
    return "an ld.global.nc by this launch";
  if (is_concurrent (self, cell->write)
      && !(is_atomic && cell->write.is_atomic))
    return describe (self, cell->write, "write");
  if (is_concurrent (self, cell->read) && !(is_atomic && cell->read.is_atomic))
    return describe (self, cell->read, "read");
  add_access (self, &cell->write, is_atomic);
  return NULL;
}

/* Replaces OLD, which may be null, by a page with smaller cells.  */
static struct history_page *
refine (struct history_page *old, int grain)
{
  size_t count = PAGE_BYTES >> grain;
  struct history_page *page
      = allocate (sizeof *page + count * sizeof *page->cells);
  page->grain = grain;
  for (size_t i = 0; old && i < count; i++)
    page->cells[i] = old->cells[i >> (old->grain - grain)];
  free (old);
  return page;
}

/* The page for an aligned access.  A cell stands for a word, until a smaller
   access comes.  */
static inline struct history_page *
page_for (struct history *history, size_t offset, size_t size)
{
  if (!history->pages)
    history->pages = allocate ((history->bytes / PAGE_BYTES + 1)
                               * sizeof *history->pages);
  struct history_page **page = &history->pages[offset / PAGE_BYTES];
  int grain = __builtin_ctzl (size | 1 << WORD_GRAIN);
  if (!*page || grain < (*page)->grain)
    *page = refine (*page, grain);
  return *page;
}

void
history_free (struct history *history)
{
  for (size_t i = 0; history->pages && i <= history->bytes / PAGE_BYTES; i++)
    free (history->pages[i]);
  free (history->pages);
}

const char *
race_check (const struct warp *warp, int lane, struct history *history,
            bool is_shared, size_t offset, size_t size, enum access access)
{
  const struct block *block = warp->block;
  struct accessor self
      = { warp, warp->first_thread + lane,
          is_shared || block->follows_others ? block->start
                                             : block->launch_start };
  if (warp->last_acquire > self.horizon)
    self.horizon = warp->last_acquire;
  struct history_page *page = page_for (history, offset, size);
  struct cell *cell = page->cells + (offset % PAGE_BYTES >> page->grain);
  for (size_t count = size >> page->grain; count--; cell++)
    {
      const char *other
          = access == ACCESS_WRITE || access == ACCESS_ATOMIC
                ? check_write (&self, cell, access == ACCESS_ATOMIC)
                : check_read (&self, cell, access);
      if (other)
        return other;
    }
  return NULL;
}
