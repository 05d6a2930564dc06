/* DAVIT_VERIFY: comparing a variant with the original loops.
   SPDX-License-Identifier: MIT

   Memory is shadowed in blocks.  The first write to a byte copies it into its
   shadow.  When the variant has run, each such byte changes places with its
   shadow; when the original loops have, the two should be equal.  Bytes that
   the variant did not write are never touched.

   A grid runs once before all that, a program at a time, while each byte also
   keeps which program wrote it.  */

#include "lib/verify.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "abi/description.h"

enum
{
  BLOCK_BYTES = 1024,
  BUCKETS = 1 << 14,
  MAX_ARRAYS = 127,
  MAX_ELEMENT_BYTES = 16,
  /* A byte's tag is 0 if it was not written; else its array's number from 1,
     with this added if it starts an element.  */
  STARTS_ELEMENT = 0x80
};

struct block
{
  unsigned char *start;
  struct block *same_bucket, *next;
  unsigned char shadow[BLOCK_BYTES], tags[BLOCK_BYTES];
  uint64_t writers[]; /* While programs are traced.  */
};

struct array
{
  struct verified_array type;
  const unsigned char *lowest;
};

/* An element that two programs write.  They count from 1, in their order.  */
struct clash
{
  const struct array *array; /* Null if there is none.  */
  const unsigned char *element;
  uint64_t programs[2];
};

struct verification
{
  const struct davit_region_info *info;
  pthread_mutex_t lock;
  bool incomplete;
  uint64_t program; /* The one that is being traced, or 0.  */
  bool next_is_atomic;
  struct clash clash;
  struct array arrays[MAX_ARRAYS];
  unsigned array_count;
  struct block *blocks, *buckets[BUCKETS];
  davit_slot frame[]; /* As the variant left it.  */
};

/* One element, as each side wrote it.  */
struct pair
{
  const struct verified_array *type;
  unsigned char variant[MAX_ELEMENT_BYTES], original[MAX_ELEMENT_BYTES];
};

struct verification *
verify_begin (const struct davit_region_info *info)
{
  struct verification *self
      = calloc (1, sizeof *self + info->slot_count * sizeof (davit_slot));
  if (self)
    {
      self->info = info;
      pthread_mutex_init (&self->lock, NULL);
    }
  return self;
}

static void
free_blocks (struct verification *self)
{
  for (struct block *block = self->blocks, *next; block; block = next)
    {
      next = block->next;
      free (block);
    }
  self->blocks = NULL;
  memset (self->buckets, 0, sizeof self->buckets);
}

void
verify_free (struct verification *self)
{
  free_blocks (self);
  pthread_mutex_destroy (&self->lock);
  free (self);
}

static size_t
bucket_of (const unsigned char *address)
{
  return (uintptr_t)address / BLOCK_BYTES % BUCKETS;
}

/* The block around ADDRESS, or null.  */
static struct block *
find_block (const struct verification *self, const unsigned char *address)
{
  struct block *block = self->buckets[bucket_of (address)];
  while (block && (uintptr_t)address - (uintptr_t)block->start >= BLOCK_BYTES)
    block = block->same_bucket;
  return block;
}

static struct block *
block_at (struct verification *self, unsigned char *address)
{
  struct block *block = find_block (self, address);
  size_t writers = self->program ? BLOCK_BYTES * sizeof *block->writers : 0;
  if (!block && (block = calloc (1, sizeof *block + writers)))
    {
      block->start = address - (uintptr_t)address % BLOCK_BYTES;
      block->same_bucket = self->buckets[bucket_of (address)];
      block->next = self->blocks;
      self->blocks = self->buckets[bucket_of (address)] = block;
    }
  return block;
}

/* The tag of the byte at ADDRESS, with its shadow in *SHADOW.  */
static unsigned
tag_at (const struct verification *self, const unsigned char *address,
        unsigned char *shadow)
{
  const struct block *block = find_block (self, address);
  if (!block)
    return 0;
  *shadow = block->shadow[address - block->start];
  return block->tags[address - block->start];
}

