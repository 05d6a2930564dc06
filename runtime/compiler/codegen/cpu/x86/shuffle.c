/* Choosing x86 instructions for a constant shuffle of any registers.
   SPDX-License-Identifier: GPL-3.0-or-later

   A shuffle is taken as one of bytes.  x86 moves bytes freely within a block
   of 16, and only larger units between blocks.  Each step here either finds
   one instruction, or leaves a simpler shuffle.  The steps depend on as little
   of the shuffle as they can, so that the outputs of one transposition or
   de-interleaving come to share their first instructions.  */

#include "codegen/cpu/x86/x86.h"

enum
{
  ANY = -1,
  STRIDE = MAX_REGISTER_BYTES
};

typedef struct permutation
{
  ir_type type; /* Of a whole register, as are the sources.  */
  unsigned count;
  ir_node *sources[MAX_REGISTER_BYTES + 1];
  /* For each byte, ANY or STRIDE * source + byte.  */
  int picks[MAX_REGISTER_BYTES];
} permutation;

static ir_node *permute (rewriter *, permutation);

#define FOR_EACH_PICKED(i, p)                                                 \
  for (int i = 0; (i) < size_of (p); (i)++)                                   \
    if ((p)->picks[i] != ANY)

static int
size_of (const permutation *p)
{
  return (int)ir_bytes (p->type);
}

static int
source_at (const permutation *p, int i)
{
  return p->picks[i] / STRIDE;
}

static int
byte_at (const permutation *p, int i)
{
  return p->picks[i] % STRIDE;
}

/* P's sources, with nothing picked yet.  */
static permutation
blank (const permutation *p)
{
  permutation empty = *p;
  for (int i = 0; i < MAX_REGISTER_BYTES; i++)
    empty.picks[i] = ANY;
  return empty;
}

/* The number of VALUE among P's sources, which gain it if need be.  */
static int
enrol (permutation *p, ir_node *value)
{
  unsigned number = 0;
  while (number < p->count && p->sources[number] != value)
    number++;
  p->sources[number] = value;
  p->count += number == p->count;
  return (int)number;
}

/* P with only the sources that it uses, once each and in their order.  */
static permutation
compact (const permutation *p)
{
  permutation tidy = *p;
  tidy.count = 0;
  for (int source = 0; source < (int)p->count; source++)
    FOR_EACH_PICKED (i, p)
      if (source_at (p, i) == source)
        tidy.picks[i]
            = STRIDE * enrol (&tidy, p->sources[source]) + byte_at (p, i);
  return tidy;
}

/* Questions.  */

/* The pick of the first byte of the unit of SIZE at byte AT, or ANY.  */
static int
unit_pick (const int *picks, int at, int size)
{
  for (int i = 0; i < size; i++)
    if (picks[at + i] != ANY)
      return picks[at + i] - i;
  return ANY;
}

static bool
picks_whole_units (const int *picks, int count, int size)
{
  for (int i = 0; i < count; i++)
    if (picks[i] != ANY
        && (picks[i] % size != i % size
            || picks[i] != unit_pick (picks, i - i % size, size) + i % size))
      return false;
  return true;
}

static bool
moves_units (const permutation *p, int size)
{
  return picks_whole_units (p->picks, size_of (p), size);
}

/* The most bytes, up to LIMIT, that always move together.  */
static int
unit_of (const permutation *p, int limit)
{
  return moves_units (p, limit) ? limit : unit_of (p, limit / 2);
}

/* Whether each byte stays in its own run of SIZE.  */
static bool
stays_within (const permutation *p, int size)
{
  FOR_EACH_PICKED (i, p)
    if (byte_at (p, i) / size != i / size)
      return false;
  return true;
}

/* If every block does the same, puts that in PATTERN.  */
static bool
block_pattern (const permutation *p, int *pattern)
{
  for (int i = 0; i < BLOCK_BYTES; i++)
    pattern[i] = ANY;
  FOR_EACH_PICKED (i, p)
    {
      int pick = p->picks[i] - i / BLOCK_BYTES * BLOCK_BYTES;
      if (pattern[i % BLOCK_BYTES] != ANY && pattern[i % BLOCK_BYTES] != pick)
        return false;
      pattern[i % BLOCK_BYTES] = pick;
    }
  return true;
}

/* The immediate that picks four units of SIZE, two bits each, with the first
   two from source LOW and the others from HIGH; or ANY.  */
