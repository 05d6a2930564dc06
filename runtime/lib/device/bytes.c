/* The host's share of a transfer: reading and writing the program's memory.
   SPDX-License-Identifier: MIT

   One core cannot keep up with the bus, so large copies use the workers.  */

#include "lib/device/bytes.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "abi/cpu.h"
#include "lib/call.h"
#include "lib/pool.h"
#include "lib/system.h"

enum
{
  CHUNK_BYTES = 64 << 10,
  LEAST_SHARED_CHUNKS = 8,
  BYTES_A_NANOSECOND = 8,
  UNCACHED_BYTES = 1 << 20,
  PROBED_CHUNK_BYTES = 1 << 20,
  MOST_PROBED_BYTES = 1 << 28
};

typedef void operation (char *into, const char *from, size_t bytes,
                        char *third);

struct job
{
  operation *apply;
  char *into;
  const char *from;
  size_t bytes;
  char *third;
};

static void
do_chunk (void *context, int64_t chunk, int64_t worker)
{
  (void)worker;
  const struct job *job = context;
  size_t start = (size_t)chunk * CHUNK_BYTES, left = job->bytes - start;
  job->apply (job->into + start, job->from + start,
              left < CHUNK_BYTES ? left : CHUNK_BYTES,
              job->third ? job->third + start : NULL);
}

static void
share_out (davit_task *task, void *context, size_t bytes, size_t chunk_bytes)
{
  int64_t chunks = (int64_t)((bytes + chunk_bytes - 1) / chunk_bytes);
  struct lease lease
      = { .time = (int64_t)bytes / BYTES_A_NANOSECOND, .is_certain = true };
  if (chunks >= LEAST_SHARED_CHUNKS && pool_acquire (&lease) > 1)
    {
      pool_run (task, context, chunks);
      pool_release ();
    }
  else
    for (int64_t chunk = 0; chunk < chunks; chunk++)
      task (context, chunk, 0);
}

static void
run (struct job job)
{
  share_out (do_chunk, &job, job.bytes, CHUNK_BYTES);
}

/* The runtime of every sanitizer has this.  */
extern void __sanitizer_print_stack_trace (void)
    __attribute__ ((weak, visibility ("default")));

/* The hull of a loop's accesses may take in bytes that the loop never reads:
   freed ones, or another thread's.  A sanitizer in the program watches memcpy,
   and would end the program for them.  */
__attribute__ ((no_sanitize ("address", "thread"))) static void
read_hull (char *into, const char *from, size_t bytes)
{
  const volatile char *unwatched = from;
  if (!__sanitizer_print_stack_trace)
    memcpy (into, from, bytes);
  else
    for (size_t i = 0; i < bytes; i++)
      into[i] = unwatched[i];
}

static void
copy (char *into, const char *from, size_t bytes, char *also)
{
  read_hull (into, from, bytes);
  if (also)
    memcpy (also, into, bytes);
}

#ifdef __x86_64__

/* Plain stores would first read each line that they replace.  */
static void
copy_uncached (char *into, const char *from, size_t bytes, char *unused)
{
  (void)unused;
  size_t done = -(uintptr_t)into % sizeof (__m128i);
  done = done < bytes ? done : bytes;
  memcpy (into, from, done);
  for (; done + sizeof (__m128i) <= bytes; done += sizeof (__m128i))
    _mm_stream_si128 ((__m128i *)(into + done),
                      _mm_loadu_si128 ((const __m128i *)(from + done)));
  _mm_sfence ();
  memcpy (into + done, from + done, bytes - done);
}

#else

static operation *const copy_uncached = copy;

#endif

static void
copy_also_uncached (char *into, const char *from, size_t bytes, char *also)
{
  read_hull (into, from, bytes);
  copy_uncached (also, into, bytes, NULL);
}

void
bytes_copy (char *into, const char *from, size_t bytes, char *also)
{
  bool is_large = also && bytes >= UNCACHED_BYTES;
  run ((struct job){ is_large ? copy_also_uncached : copy, into, from, bytes,
                     also });
}

void
bytes_copy_uncached (char *into, const char *from, size_t bytes)
{
  run ((struct job){ copy_uncached, into, from, bytes, NULL });
}

/* Merging.  */

/* A changed number often keeps some of its bytes, so a branch on each would be
   mispredicted.  */
static void
merge_bytes (char *into, const char *from, size_t bytes, char *before)
{
  char elsewhere;
  for (size_t i = 0; i < bytes; i++)
    {
      char *targets[] = { &elsewhere, into + i };
      before[i] ^= from[i];
      *targets[before[i] != 0] = from[i];
    }
}