/* The tag for TYPE, or 0 if there are too many.  */
static unsigned
tag_for (struct verification *self, const struct verified_array *type,
         const unsigned char *address)
{
  struct array *array = self->arrays, *end = array + self->array_count;
  while (array < end
         && (array->type.element_bytes != type->element_bytes
             || array->type.value_class != type->value_class
             || strcmp (array->type.name, type->name) != 0))
    array++;
  if (array == self->arrays + MAX_ARRAYS)
    return 0;
  if (array == end)
    self->arrays[self->array_count++] = (struct array){ *type, address };
  if (address < array->lowest)
    array->lowest = address;
  return (unsigned)(array - self->arrays) + 1;
}

/* Notes that the traced program writes ELEMENT, a byte of which has WRITER. */
static void
note_writer (struct verification *self, uint64_t *writer, unsigned tag,
             const unsigned char *element)
{
  if (*writer && *writer != self->program && !self->clash.array)
    self->clash = (struct clash){ &self->arrays[tag - 1],
                                  element,
                                  { *writer, self->program } };
  *writer = self->program;
}

static bool
shadow_bytes (struct verification *self, unsigned char *address, size_t bytes,
              unsigned tag, unsigned element_bytes)
{
  struct block *block = NULL;
  for (size_t i = 0; i < bytes; i++)
    {
      size_t offset = (uintptr_t)(address + i) % BLOCK_BYTES;
      if (!block || offset == 0)
        block = block_at (self, address + i);
      if (!block)
        return false;
      if (self->program && !self->next_is_atomic)
        note_writer (self, &block->writers[offset], tag,
                     address + i - i % element_bytes);
      if (!block->tags[offset])
        block->shadow[offset] = address[i];
      block->tags[offset] = tag | (i % element_bytes ? 0 : STARTS_ELEMENT);
    }
  return true;
}

void
verify_will_write (struct verification *self,
                   const struct verified_array *type, void *address,
                   int64_t count)
{
  if (count <= 0)
    return;
  pthread_mutex_lock (&self->lock);
  unsigned tag = tag_for (self, type, address);
  if (!tag || type->element_bytes > MAX_ELEMENT_BYTES
      || !shadow_bytes (self, address, (size_t)count * type->element_bytes,
                        tag, type->element_bytes))
    self->incomplete = true;
  self->next_is_atomic = false;
  pthread_mutex_unlock (&self->lock);
}

static void
swap_with_shadows (struct verification *self)
{
  for (struct block *block = self->blocks; block; block = block->next)
    for (size_t i = 0; i < BLOCK_BYTES; i++)
      if (block->tags[i])
        {
          unsigned char written = block->start[i];
          block->start[i] = block->shadow[i];
          block->shadow[i] = written;
        }
}

bool
verify_trace (struct verification *self, enum davit_trace_event event)
{
  self->program += event == DAVIT_TRACE_NEXT;
  self->next_is_atomic = event == DAVIT_TRACE_ATOMIC;
  if (event != DAVIT_TRACE_END || self->incomplete)
    return false;
  swap_with_shadows (self);
  free_blocks (self);
  self->program = 0;
  return true;
}

bool
verify_undo (struct verification *self, const davit_slot *frame)
{
  if (self->incomplete)
    return false;
  memcpy (self->frame, frame, self->info->slot_count * sizeof *frame);
  swap_with_shadows (self);
  return true;
}

static long double
half_value (uint16_t bits)
{
  unsigned exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
  long double size = fraction ? NAN : INFINITY;
  if (exponent == 0)
    size = fraction * 0x1p-24L;
  else if (exponent < 0x1f)
    size = (fraction + 0x400) * 0x1p-25L * (1u << exponent);
  return bits >> 15 ? -size : size;
}

static long double
float_value (const unsigned char *bytes, unsigned size)
{
  union
  {
    uint16_t half;
    float single;
    double twice;
    long double extended;
  } value;
  memcpy (&value, bytes, size);
  return size == sizeof value.half     ? half_value (value.half)
         : size == sizeof value.single ? value.single
         : size == sizeof value.twice  ? value.twice
                                       : value.extended;
}