static int
quarters (const int *picks, int size, int low, int high)
{
  int immediate = 0;
  for (int i = 0; i < 4; i++)
    {
      int pick = unit_pick (picks, i * size, size);
      if (pick != ANY && pick / STRIDE != (i < 2 ? low : high))
        return ANY;
      immediate |= (pick == ANY ? i : pick % STRIDE / size) << 2 * i;
    }
  return immediate;
}

/* Single instructions.  */

static ir_node *
unpack (rewriter *r, ir_type type, int size, bool high, ir_node *even,
        ir_node *odd)
{
  static const char *const widths[] = { "bw", "wd", "dq", "qdq" };
  return x86_binary (r, type,
                     X86_TEXT (r, "punpck%c%s", high ? 'h' : 'l',
                               widths[__builtin_ctz ((unsigned)size)]),
                     X86_NO_IMMEDIATE, even, odd);
}

/* Where `punpck' puts BYTE of its first or its ODD operand.  */
static int
unpacked_place (int byte, int size, bool odd)
{
  int in_half = byte % (BLOCK_BYTES / 2);
  return byte - byte % BLOCK_BYTES + (in_half / size * 2 + odd) * size
         + in_half % size;
}

static bool
in_high_half (int byte)
{
  return byte % BLOCK_BYTES >= BLOCK_BYTES / 2;
}

static bool
is_unpack (const permutation *p, int size, bool high, int even, int odd)
{
  FOR_EACH_PICKED (i, p)
    {
      bool is_odd = i / size % 2;
      if (source_at (p, i) != (is_odd ? odd : even)
          || in_high_half (byte_at (p, i)) != high
          || unpacked_place (byte_at (p, i), size, is_odd) != i)
        return false;
    }
  return true;
}

/* Whether PATTERN is the blocks LOW and HIGH, end to end, from byte SHIFT.  */
static bool
is_window (const int *pattern, int shift, int low, int high)
{
  for (int i = 0; i < BLOCK_BYTES; i++)
    if (pattern[i] != ANY
        && pattern[i]
               != STRIDE * (i + shift < BLOCK_BYTES ? low : high)
                      + (i + shift) % BLOCK_BYTES)
      return false;
  return true;
}

/* P as one instruction with no table, on the sources FIRST and SECOND.  */
static ir_node *
match_in_order (rewriter *r, const permutation *p, const int *pattern,
                int first, int second)
{
  ir_node *left = p->sources[first], *right = p->sources[second];
  int immediate = picks_whole_units (pattern, BLOCK_BYTES, 4)
                      ? quarters (pattern, 4, first, second)
                      : ANY;
  if (immediate != ANY)
    return left == right
               ? x86_unary (r, p->type, "pshufd", immediate, left)
               : x86_binary (r, p->type, "shufps", immediate, left, right);
  for (int size = 1; size < 8; size *= 2)
    for (int high = 0; high < 2; high++)
      if (is_unpack (p, size, high, first, second))
        return unpack (r, p->type, size, high, left, right);
  for (int shift = 1; shift < BLOCK_BYTES; shift++)
    if (r->target->isa >= CPU_SSE4
        && is_window (pattern, shift, first, second))
      return x86_binary (r, p->type, "palignr", shift, right, left);
    else if (r->target->isa < CPU_SSE4
             && is_window (pattern, shift, first, ANY))
      return X86_MACHINE (r, p->type,
                          X86_TEXT (r, "=v 0:psrldq $%d, %%0", shift), left);
  return NULL;
}

static ir_node *
match_instruction (rewriter *r, const permutation *p)
{
  int pattern[BLOCK_BYTES], last = (int)p->count - 1;
  if (p->count > 2 || !block_pattern (p, pattern))
    return NULL;
  ir_node *match = match_in_order (r, p, pattern, 0, last);
  return match ? match : match_in_order (r, p, pattern, last, 0);
}

/* The bytes that P takes from SOURCE, in their places, among zeros.  */
static ir_node *
shuffle_bytes (rewriter *r, const permutation *p, int source)
{
  int table[MAX_REGISTER_BYTES];
  for (int i = 0; i < size_of (p); i++)
    table[i] = p->picks[i] != ANY && source_at (p, i) == source
                   ? byte_at (p, i) % BLOCK_BYTES
                   : -1;
  ir_type bytes = vector_of_size (IR_I8, ir_bytes (p->type));
  return x86_binary (r, bytes, "pshufb", X86_NO_IMMEDIATE, p->sources[source],
                     make_constants (r->b, bytes, table));
}

