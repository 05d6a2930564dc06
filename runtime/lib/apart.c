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
  /* Enough for each plane of a few grids, on a GPU.  */
  VERDICTS = 2048,
  BATCH = 256,
  PAGE = 4096, /* Divides every page size.  */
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

/* Tables.  */

static bool
is_nested (const struct davit_extent *extent)
{
  return extent->flags & DAVIT_EXTENT_NESTED;
}

/* Over MAX_SPANS if there are too many.  */
static int64_t
row_count (const struct davit_extent *extent)
{
  if (!extent->row_step || extent->rows <= 0 || extent->rows > MAX_SPANS)
    return !extent->row_step ? 1 : extent->rows > 0 ? extent->rows : 0;
  int64_t tables = is_nested (extent) ? row_count (extent - 1) : 1;
  return tables > MAX_SPANS ? tables : tables * extent->rows;
}

static int64_t
span_count (const struct davit_extent *extent)
{
  return extent->upper > extent->lower ? row_count (extent) : 0;
}

static const char *
row_in (const struct davit_extent *extent, const char *table, int64_t row)
{
  const char *pointer;
  memcpy (&pointer, table + row * extent->row_step, sizeof pointer);
  return pointer;
}

/* Loose bounds may take in a few pointers that the loops never load.  */
static bool
can_read_table (struct davit_host *host, const struct davit_extent *extent,
                const char *table)
{
  int64_t bytes;
  if (extent->certain == 1)
    return true;
  if (__builtin_mul_overflow (extent->rows - 1, extent->row_step, &bytes)
      || bytes >= INT32_MAX)
    return false;
  bytes += (int64_t)sizeof (void *);
  uintptr_t first = (uintptr_t)table, last = first + (uintptr_t)bytes - 1;
  uintptr_t slack
      = (uintptr_t)(extent->certain - 1) * (uintptr_t)extent->row_step;
  return (extent->certain && first % PAGE + slack < PAGE
          && slack <= last % PAGE)
         || host->readable (host, table, bytes);
}

typedef void table_visitor (void *context, const struct davit_extent *,
                            const char *table);

/* A way through the tables of the extent LAST.  */
struct walk
{
  const struct davit_extent *last;
  table_visitor *visit;
  void *context;
  struct davit_host *host; /* Null if they are known to be readable.  */
};

static bool
walk_from (const struct walk *walk, const struct davit_extent *extent,
           const char *table)
{
  if (walk->host && !can_read_table (walk->host, extent, table))
    return false;
  if (extent == walk->last)
    walk->visit (walk->context, extent, table);
  else
    for (int64_t row = 0; row < extent->rows; row++)
      {
        const char *next = row_in (extent, table, row);
        if (next
            && !walk_from (walk, extent + 1, next + (intptr_t)extent[1].base))
          return false;
      }
  return true;
}

/* False if some table cannot be read.  */
static bool
visit_tables (const struct walk *walk)
{
  const struct davit_extent *root = walk->last;
  while (is_nested (root))
    root--;
  return walk_from (walk, root, root->base);
}

static void
add_span (struct span **next, const struct davit_extent *extent,
          const char *base)
{
  if (base)
    *(*next)++ = (struct span){
      (int64_t)((uintptr_t)base + (uint64_t)extent->lower),
      (int64_t)((uintptr_t)base + (uint64_t)extent->upper),
      (extent->row_step ? ROW : 0)
          | (extent->flags & DAVIT_EXTENT_WRITTEN ? WRITTEN : 0)
    };
}

static void
add_rows (void *next, const struct davit_extent *extent, const char *table)
{
  for (int64_t row = 0; row < extent->rows; row++)
    add_span (next, extent, row_in (extent, table, row));
}

/* Verdicts.  */

/* The hashes of what has passed.  One that is read half written is no other's.
 */
static _Atomic uint64_t passed[VERDICTS][2];

/* Short tables are hashed in batches.  */
struct hasher
{
  XXH128_hash_t hash;
  size_t count;
  uintptr_t batch[BATCH];
};

static void
mix (struct hasher *self, const void *bytes, size_t size)
{
  XXH128_hash_t pair[] = { self->hash, XXH3_128bits (bytes, size) };
  self->hash = XXH3_128bits (pair, sizeof pair);
}

static void
flush (struct hasher *self)
{
  mix (self, self->batch, self->count * sizeof *self->batch);
  self->count = 0;
}

static void
mix_words (struct hasher *self, const void *words, size_t count)
{
  if (self->count + count > BATCH)
    flush (self);
  if (count > BATCH)
    mix (self, words, count * sizeof *self->batch);
  else
    {
      memcpy (self->batch + self->count, words, count * sizeof *self->batch);
      self->count += count;
    }
}

static void
mix_table (void *self, const struct davit_extent *extent, const char *table)
{
  if (extent->row_step == sizeof (void *))
    mix_words (self, table, (size_t)extent->rows);
  else
    for (int64_t row = 0; row < extent->rows; row++)
      mix_words (self, table + row * extent->row_step, 1);
}

static bool
mix_extent (struct hasher *self, struct davit_host *host,
            const struct davit_extent *extent)
{
  const int64_t head[] = { extent->lower, extent->upper, extent->flags,
                           extent->row_step ? row_count (extent) : 0,
                           extent->row_step ? 0 : (intptr_t)extent->base };
  flush (self);
  mix_words (self, head, sizeof head / sizeof *head);
  return !extent->row_step
         || visit_tables (&(struct walk){ extent, mix_table, self, host });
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
    if (span_count (extent) && extent->row_step)
      visit_tables (&(struct walk){ extent, add_rows, &end, NULL });
    else if (span_count (extent))
      add_span (&end, extent, extent->base);
  size_t listed = (size_t)(end - spans);
  return sweep (sort (spans, spans + total, listed), listed);
}

int64_t
extents_are_apart (struct davit_host *host, const struct davit_extent *extents,
                   int64_t count)
{
  int64_t total = 0;
  struct hasher hasher;
  hasher.hash = (XXH128_hash_t){ 0, 0 }, hasher.count = 0;
  for (const struct davit_extent *extent = extents; extent < extents + count;
       extent++)
    {
      int64_t spans = span_count (extent);
      if (spans > MAX_SPANS - total
          || (spans && !mix_extent (&hasher, host, extent)))
        return false;
      total += spans;
    }
  if (total == 0)
    return true;

  flush (&hasher);
  XXH128_hash_t hash = hasher.hash;
  _Atomic uint64_t *verdict = passed[hash.low64 % VERDICTS];
  if (verdict[0] == hash.low64 && verdict[1] == hash.high64)
    return true;
  if (!sort_and_sweep (host, extents, count, total))
    return false;
  verdict[0] = hash.low64;
  verdict[1] = hash.high64;
  return true;
}
