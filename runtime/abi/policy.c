/* Which facts about a frame are worth compiling for.
   SPDX-License-Identifier: MIT

   For blur (w = 1920, h = 1080, radius = 2, dst = p, src = p) the facts are

     src == dst, radius == 2, 33 <= w, h < 2^31, and 16 divides w and dst

   Every fact that can change costs a compile when it does.  So a slot that
   keeps changing stops being a constant, and a region that keeps needing
   variants gets ever more general ones.  */

#include "abi/policy.h"

#include "abi/description.h"

enum
{
  SMALL = 32,       /* The largest count or stride that is a constant.  */
  SMALL_FLAG = 255, /* A larger one is a size that is tested, not a mode.  */
  MULTIPLE = 16,

  /* How many variants a region has before each precision is given up.  */
  VARIANTS_WITH_CONSTANTS = 6,
  VARIANTS_WITH_SIGNS = 10,
  VARIANTS_WITH_SHAPE = 16,

  SIZE_ROLES = DAVIT_ROLE_COUNT | DAVIT_ROLE_STRIDE,
  ACCESS_ROLES = DAVIT_ROLE_READ | DAVIT_ROLE_WRITTEN
};

struct interval
{
  int64_t lower, upper;
};

struct choice
{
  struct davit_signature *signature;
  const struct davit_slot_info *slots;
  const davit_slot *frame;
  enum davit_precision precision;
  const struct davit_slot_history *history;
};

/* Whether a fact could be stated about VALUE, and would be of use.  */
static bool
matters (const struct davit_slot_info *slot, davit_slot value)
{
  bool known = slot->kind == DAVIT_SLOT_INPUT
               || (slot->kind == DAVIT_SLOT_HINT && value != DAVIT_NO_HINT);
  return known && slot->roles && slot->bytes <= sizeof value
         && (slot->value_class != DAVIT_VALUE_FLOAT
             || slot->roles & DAVIT_ROLE_CONSTEXPR);
}

static bool
contains (struct interval interval, int64_t value)
{
  return interval.lower <= value && value <= interval.upper;
}

static bool
in_stated_range (const struct davit_slot_info *slot, davit_slot value)
{
  return slot->roles & DAVIT_ROLE_RANGE
         && contains ((struct interval){ slot->lower, slot->upper }, value);
}

/* Whether knowing VALUE exactly would change the code.  */
static bool
wants_constant (const struct davit_slot_info *slot, davit_slot value)
{
  if (!matters (slot, value) || slot->value_class == DAVIT_VALUE_POINTER
      || slot->roles & DAVIT_ROLE_DYNAMIC)
    return false;
  if (slot->roles & DAVIT_ROLE_CONSTEXPR)
    return true;
  if (slot->roles & DAVIT_ROLE_GRID)
    return value == 1;
  if (in_stated_range (slot, value))
    return false;
  if (slot->roles & DAVIT_ROLE_DIVISOR)
    return true;
  if (slot->roles & SIZE_ROLES)
    return contains ((struct interval){ -SMALL, SMALL }, value);
  return slot->roles & DAVIT_ROLE_FLAG
         && contains ((struct interval){ -SMALL_FLAG, SMALL_FLAG }, value);
}

/* One that has had many large values is unlikely to stay at a small one.  */
static bool
is_plain_size (const struct davit_slot_info *slot)
{
  return slot->roles & SIZE_ROLES && slot->value_class == DAVIT_VALUE_INTEGER
         && !(slot->roles & (DAVIT_ROLE_GRID | DAVIT_ROLE_RANGE));
}

static bool
keeps_changing (const struct davit_slot_history *history,
                const struct davit_slot_info *slot)
{
  return history->count > (slot->roles & DAVIT_ROLE_CONSTEXPR
                               ? DAVIT_MAX_CONSTEXPR
                               : DAVIT_MAX_CONSTANTS);
}

static void
remember (struct davit_slot_history *history, int64_t value)
{
  for (uint32_t i = 0; i < history->count; i++)
    if (history->values[i] == value)
      return;
  if (history->count < DAVIT_MAX_CONSTEXPR)
    history->values[history->count] = value;
  history->count++;
}

void
davit_history_add (struct davit_slot_history *history,
                   const struct davit_region_info *info,
                   const davit_slot *frame)
{
  const struct davit_slot_info *slots = davit_description_slots (info);
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (slots[i].roles && matters (&slots[i], frame[i]))
      {
        bool wants = wants_constant (&slots[i], frame[i]);
        history[i].wanted_constant |= wants;
        history[i].was_uneven |= frame[i] % MULTIPLE != 0;
        if ((wants || is_plain_size (&slots[i]))
            && !keeps_changing (&history[i], &slots[i]))
          remember (&history[i], frame[i]);
      }
}