static void
merge_lines (char *into, const char *from, size_t bytes, char *before)
{
  enum
  {
    LINE = 64
  };
  size_t done = 0;
  for (; done + LINE <= bytes; done += LINE)
    if (memcmp (from + done, before + done, LINE) == 0)
      memset (before + done, 0, LINE);
    else
      merge_bytes (into + done, from + done, LINE, before + done);
  merge_bytes (into + done, from + done, bytes - done, before + done);
}

#ifdef __x86_64__

__attribute__ ((target ("avx512bw"))) static void
merge_masked (char *into, const char *from, size_t bytes, char *before)
{
  size_t done = 0;
  for (; done + sizeof (__m512i) <= bytes; done += sizeof (__m512i))
    {
      __m512i after = _mm512_loadu_si512 (from + done);
      __m512i change = after ^ _mm512_loadu_si512 (before + done);
      __mmask64 changed = _mm512_test_epi8_mask (change, change);
      _mm512_storeu_si512 (before + done, change);
      if (changed)
        _mm512_mask_storeu_epi8 (into + done, changed, after);
    }
  merge_bytes (into + done, from + done, bytes - done, before + done);
}

static operation *
best_merge (void)
{
  static operation *_Atomic best;
  if (!PEEK (best))
    POKE (best, davit_cpu_level () >= davit_cpu_find ("x86-64-v4")
                    ? merge_masked
                    : merge_lines);
  return PEEK (best);
}

#else

static operation *
best_merge (void)
{
  return merge_lines;
}

#endif

void
bytes_merge (char *into, const char *from, size_t bytes, char *before)
{
  run ((struct job){ best_merge (), into, from, bytes, before });
}

void
bytes_unmerge (char *into, const char *difference, size_t bytes)
{
  for (size_t i = 0; i < bytes; i++)
    if (difference[i])
      into[i] ^= difference[i];
}

/* Probing.  */

/* The kernel reads the signal mask before it refuses the operation.  Unlike
   the `readable' service, this is also right about the memory of devices.  In
   doubt it says yes: a page that is wrongly left out gives wrong results.  */
static bool
can_read_page (uintptr_t page)
{
  return page
         && (syscall (SYS_rt_sigprocmask, ~0, page, NULL, _NSIG / 8) == 0
             || errno != EFAULT);
}

struct probe
{
  uintptr_t start;
  _Atomic uintptr_t end; /* It is lowered to each page that is unreadable.  */
};

static void
probe_chunk (void *context, int64_t chunk, int64_t worker)
{
  (void)worker;
  struct probe *probe = context;
  uintptr_t page = probe->start + (uintptr_t)chunk * PROBED_CHUNK_BYTES;
  struct span part = span_overlap (span_at ((void *)page, PROBED_CHUNK_BYTES),
                                   (struct span){ 0, probe->end });
  if (call_template.host.readable (NULL, (void *)page,
                                   (int64_t)span_bytes (part)))
    return;
  while (page < part.end && can_read_page (page))
    page += (uintptr_t)getpagesize ();
  for (uintptr_t end = probe->end; page < part.end && page < end;)
    if (atomic_compare_exchange_weak (&probe->end, &end, page))
      break;
}

/* PAGES starts a page.  The steps grow, since holes come many or not at all.
 */
static uintptr_t
end_of_readable (struct span pages)
{
  for (size_t step = PROBED_CHUNK_BYTES; span_bytes (pages);
       step = step < MOST_PROBED_BYTES ? 16 * step : step)
    {
      struct span part
          = span_overlap (pages, span_at ((void *)pages.start, step));
      struct probe probe = { part.start, part.end };
      share_out (probe_chunk, &probe, span_bytes (part), PROBED_CHUNK_BYTES);
      if (probe.end < part.end)
        return probe.end;
      pages.start = part.end;
    }
  return pages.end;
}

struct span
bytes_probe (struct span span, bool *readable)
{
  uintptr_t page = (uintptr_t)getpagesize ();
  uintptr_t next = (span.start | (page - 1)) + 1;
  *readable = can_read_page (next - page);
  if (next && *readable)
    next = end_of_readable ((struct span){ next, span.end });
  else
    while (next && next < span.end && !can_read_page (next))
      next += page;
  return (struct span){ span.start,
                        next && next < span.end ? next : span.end };
}

void
bytes_peek (char *into, struct span from)
{
  while (span_bytes (from))
    {
      bool readable;
      struct span part = bytes_probe (from, &readable);
      if (readable)
        read_hull (into, (const char *)part.start, span_bytes (part));
      else
        memset (into, 0, span_bytes (part));
      into += span_bytes (part);
      from.start = part.end;
    }
}
