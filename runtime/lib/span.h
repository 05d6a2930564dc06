/* Runs of addresses, and growing arrays.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_SPAN_H
#define DAVIT_LIB_SPAN_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Empty unless END is above START.  */
struct span
{
  uintptr_t start, end;
};

#define SPAN_ALL ((struct span){ 0, UINTPTR_MAX })

/* It stops at the end of the address space.  */
static inline struct span
span_at (const void *address, size_t bytes)
{
  uintptr_t start = (uintptr_t)address;
  return (struct span){ start, bytes > ~start ? UINTPTR_MAX : start + bytes };
}

/* POINTER + OFFSET, kept within the addresses that a program can have.  */
static inline uintptr_t
address_at (uintptr_t pointer, int64_t offset)
{
  const int64_t limit = INT64_C (1) << 57;
  __extension__ __int128 address = (__int128)pointer + offset;
  return (uintptr_t)(address < 0 ? 0 : address > limit ? limit : address);
}

static inline struct span
span_from (uintptr_t pointer, int64_t lower, int64_t upper)
{
  return (struct span){ address_at (pointer, lower),
                        address_at (pointer, upper) };
}

static inline size_t
span_bytes (struct span span)
{
  return span.end > span.start ? span.end - span.start : 0;
}

static inline struct span
span_overlap (struct span one, struct span other)
{
  return (struct span){ one.start > other.start ? one.start : other.start,
                        one.end < other.end ? one.end : other.end };
}

static inline bool
spans_meet (struct span one, struct span other)
{
  return span_bytes (span_overlap (one, other)) != 0;
}

static inline bool
span_holds (struct span whole, struct span part)
{
  return span_bytes (span_overlap (whole, part)) == span_bytes (part);
}

static inline struct span
span_hull (struct span one, struct span other)
{
  if (!span_bytes (one) || !span_bytes (other))
    return span_bytes (one) ? one : other;
  return (struct span){ one.start < other.start ? one.start : other.start,
                        one.end > other.end ? one.end : other.end };
}

/* The hull of what is in WHOLE but not in PART.  */
static inline struct span
span_without (struct span whole, struct span part)
{
  if (!spans_meet (whole, part))
    return whole;
  if (part.start <= whole.start)
    return (struct span){ part.end, whole.end };
  return part.end >= whole.end ? (struct span){ whole.start, part.start }
                               : whole;
}

/* For qsort, on anything that begins with a span.  */
static inline int
span_compare (const void *left, const void *right)
{
  const struct span *one = left, *other = right;
  return (one->start > other->start) - (one->start < other->start);
}

/* An array on the heap, empty when it is zero.  */
#define LIST(type)                                                            \
  struct                                                                      \
  {                                                                           \
    type *items;                                                              \
    size_t count, room;                                                       \
  }

#define LIST_FOR_EACH(item, list)                                             \
  for (__typeof__ (*(list).items) *item = (list).items;                       \
       item && item < (list).items + (list).count; item++)

/* Makes VALUE the item at INDEX.  False if memory is short.  */
#define LIST_INSERT(list, index, ...)                                         \
  (((list).items = list_widen ((list).items, sizeof *(list).items,            \
                               (list).count, &(list).room, index)),           \
   (list).room > (list).count                                                 \
       && ((list).items[index] = (__VA_ARGS__), (list).count++, true))
#define LIST_PUSH(list, ...) LIST_INSERT (list, (list).count, __VA_ARGS__)

#define LIST_REMOVE(list, first, end)                                         \
  (memmove ((list).items + (first), (list).items + (end),                     \
            ((list).count - (end)) * sizeof *(list).items),                   \
   (list).count -= (end) - (first))

/* In a sorted list of disjoint items that each begin with a span, the index of
   the first that ends after ADDRESS.  */
#define LIST_SEARCH(list, address)                                            \
  list_search ((list).items, sizeof *(list).items, (list).count, address)

static inline void *
list_widen (void *items, size_t size, size_t count, size_t *room, size_t index)
{
  char *wider
      = count < *room ? items : realloc (items, (2 * count + 8) * size);
  if (!wider)
    return items;
  if (count == *room)
    *room = 2 * count + 8;
  memmove (wider + (index + 1) * size, wider + index * size,
           (count - index) * size);
  return wider;
}

static inline size_t
list_search (const void *items, size_t size, size_t count, uintptr_t address)
{
  size_t first = 0;
  while (first < count)
    {
      size_t middle = first + (count - first) / 2;
      const struct span *span
          = (const void *)((const char *)items + middle * size);
      if (span->end <= address)
        first = middle + 1;
      else
        count = middle;
    }
  return first;
}

#endif