static long double
magnitude (long double value)
{
  return value < 0 ? -value : value;
}

/* A relaxed result may differ in the later half of its digits, or by as much
   from 1, since a sum that cancels is smaller than its errors.  */
static long double
tolerance (unsigned element_bytes)
{
  return element_bytes <= 2   ? 0x1p-5L
         : element_bytes == 4 ? 0x1p-10L
                              : 0x1p-26L;
}

static bool
agree (const struct pair *pair, bool relaxed)
{
  unsigned size = pair->type->element_bytes;
  if (memcmp (pair->variant, pair->original, size) == 0)
    return true;
  if (pair->type->value_class != DAVIT_VALUE_FLOAT)
    return false;
  long double variant = float_value (pair->variant, size);
  long double original = float_value (pair->original, size);
  if (isnan (variant) || isnan (original))
    return isnan (variant) && isnan (original);
  if (relaxed && isfinite (original))
    return magnitude (variant - original)
           <= tolerance (size) * (1 + magnitude (original));
  /* A long double has padding.  */
  return variant == original && !signbit (variant) == !signbit (original);
}

static void
print_value (const struct verified_array *type, const unsigned char *bytes)
{
  unsigned size = type->element_bytes;
  if (type->value_class == DAVIT_VALUE_FLOAT)
    fprintf (stderr, "%.*Lg",
             size <= sizeof (float)    ? FLT_DECIMAL_DIG
             : size == sizeof (double) ? DBL_DECIMAL_DIG
                                       : LDBL_DECIMAL_DIG,
             float_value (bytes, size));
  else
    for (unsigned i = size; i-- > 0;)
      fprintf (stderr, "%s%02x", i + 1 == size ? "0x" : "", bytes[i]);
}

/* Starts a line about an element of TYPE.  INDEX is null for a scalar.  The
   result is for end_message.  */
static int
start_message (const struct davit_region_info *info,
               const struct verified_array *type, const ptrdiff_t *index)
{
  int cancel_state;
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  flockfile (stderr);
  fprintf (stderr, "davit: %s:%" PRIu32 ": %s: %s",
           davit_description_text (info, info->file), info->line,
           davit_description_text (info, info->kernel),
           *type->name ? type->name : "(unnamed)");
  if (index)
    fprintf (stderr, "[%td]", *index);
  return cancel_state;
}

static void
end_message (int cancel_state)
{
  fputc ('\n', stderr);
  funlockfile (stderr);
  pthread_setcancelstate (cancel_state, NULL);
}

static void
print_difference (const struct davit_region_info *info,
                  const struct pair *pair, const ptrdiff_t *index)
{
  int cancel_state = start_message (info, pair->type, index);
  fputs (" differs: the variant gave ", stderr);
  print_value (pair->type, pair->variant);
  fputs (" and the original loops ", stderr);
  print_value (pair->type, pair->original);
  if (info->flags & DAVIT_REGION_RELAXED)
    fputs (" (the kernel is relaxed, so this may be rounding)", stderr);
  end_message (cancel_state);
}

/* Reads the element that holds the written byte at ADDRESS, and returns where
   it starts.  What overlapping stores have left of one counts as bytes.  */
static unsigned char *
read_element (struct verification *self, unsigned char *address,
              struct pair *pair)
{
  static const struct verified_array byte = { "", 1, DAVIT_VALUE_INTEGER };
  for (unsigned back = 0; back < MAX_ELEMENT_BYTES; back++)
    {
      unsigned char *start = address - back;
      unsigned tag = tag_at (self, start, pair->variant);
      if (!(tag & STARTS_ELEMENT))
        continue;
      pair->type = &self->arrays[(tag & ~STARTS_ELEMENT) - 1].type;
      unsigned size = 1;
      while (size < pair->type->element_bytes
             && tag_at (self, start + size, &pair->variant[size])
                    == (tag & ~STARTS_ELEMENT))
        size++;
      if (size < pair->type->element_bytes || back >= size)
        break;
      memcpy (pair->original, start, size);
      return start;
    }
  pair->type = &byte;
  tag_at (self, address, pair->variant);
  pair->original[0] = *address;
  return address;
}