const char *
davit_history_capped (const struct davit_slot_history *history,
                      const struct davit_region_info *info)
{
  const struct davit_slot_info *slots = davit_description_slots (info);
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (slots[i].roles & DAVIT_ROLE_CONSTEXPR
        && keeps_changing (&history[i], &slots[i]))
      return davit_description_text (info, slots[i].name);
  return NULL;
}

enum davit_precision
davit_next_precision (const struct davit_slot_history *history,
                      const struct davit_region_info *info, unsigned variants)
{
  /* Only the first variant has multiples, so they cost one compile at most. */
  if (variants == 0)
    return DAVIT_PRECISION_MULTIPLES;

  /* The variants that the author asked for are not held against a region.  */
  const struct davit_slot_info *slots = davit_description_slots (info);
  unsigned asked = 0;
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (slots[i].roles & DAVIT_ROLE_CONSTEXPR && history[i].count)
      asked += history[i].count - 1;
  if (asked > DAVIT_MAX_CONSTEXPR)
    asked = DAVIT_MAX_CONSTEXPR;

  if (variants < asked + VARIANTS_WITH_CONSTANTS)
    return DAVIT_PRECISION_CONSTANTS;
  if (variants < asked + VARIANTS_WITH_SIGNS)
    return DAVIT_PRECISION_SIGNS;
  return variants < asked + VARIANTS_WITH_SHAPE ? DAVIT_PRECISION_SHAPE
                                                : DAVIT_PRECISION_NONE;
}

static void
add_fact (struct choice *choice, struct davit_fact fact)
{
  struct davit_signature *signature = choice->signature;
  if (signature->fact_count < DAVIT_MAX_FACTS)
    signature->facts[signature->fact_count++] = fact;
}

static bool
is_array (const struct davit_slot_info *slots, const davit_slot *frame,
          uint32_t index)
{
  return slots[index].roles & ACCESS_ROLES
         && slots[index].value_class == DAVIT_VALUE_POINTER
         && matters (&slots[index], frame[index]) && frame[index] != 0;
}

/* The first array at the same address as slot INDEX, provided that one of
   those there is written; else INDEX.  Where a continuation's own pointers are
   among the region's depends on when the call moves.  */
static uint32_t
first_alias (const struct davit_region_info *info, const davit_slot *frame,
             uint32_t index)
{
  const struct davit_slot_info *slots = davit_description_slots (info);
  if (!is_array (slots, frame, index))
    return index;
  uint32_t first = index, roles = 0;
  for (uint32_t i = info->slot_count; i-- > 0;)
    if (slots[i].roles & ACCESS_ROLES && frame[i] == frame[index]
        && is_array (slots, frame, i)
        && slots[i].checkpoint == slots[index].checkpoint)
      {
        first = i;
        roles |= slots[i].roles;
      }
  return roles & DAVIT_ROLE_WRITTEN ? first : index;
}

static uint64_t
mix (uint64_t digest, uint64_t event)
{
  return (digest ^ event) * 0x100000001b3 + 1;
}

/* Every large call computes it, so it notes only what is unusual.  */
uint64_t
davit_frame_shape (const struct davit_region_info *info,
                   const davit_slot *frame)
{
  const struct davit_slot_info *slots = davit_description_slots (info);
  uint64_t digest = 0;
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (slots[i].kind == DAVIT_SLOT_HINT && frame[i] == DAVIT_NO_HINT)
      digest = mix (digest, i);
    else if (slots[i].roles & DAVIT_ROLE_WRITTEN)
      for (uint32_t other = 0; other < info->slot_count; other++)
        if (slots[other].roles & ACCESS_ROLES && frame[other] == frame[i]
            && other != i)
          digest = mix (digest, (uint64_t)i << 32 | other);
  return digest;
}

static bool
is_constant (const struct choice *choice, uint32_t index)
{
  const struct davit_slot_info *slot = &choice->slots[index];
  enum davit_precision needed
      = slot->roles & (DAVIT_ROLE_CONSTEXPR | DAVIT_ROLE_GRID)
            ? DAVIT_PRECISION_SHAPE
            : DAVIT_PRECISION_CONSTANTS;
  return choice->history && choice->precision <= needed
         && wants_constant (slot, choice->frame[index])
         && !keeps_changing (&choice->history[index], slot);
}