/* VALUE, but with the bytes that P takes from SOURCE, which stay in place.  */
static ir_node *
blend (rewriter *r, const permutation *p, ir_node *value, int source)
{
  int size = unit_of (p, 4), bytes[MAX_REGISTER_BYTES] = { 0 };
  uint64_t units = 0;
  FOR_EACH_PICKED (i, p)
    if (source_at (p, i) == source)
      {
        units |= (uint64_t)1 << i / size;
        bytes[i] = -1;
      }
  ir_node *other = p->sources[source];
  if (r->target->isa == CPU_AVX512)
    return x86_blend_by_mask (
        r, 8 * (unsigned)size,
        make_recast (r->b, ir_vector (IR_BOOL, (unsigned)(size_of (p) / size)),
                     ir_i64 (r->b, (int64_t)units)),
        other, value);
  if (size == 4 && r->target->isa >= CPU_SSE4)
    return x86_binary (r, p->type, "blendps", (int)units, value, other);
  ir_node *mask = make_constants (
      r->b, vector_of_size (IR_I8, ir_bytes (p->type)), bytes);
  if (r->target->isa < CPU_AVX2)
    return make_bit_select (r->b, mask, other, value);
  return X86_MACHINE (r, p->type, "=x x xm x:vpblendvb %1, %2, %3, %0", mask,
                      other, value);
}

/* A permutation by a table, of one source or, with AVX-512, of two.  */
static ir_node *
permute_by_table (rewriter *r, const permutation *p)
{
  int size = unit_of (p, size_of (p) == MAX_REGISTER_BYTES ? 8 : 4);
  int units = size_of (p) / size, table[MAX_REGISTER_BYTES];
  for (int i = 0; i < units; i++)
    {
      int pick = unit_pick (p->picks, i * size, size);
      table[i]
          = pick == ANY ? 0 : pick / STRIDE * units + pick % STRIDE / size;
    }
  unsigned bits = 8 * (unsigned)size;
  ir_node *indices = make_constants (
      r->b, ir_vector (ir_int_type (bits), (unsigned)units), table);
  if (p->count == 1)
    return x86_binary (r, p->type, X86_TEXT (r, "perm%c", x86_letter (bits)),
                       X86_NO_IMMEDIATE, indices, p->sources[0]);
  return X86_MACHINE (
      r, p->type,
      X86_TEXT (r, "=v 0 v vm:vpermt2%c %%3, %%2, %%0", x86_letter (bits)),
      p->sources[0], indices, p->sources[1]);
}

/* P, which picks two whole blocks.  */
static ir_node *
join_blocks (rewriter *r, const permutation *p)
{
  int low = unit_pick (p->picks, 0, BLOCK_BYTES);
  int high = unit_pick (p->picks, BLOCK_BYTES, BLOCK_BYTES);
  int first = low % STRIDE / BLOCK_BYTES, second = high % STRIDE / BLOCK_BYTES;
  ir_node *left = p->sources[low / STRIDE], *right = p->sources[high / STRIDE];
  if (r->target->isa == CPU_AVX512)
    return x86_binary (r, p->type, "shuff64x2", first | second << 1, left,
                       right);
  return x86_binary (r, p->type, "perm2f128", first | (2 + second) << 4, left,
                     right);
}

/* P as one instruction with no table that crosses blocks, or null.  */
static ir_node *
match_across (rewriter *r, const permutation *p)
{
  int last = (int)p->count - 1;
  if (size_of (p) == 32 && p->count == 1 && moves_units (p, 8))
    return x86_unary (r, p->type, "permq", quarters (p->picks, 8, 0, 0),
                      p->sources[0]);
  if (p->count > 2 || !moves_units (p, BLOCK_BYTES))
    return NULL;
  if (size_of (p) == 32)
    return join_blocks (r, p);
  for (int first = 0; first <= last; first++)
    {
      int immediate = quarters (p->picks, BLOCK_BYTES, first, last - first);
      if (immediate != ANY)
        return x86_binary (r, p->type, "shuff64x2", immediate,
                           p->sources[first], p->sources[last - first]);
    }
  return NULL;
}

/* Steps towards a simpler shuffle.  */

/* Interleaves the first two sources, if P needs just one half of their
   blocks.  */
static ir_node *
by_unpacking (rewriter *r, const permutation *p)
{
  bool needs[2] = { false, false };
  FOR_EACH_PICKED (i, p)
    if (source_at (p, i) < 2)
      needs[in_high_half (byte_at (p, i))] = true;
  if (needs[0] && needs[1])
    return NULL;
  int size = unit_of (p, 8);
  permutation rest = *p;
  int merged = enrol (&rest, unpack (r, p->type, size, needs[1], p->sources[0],
                                     p->sources[1]));
  FOR_EACH_PICKED (i, p)
    if (source_at (p, i) < 2)
      rest.picks[i]
          = STRIDE * merged
            + unpacked_place (byte_at (p, i), size, source_at (p, i));
  return permute (r, rest);
}

