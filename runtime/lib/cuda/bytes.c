/* The host's share of a transfer: reading and writing the program's memory.
   SPDX-License-Identifier: MIT

   One core cannot keep up with the bus, so large copies use the workers.  */

#include "lib/cuda/bytes.h"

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
  LEAST_SHARED_BYTES = 8 * CHUNK_BYTES,
  PROBE_BYTES = 16 << 20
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
run (struct job job)
{
  int64_t chunks = (int64_t)((job.bytes + CHUNK_BYTES - 1) / CHUNK_BYTES);
  davit_reason why;
  if (job.bytes >= LEAST_SHARED_BYTES && pool_acquire (&why) > 1)
    {
      pool_run (do_chunk, &job, chunks);
      pool_release ();
    }
  else
    for (int64_t chunk = 0; chunk < chunks; chunk++)
      do_chunk (&job, chunk, 0);
}

static void
copy (char *into, const char *from, size_t bytes, char *also)
{
  memcpy (into, from, bytes);
  if (also)
    memcpy (also, into, bytes);
}

void
bytes_copy (char *into, const char *from, size_t bytes, char *also)
{
  run ((struct job){ copy, into, from, bytes, also });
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

struct span
bytes_probe (struct span span, bool *readable)
{
  uintptr_t page = (uintptr_t)getpagesize ();
  uintptr_t end = span.start - span.start % page;
  *readable = can_read_page (end);
  end += page;
  while (*readable && end < span.end)
    {
      struct span next
          = span_overlap (span, span_at ((void *)end, PROBE_BYTES));
      if (call_template.host.readable (NULL, (void *)end,
                                       (int64_t)span_bytes (next)))
        end = next.end;
      else
        for (; end < next.end; end += page)
          if (!can_read_page (end))
            return (struct span){ span.start, end };
    }
  while (!*readable && end && end < span.end && !can_read_page (end))
    end += page;
  return (struct span){ span.start, end && end < span.end ? end : span.end };
}

void
bytes_peek (char *into, struct span from)
{
  while (span_bytes (from))
    {
      bool readable;
      struct span part = bytes_probe (from, &readable);
      if (readable)
        memcpy (into, (const void *)part.start, span_bytes (part));
      else
        memset (into, 0, span_bytes (part));
      into += span_bytes (part);
      from.start = part.end;
    }
}