/* The lowest element that differs, or null.  */
static unsigned char *
first_difference (struct verification *self, bool relaxed)
{
  unsigned char *first = NULL;
  for (struct block *block = self->blocks; block; block = block->next)
    for (size_t i = 0; i < BLOCK_BYTES && (!first || block->start + i < first);
         i++)
      if (block->tags[i] && block->shadow[i] != block->start[i])
        {
          struct pair pair;
          unsigned char *start = read_element (self, block->start + i, &pair);
          if (!agree (&pair, relaxed))
            first = start;
        }
  return first;
}

/* Where the elements of TYPE count from: the pointer of its name, or else the
   lowest one written.  */
static intptr_t
origin (const struct verification *self, const struct verified_array *type)
{
  const struct davit_region_info *info = self->info;
  const struct davit_slot_info *slots = davit_description_slots (info);
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (slots[i].kind == DAVIT_SLOT_INPUT && *type->name
        && slots[i].value_class == DAVIT_VALUE_POINTER
        && !strcmp (davit_description_text (info, slots[i].name), type->name))
      return self->frame[i];
  for (unsigned i = 0; i < self->array_count; i++)
    if (&self->arrays[i].type == type)
      return (intptr_t)self->arrays[i].lowest;
  return 0;
}

static ptrdiff_t
index_of (const struct verification *self, const struct verified_array *type,
          const unsigned char *element)
{
  return ((intptr_t)element - origin (self, type))
         / (ptrdiff_t)type->element_bytes;
}

/* Prints the ids of the program that is NUMBER in the order of the grid.  */
static void
print_program (const struct verification *self, uint64_t number)
{
  uint64_t sizes[] = { 1, 1, 1 };
  const struct davit_slot_info *slots = davit_description_slots (self->info);
  for (uint32_t i = 0, axis = 0; i < self->info->slot_count && axis < 3; i++)
    if (slots[i].roles & DAVIT_ROLE_GRID)
      sizes[axis++] = (uint64_t)self->frame[i];
  fprintf (stderr, "(%" PRIu64 ", %" PRIu64 ", %" PRIu64 ")",
           number % sizes[0], number / sizes[0] % sizes[1],
           number / sizes[0] / sizes[1]);
}

static bool
programs_keep_apart (const struct verification *self)
{
  const struct clash *clash = &self->clash;
  if (!clash->array)
    return true;
  ptrdiff_t index = index_of (self, &clash->array->type, clash->element);
  int cancel_state = start_message (self->info, &clash->array->type, &index);
  fputs (" is written by both program ", stderr);
  print_program (self, clash->programs[0] - 1);
  fputs (" and program ", stderr);
  print_program (self, clash->programs[1] - 1);
  end_message (cancel_state);
  return false;
}

static bool
memory_agrees (struct verification *self, bool relaxed)
{
  unsigned char *address = first_difference (self, relaxed);
  if (!address)
    return true;
  struct pair pair;
  read_element (self, address, &pair);
  ptrdiff_t index = index_of (self, pair.type, address);
  print_difference (self->info, &pair, &index);
  return false;
}

static bool
live_outs_agree (const struct verification *self, const davit_slot *frame,
                 bool relaxed)
{
  const struct davit_region_info *info = self->info;
  const struct davit_slot_info *slots = davit_description_slots (info);
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (slots[i].kind == DAVIT_SLOT_OUTPUT)
      {
        struct verified_array type
            = { davit_description_text (info, slots[i].name), slots[i].bytes,
                slots[i].value_class };
        struct pair pair = { .type = &type };
        memcpy (pair.variant, &self->frame[i], type.element_bytes);
        memcpy (pair.original, &frame[i], type.element_bytes);
        if (!agree (&pair, relaxed))
          {
            print_difference (info, &pair, NULL);
            return false;
          }
      }
  return true;
}

bool
verify_compare (struct verification *self, const davit_slot *frame)
{
  bool relaxed = self->info->flags & DAVIT_REGION_RELAXED;
  return programs_keep_apart (self) && memory_agrees (self, relaxed)
         && live_outs_agree (self, frame, relaxed);
}