/* The class of an integer that is not a constant.  */
static struct interval
size_class (const struct choice *choice, uint32_t index)
{
  static const struct interval classes[] = { { SMALL + 1, INT32_MAX },
                                             { 0, INT32_MAX },
                                             { INT32_MIN, INT32_MAX },
                                             { 0, INT64_MAX },
                                             { INT64_MIN, INT64_MAX } };
  const struct davit_slot_info *slot = &choice->slots[index];
  bool may_be_small = !(slot->roles & SIZE_ROLES) || !choice->history
                      || choice->precision > DAVIT_PRECISION_CONSTANTS
                      || (keeps_changing (&choice->history[index], slot)
                          && choice->history[index].wanted_constant);
  const struct interval *found = &classes[may_be_small];
  while (!contains (*found, choice->frame[index]))
    found++;
  return *found;
}

/* All that SLOT can hold, DAVIT_NO_HINT aside.  */
static struct interval
whole_range (const struct davit_slot_info *slot)
{
  if (slot->bytes == 0 || slot->bytes >= sizeof (davit_slot)
      || slot->value_class == DAVIT_VALUE_FLOAT)
    return (struct interval){ INT64_MIN + (slot->kind == DAVIT_SLOT_HINT),
                              INT64_MAX };
  int64_t half = INT64_C (1) << (slot->bytes * 8 - 1);
  return (struct interval){ -half, half - 1 };
}

static struct interval
choose_range (const struct choice *choice, uint32_t index)
{
  const struct davit_slot_info *slot = &choice->slots[index];
  davit_slot value = choice->frame[index];
  if (is_constant (choice, index))
    return (struct interval){ value, value };
  if (slot->value_class != DAVIT_VALUE_INTEGER
      || choice->precision > DAVIT_PRECISION_SIGNS)
    return whole_range (slot);
  /* An axis of one program is worth a variant without its loop.  */
  if (slot->roles & DAVIT_ROLE_GRID && value > 1)
    return (struct interval){ 2, value > INT32_MAX ? INT64_MAX : INT32_MAX };
  if (in_stated_range (slot, value))
    return (struct interval){ slot->lower, slot->upper };
  return slot->roles & DAVIT_ROLE_DYNAMIC ? whole_range (slot)
                                          : size_class (choice, index);
}

static void
add_range (struct choice *choice, uint32_t index)
{
  const struct davit_slot_info *slot = &choice->slots[index];
  struct interval whole = whole_range (slot);
  struct interval range = choose_range (choice, index);
  bool says_nothing = range.lower <= whole.lower && range.upper >= whole.upper;
  if (says_nothing && slot->kind != DAVIT_SLOT_HINT)
    return;
  add_fact (choice,
            (struct davit_fact){
                DAVIT_FACT_RANGE, index,
                range.lower > whole.lower ? range.lower : whole.lower,
                range.upper < whole.upper ? range.upper : whole.upper });
}

static void
add_multiple (struct choice *choice, uint32_t index)
{
  uint32_t roles = choice->slots[index].roles;
  if (roles & (SIZE_ROLES | ACCESS_ROLES)
      && !(roles & (DAVIT_ROLE_DYNAMIC | DAVIT_ROLE_RANGE | DAVIT_ROLE_GRID))
      && choice->frame[index] % MULTIPLE == 0 && !is_constant (choice, index)
      && choice->history && !choice->history[index].wanted_constant
      && !choice->history[index].was_uneven)
    add_fact (choice,
              (struct davit_fact){ DAVIT_FACT_MULTIPLE, index, MULTIPLE, 0 });
}

void
davit_choose_facts (struct davit_signature *signature,
                    const struct davit_region_info *info,
                    const davit_slot *frame, enum davit_precision precision,
                    const struct davit_slot_history *history)
{
  const struct davit_slot_info *slots = davit_description_slots (info);
  struct choice choice = { signature, slots, frame, precision, history };
  signature->fact_count = 0;
  if (precision == DAVIT_PRECISION_NONE)
    return;

  /* The most useful come first, since there may not be room for all.  */
  for (uint32_t i = 0; i < info->slot_count; i++)
    {
      uint32_t first = first_alias (info, frame, i);
      if (first != i)
        add_fact (&choice,
                  (struct davit_fact){ DAVIT_FACT_SAME, i, first, 0 });
    }
  for (uint32_t i = 0; i < info->slot_count; i++)
    if (slots[i].roles && matters (&slots[i], frame[i]))
      add_range (&choice, i);
  if (precision == DAVIT_PRECISION_MULTIPLES)
    for (uint32_t i = 0; i < info->slot_count; i++)
      if (slots[i].roles && matters (&slots[i], frame[i]))
        add_multiple (&choice, i);
}
