/* Which node last wrote each byte, and which have read it since.
   SPDX-License-Identifier: MIT

   The whole address space is cut into pieces, in each of which all bytes have
   one past.  An access cuts it at both its ends.  A read then joins each piece
   in between, and a write makes them one.

       a writes [====================]
       b reads        [=====]
       c reads           [================]
       pieces   [ a  ][ab][abc][ ac  ][ c ]  */

#include "lib/graph/history.h"

#include <search.h>

/* Nodes and readings are numbered from 1 here, so that 0 is none.  */
struct piece
{
  struct span span;
  uint32_t writer, last_reading;
  struct piece *next;
};

/* The two halves of a piece share the readings from before the cut.  */
struct reading
{
  uint32_t reader, previous;
};

static int
compare (const void *left, const void *right)
{
  const struct piece *a = left, *b = right;
  return a->span.end <= b->span.start ? -1 : b->span.end <= a->span.start;
}

static struct piece *
piece_at (const struct history *history, uintptr_t address)
{
  struct piece key = { .span = { address, address + 1 } };
  struct piece **found = tfind (&key, &history->tree, compare);
  return found ? *found : NULL;
}

static struct piece *
insert (struct history *history, struct piece model)
{
  struct piece *piece = malloc (sizeof *piece);
  if (!piece)
    return NULL;
  *piece = model;
  if (tsearch (piece, &history->tree, compare))
    return piece;
  free (piece);
  return NULL;
}

/* Makes a piece start at ADDRESS, unless that is the end of all.  */
static bool
cut (struct history *history, uintptr_t address)
{
  if (!history->tree && !insert (history, (struct piece){ .span = SPAN_ALL }))
    return false;
  struct piece *piece
      = address < UINTPTR_MAX ? piece_at (history, address) : NULL;
  if (!piece || piece->span.start == address)
    return true;
  struct piece rest = *piece;
  rest.span.start = piece->span.end = address;
  piece->next = insert (history, rest);
  return piece->next;
}

static bool
follow (uint32_t node, uint32_t other, number_list *earlier)
{
  return !other || other == node || LIST_PUSH (*earlier, other - 1);
}

/* Those who have read PIECE have followed its writer already.  */
static bool
follow_users (struct history *history, uint32_t node,
              const struct piece *piece, number_list *earlier)
{
  if (!piece->last_reading)
    return follow (node, piece->writer, earlier);
  for (uint32_t at = piece->last_reading; at; history->effort++)
    {
      const struct reading *reading = &history->readings.items[at - 1];
      if (!follow (node, reading->reader, earlier))
        return false;
      at = reading->previous;
    }
  return true;
}

static bool
add_read (struct history *history, uint32_t node, const struct extent *extent,
          number_list *earlier)
{
  for (struct piece *piece = piece_at (history, extent->span.start);
       piece && piece->span.start < extent->span.end;
       piece = piece->next, history->effort++)
    {
      if (!follow (node, piece->writer, earlier)
          || !LIST_PUSH (history->readings,
                         (struct reading){ node, piece->last_reading }))
        return false;
      piece->last_reading = history->readings.count;
    }
  return true;
}

static bool
add_write (struct history *history, uint32_t node, const struct extent *extent,
           number_list *earlier)
{
  struct piece *piece = piece_at (history, extent->span.start);
  if (!follow_users (history, node, piece, earlier))
    return false;
  while (piece->span.end < extent->span.end)
    {
      struct piece *next = piece->next;
      if (!follow_users (history, node, next, earlier))
        return false;
      tdelete (next, &history->tree, compare);
      piece->span.end = next->span.end;
      piece->next = next->next;
      free (next);
    }
  piece->writer = node;
  piece->last_reading = 0;
  return true;
}

bool
history_add (struct history *history, uint32_t number,
             const struct extent *extent, number_list *earlier)
{
  return cut (history, extent->span.start) && cut (history, extent->span.end)
         && (extent->is_written ? add_write : add_read) (history, number + 1,
                                                         extent, earlier);
}

bool
history_has_write (const struct history *history, struct span span)
{
  for (const struct piece *piece = piece_at (history, span.start);
       piece && piece->span.start < span.end; piece = piece->next)
    if (piece->writer)
      return true;
  return false;
}

void
history_clear (struct history *history)
{
  tdestroy (history->tree, free);
  free (history->readings.items);
  *history = (struct history){ 0 };
}