/* Puts what comes from the first two sources in its place, by a table.  */
static ir_node *
by_tables (rewriter *r, const permutation *p)
{
  if (p->count <= 2)
    return permute_by_table (r, p);
  permutation pair = *p, rest = *p;
  FOR_EACH_PICKED (i, p)
    {
      if (source_at (p, i) < 2)
        rest.picks[i] = STRIDE * (int)p->count + i;
      else
        pair.picks[i] = ANY;
    }
  rest.sources[rest.count++] = permute (r, pair);
  return permute (r, rest);
}

/* Blends the sources first, if no two are needed at one place: fields of
   structures with an odd number of them.  */
static ir_node *
by_blending (rewriter *r, const permutation *p)
{
  permutation blended = blank (p), rest = *p;
  FOR_EACH_PICKED (i, p)
    {
      int *pick = &blended.picks[byte_at (p, i)];
      if (*pick != ANY && *pick != p->picks[i])
        return NULL;
      *pick = p->picks[i];
      rest.picks[i] = byte_at (p, i);
    }
  rest.sources[0] = permute (r, blended);
  return permute (r, rest);
}

/* If P takes one field of structures that have as many as it has sources,
   sorts each source by field; larger units are left to move.  */
static ir_node *
by_sorting_fields (rewriter *r, const permutation *p)
{
  int size = unit_of (p, 8), fields = (int)p->count, field = ANY;
  if (size >= 4 || (fields != 2 && fields != 4))
    return NULL;
  FOR_EACH_PICKED (i, p)
    {
      int own = byte_at (p, i) / size % fields;
      if (field != ANY && field != own)
        return NULL;
      field = own;
    }
  permutation sort = blank (p), rest = *p;
  int places[MAX_REGISTER_BYTES];
  for (int i = 0; i < size_of (p); i++)
    {
      int unit = i % BLOCK_BYTES / size;
      places[i] = i - i % BLOCK_BYTES + unit % fields * (BLOCK_BYTES / fields)
                  + unit / fields * size + i % size;
      sort.picks[places[i]] = i;
    }
  FOR_EACH_PICKED (i, p)
    rest.picks[i] = STRIDE * source_at (p, i) + places[byte_at (p, i)];
  if (!moves_units (&rest, 4))
    return NULL;
  for (unsigned source = 0; source < p->count; source++)
    {
      sort.sources[0] = p->sources[source];
      rest.sources[source] = permute (r, sort);
    }
  return permute (r, rest);
}

static ir_node *
by_merging_bytes (rewriter *r, const permutation *p)
{
  ir_node *merged = shuffle_bytes (r, p, 0);
  for (int source = 1; source < (int)p->count; source++)
    merged = ir_binary (r->b, IR_OR, merged, shuffle_bytes (r, p, source));
  return make_recast (r->b, p->type, merged);
}

/* If each block is made of the sources' blocks at one place, makes it there,
   and then moves it: interleaving.  */
static ir_node *
by_moving_blocks_last (rewriter *r, const permutation *p)
{
  int homes[MAX_REGISTER_BYTES / BLOCK_BYTES] = { ANY, ANY, ANY, ANY };
  FOR_EACH_PICKED (i, p)
    {
      int *home = &homes[i / BLOCK_BYTES];
      if (*home != ANY && *home != byte_at (p, i) / BLOCK_BYTES)
        return NULL;
      *home = byte_at (p, i) / BLOCK_BYTES;
    }
  permutation moves = blank (p);
  moves.count = 0;
  for (int start = 0; start < size_of (p); start += BLOCK_BYTES)
    {
      int home = BLOCK_BYTES * homes[start / BLOCK_BYTES];
      permutation made = blank (p);
      for (int i = 0; i < size_of (p); i++)
        if (p->picks[start + i % BLOCK_BYTES] != ANY)
          made.picks[i]
              = p->picks[start + i % BLOCK_BYTES] - home + i - i % BLOCK_BYTES;
      int source = enrol (&moves, permute (r, made));
      for (int i = 0; home >= 0 && i < BLOCK_BYTES; i++)
        moves.picks[start + i] = STRIDE * source + home + i;
    }
  return permute (r, moves);
}

