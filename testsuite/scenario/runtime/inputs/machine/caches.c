/* A model of coherent caches, with one for each thread.
   SPDX-License-Identifier: GPL-3.0-or-later

   Code that is compiled with -fsanitize=thread calls these for each access, so
   the pool needs no counters of its own.  Only static data is followed.  */

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#include "machine.h"

enum
{
  LINE_BYTES = 64
};

static struct line
{
  pthread_mutex_t lock;
  cpu_set_t holders, writers;
} * lines;

static atomic_int transfers[CPUS];

extern char __data_start[], _end[];

static size_t
line_of (const volatile void *address)
{
  return (uintptr_t)address / LINE_BYTES
         - (uintptr_t)__data_start / LINE_BYTES;
}

static void
touch (const volatile void *address, bool writes)
{
  if (line_of (address) > line_of (_end))
    return;
  struct line *line = &lines[line_of (address)];
  if (!writes && CPU_ISSET (own_seat, &line->holders))
    return;
  pthread_mutex_lock (&line->lock);
  if (CPU_COUNT (&line->holders) > CPU_ISSET (own_seat, &line->holders))
    transfers[own_seat]++;
  if (writes)
    {
      CPU_ZERO (&line->holders);
      CPU_SET (own_seat, &line->writers);
    }
  CPU_SET (own_seat, &line->holders);
  pthread_mutex_unlock (&line->lock);
}

struct traffic
take_traffic (void)
{
  struct traffic traffic = { 0 };
  for (int seat = 0; seat < CPUS; seat++)
    {
      int count = atomic_exchange (&transfers[seat], 0);
      traffic.transfers += count;
      traffic.threads += count > 0;
    }
  for (struct line *line = lines; line <= lines + line_of (_end); line++)
    {
      if (CPU_COUNT (&line->writers) > traffic.most_writers)
        traffic.most_writers = CPU_COUNT (&line->writers);
      CPU_ZERO (&line->writers);
    }
  return traffic;
}

void
__tsan_init (void)
{
  if (!lines)
    lines = calloc (line_of (_end) + 1, sizeof *lines);
}

#define ACCESS(name, writes)                                                  \
  void __tsan_##name (void *at) { touch (at, writes); }

#define ATOMIC(bits, name, writes, action, ...)                               \
  uint##bits##_t __tsan_atomic##bits##_##name (_Atomic uint##bits##_t *at,    \
                                               __VA_ARGS__)                   \
  {                                                                           \
    touch (at, writes);                                                       \
    return action;                                                            \
  }

#define UPDATE(bits, name, action)                                            \
  ATOMIC (bits, name, true, action (at, value), uint##bits##_t value)

#define COMPARE(bits, name)                                                   \
  ATOMIC (bits, name, true, atomic_compare_exchange_strong (at, old, value),  \
          uint##bits##_t *old, uint##bits##_t value)

#define HOOKS(bytes, bits)                                                    \
  ACCESS (read##bytes, false)                                                 \
  ACCESS (write##bytes, true)                                                 \
  ATOMIC (bits, load, false, *at, int order)                                  \
  UPDATE (bits, store, atomic_exchange)                                       \
  UPDATE (bits, exchange, atomic_exchange)                                    \
  UPDATE (bits, fetch_add, atomic_fetch_add)                                  \
  UPDATE (bits, fetch_sub, atomic_fetch_sub)                                  \
  UPDATE (bits, fetch_and, atomic_fetch_and)                                  \
  UPDATE (bits, fetch_or, atomic_fetch_or)                                    \
  COMPARE (bits, compare_exchange_weak)                                       \
  COMPARE (bits, compare_exchange_strong)

HOOKS (1, 8)
HOOKS (2, 16)
HOOKS (4, 32)
HOOKS (8, 64)
ACCESS (read16, false)
ACCESS (write16, true)
ACCESS (read_range, false)
ACCESS (write_range, true)
