/* Checking that the rows of matrices do not overlap.
   SPDX-License-Identifier: MIT

   The rows are sorted by address and swept once.  Allocators hand out long
   rising or falling runs, which a natural merge sort takes in a pass or two.
   Most calls bring rows that have passed before, and only hash them.  */

#include "lib/apart.h"

#include <stdbool.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum
{
  MAX_SPANS = 1 << 22,
  /* Enough for each plane of a few grids.  */
  VERDICTS = 2048,
  BATCH = 64,
  /* Bits of a span's kind.  */
  WRITTEN = 1,
  ROW = 2,
  KINDS = 4
};

struct span
{
  int64_t start, end;
  unsigned kind;
};

static size_t
run_end (const struct span *spans, size_t at, size_t count)
{
  if (at < count)
    for (at++; at < count && spans[at - 1].start <= spans[at].start;)
      at++;
  return at;
}

static void
reverse_falling_runs (struct span *spans, size_t count)
{
  for (size_t first = 0, end; first < count; first = end)
    {
      for (end = first + 1;
           end < count && spans[end].start < spans[end - 1].start;)
        end++;
      for (size_t low = first, high = end - 1; low < high; low++, high--)
        {
          struct span swapped = spans[low];
          spans[low] = spans[high];
          spans[high] = swapped;
        }
    }
}

/* Returns SPANS or SPARE, whichever ends up sorted.  */
static const struct span *
sort (struct span *spans, struct span *spare, size_t count)
{
  reverse_falling_runs (spans, count);
  while (run_end (spans, 0, count) < count)
    {
      for (size_t out = 0; out < count;)
        {
          size_t left = out, middle = run_end (spans, left, count);
          size_t right = middle, end = run_end (spans, middle, count);
          while (out < end)
            spare[out++]
                = right == end
                          || (left < middle
                              && spans[left].start <= spans[right].start)
                      ? spans[left++]
                      : spans[right++];
        }
      struct span *merged = spare;
      spare = spans;
      spans = merged;
    }
  return spans;
}

static bool
sweep (const struct span *spans, size_t count)
{
  int64_t furthest[KINDS] = { INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN };
  for (const struct span *span = spans; span < spans + count; span++)
    {
      for (unsigned kind = 0; kind < KINDS; kind++)
        if ((kind | span->kind) == (ROW | WRITTEN)
            && span->start < furthest[kind])
          return false;
      if (span->end > furthest[span->kind])
        furthest[span->kind] = span->end;
    }
  return true;
}

static int64_t
span_count (const struct davit_extent *extent)
{
  if (extent->upper <= extent->lower)
    return 0;
  return !extent->row_step ? 1 : extent->rows > 0 ? extent->rows : 0;
}

/* Loose bounds may take in a few pointers that the loops never load.  */
static bool
can_read_table (struct davit_host *host, const struct davit_extent *extent)
{
  int64_t bytes;
  return !__builtin_mul_overflow (extent->rows - 1, extent->row_step, &bytes)
         && bytes < INT32_MAX
         && host->readable (host, extent->base,
                            bytes + (int64_t)sizeof (void *));
}

static struct span *
list_spans (const struct davit_extent *extent, struct span *next)
{
  for (int64_t row = 0; row < span_count (extent); row++)
    {
      uintptr_t base = (uintptr_t)extent->base;
      if (extent->row_step)
        memcpy (&base, extent->base + row * extent->row_step, sizeof base);
      if (base)
        *next++ = (struct span){ (int64_t)(base + (uint64_t)extent->lower),
                                 (int64_t)(base + (uint64_t)extent->upper),
                                 (extent->row_step ? ROW : 0)
                                     | (extent->written ? WRITTEN : 0) };
    }
  return next;
}

/* Verdicts.  */

/* The hashes of what has passed.  One that is read half written is no other's.
 */
static _Atomic uint64_t passed[VERDICTS][2];

static void
mix (XXH128_hash_t *hash, const void *bytes, size_t size)
{
  XXH128_hash_t pair[] = { *hash, XXH3_128bits (bytes, size) };
  *hash = XXH3_128bits (pair, sizeof pair);
}

static void
mix_extent (XXH128_hash_t *hash, const struct davit_extent *extent)
{
  int64_t rows = span_count (extent);
  if (!rows)
    return;
  const int64_t head[] = { extent->lower, extent->upper, extent->written,
                           extent->row_step ? rows : 0,
                           extent->row_step ? 0 : (intptr_t)extent->base };
  mix (hash, head, sizeof head);
  if (extent->row_step == sizeof (void *))
    mix (hash, extent->base, (size_t)rows * sizeof (void *));
  else if (extent->row_step)
    for (int64_t row = 0; row < rows;)
      {
        void *batch[BATCH];
        size_t count = 0;
        while (count < BATCH && row < rows)
          memcpy (&batch[count++], extent->base + row++ * extent->row_step,
                  sizeof *batch);
        mix (hash, batch, count * sizeof *batch);
      }
}

static bool
sort_and_sweep (struct davit_host *host, const struct davit_extent *extents,
                int64_t count, int64_t total)
{
  struct span *spans
      = host->scratch (host, 0, 2 * total * (int64_t)sizeof *spans);
  if (!spans)
    return false;
  struct span *end = spans;
  for (const struct davit_extent *extent = extents; extent < extents + count;
       extent++)
    end = list_spans (extent, end);
  size_t listed = (size_t)(end - spans);
  return sweep (sort (spans, spans + total, listed), listed);
}

int64_t
extents_are_apart (struct davit_host *host, const struct davit_extent *extents,
                   int64_t count)
{
  int64_t total = 0;
  for (const struct davit_extent *extent = extents; extent < extents + count;
       extent++)
    {
      int64_t spans = span_count (extent);
      if (spans > MAX_SPANS - total
          || (spans && extent->row_step && !extent->certain
              && !can_read_table (host, extent)))
        return false;
      total += spans;
    }
  if (total == 0)
    return true;

  XXH128_hash_t hash = { 0, 0 };
  for (int64_t i = 0; i < count; i++)
    mix_extent (&hash, &extents[i]);
  _Atomic uint64_t *verdict = passed[hash.low64 % VERDICTS];
  if (verdict[0] == hash.low64 && verdict[1] == hash.high64)
    return true;
  if (!sort_and_sweep (host, extents, count, total))
    return false;
  verdict[0] = hash.low64;
  verdict[1] = hash.high64;
  return true;
}