/* Brings each block the ones that it is made of, one in each round.  */
static ir_node *
by_moving_blocks_first (rewriter *r, const permutation *p)
{
  permutation rest = blank (p), left = *p;
  for (rest.count = 0; compact (&left).count; rest.count++)
    {
      permutation moves = blank (p);
      for (int start = 0; start < size_of (p); start += BLOCK_BYTES)
        {
          int from = INT32_MAX;
          for (int i = start; i < start + BLOCK_BYTES; i++)
            if (left.picks[i] != ANY && left.picks[i] < from)
              from = left.picks[i] - left.picks[i] % BLOCK_BYTES;
          for (int i = start; from != INT32_MAX && i < start + BLOCK_BYTES;
               i++)
            {
              moves.picks[i] = from + i - start;
              if (left.picks[i] == ANY || left.picks[i] >= from + BLOCK_BYTES)
                continue;
              rest.picks[i]
                  = STRIDE * (int)rest.count + start + left.picks[i] - from;
              left.picks[i] = ANY;
            }
        }
      rest.sources[rest.count] = permute (r, moves);
    }
  return permute (r, rest);
}

/* Whether one table can say where P's units go, for up to two sources.  */
static bool
has_tables (const rewriter *r, const permutation *p)
{
  if (r->target->isa == CPU_AVX512)
    return moves_units (p, 2);
  return p->count == 1 && moves_units (p, 4);
}

static ir_node *
within_blocks (rewriter *r, const permutation *p)
{
  ir_node *done = match_instruction (r, p);
  if (done || r->target->isa < CPU_SSE4)
    return done;
  if (p->count == 1)
    return by_merging_bytes (r, p);
  if (p->count == 2 && has_tables (r, p))
    return by_tables (r, p);
  if ((done = by_unpacking (r, p)) || (done = by_sorting_fields (r, p)))
    return done;
  if (has_tables (r, p))
    return by_tables (r, p);
  if (r->target->isa == CPU_AVX512 || moves_units (p, 4))
    done = by_blending (r, p);
  return done ? done : by_merging_bytes (r, p);
}

static ir_node *
across_blocks (rewriter *r, const permutation *p)
{
  ir_node *done = match_across (r, p);
  if (done)
    return done;
  if (has_tables (r, p))
    return by_tables (r, p);
  if (p->count > 1 && moves_units (p, 4) && (done = by_blending (r, p)))
    return done;
  if (p->count > 1 && (done = by_moving_blocks_last (r, p)))
    return done;
  return by_moving_blocks_first (r, p);
}

static ir_node *
permute (rewriter *r, permutation given)
{
  permutation p = compact (&given);
  if (!p.count)
    return ir_undef (r->b->fn, p.type);
  if (!stays_within (&p, 1))
    return stays_within (&p, BLOCK_BYTES) ? within_blocks (r, &p)
                                          : across_blocks (r, &p);
  ir_node *value = p.sources[0];
  for (int source = 1; source < (int)p.count; source++)
    value = blend (r, &p, value, source);
  return value;
}

/* SHUFFLE on registers of SIZE, which cut larger operands into several.  */
static permutation
permutation_of (ir_builder *b, const ir_node *shuffle, unsigned size)
{
  ir_type from = ir_operand (shuffle, 0)->type;
  permutation p
      = blank (&(permutation){ .type = vector_of_size (from, size) });
  unsigned unit = ir_bits (from) / 8, lanes = ir_lanes (p.type);
  for (unsigned first = 0; first < ir_lanes (from) * shuffle->operands.count;
       first += lanes < ir_lanes (from) ? lanes : ir_lanes (from))
    {
      ir_node *whole = ir_operand (shuffle, first / ir_lanes (from)),
              *part = NULL;
      for (unsigned i = 0; i < ir_bytes (shuffle->type); i++)
        {
          unsigned lane = (unsigned)shuffle->picks[i / unit] - first;
          if (lane >= lanes || lane >= ir_lanes (from))
            continue;
          if (!part)
            part = lanes < ir_lanes (from)
                       ? ir_extract (b, whole, first % ir_lanes (from), lanes)
                       : make_recast (b, p.type, whole);
          p.picks[i]
              = STRIDE * enrol (&p, part) + (int)(lane * unit + i % unit);
        }
    }
  return p;
}

ir_node *
x86_shuffle (rewriter *r, const ir_node *shuffle)
{
  unsigned size = register_bytes (shuffle->type);
  unsigned from = register_bytes (ir_operand (shuffle, 0)->type);
  permutation p = permutation_of (r->b, shuffle, size);
  if (from > size)
    {
      permutation wide = permutation_of (r->b, shuffle, from);
      if (wide.count < p.count && has_tables (r, &wide))
        p = wide;
    }
  ir_node *done = permute (r, p);
  return done ? make_recast (r->b, shuffle->type, done) : NULL;
}
