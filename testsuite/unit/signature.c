/* Signatures: their text form, and the facts that a frame gets.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stddef.h>
#include <string.h>

#include "abi/description.h"
#include "abi/policy.h"
#include "unit.h"

#define INTEGER(kind, bytes, roles)                                           \
  {                                                                           \
    DAVIT_SLOT_##kind, DAVIT_VALUE_INTEGER, bytes, 0, roles, 0, { 0 }, { 0 }  \
  }
#define POINTER(kind, roles)                                                  \
  {                                                                           \
    DAVIT_SLOT_##kind, DAVIT_VALUE_POINTER, 8, 0, roles, 0, { 0 }, { 0 }      \
  }

enum
{
  SLOTS = 8
};

static const struct description
{
  struct davit_region_info info;
  struct davit_slot_info slots[SLOTS];
} description = {
  { .magic = DAVIT_REGION_MAGIC,
    .version = DAVIT_REGION_VERSION,
    .size = sizeof description,
    .slots = offsetof (struct description, slots),
    .slot_count = SLOTS },
  { INTEGER (INPUT, 8, DAVIT_ROLE_COUNT), POINTER (INPUT, DAVIT_ROLE_READ),
    POINTER (INPUT, DAVIT_ROLE_READ), POINTER (INPUT, DAVIT_ROLE_WRITTEN),
    INTEGER (INPUT, 4, DAVIT_ROLE_DIVISOR),
    INTEGER (HINT, 4, DAVIT_ROLE_INDEX), INTEGER (INPUT, 1, DAVIT_ROLE_FLAG),
    INTEGER (INPUT, 4, 0) },
};

static const struct davit_region_info *const info = &description.info;

static void
assert_text (const struct davit_signature *signature, const char *expected)
{
  char *text = davit_signature_text (signature);
  UNIT_ASSERT_THAT (strcmp (text, expected) == 0, "%s is not %s", text,
                    expected);
  free (text);
}

static void
test_text (void)
{
  static const char *const good[]
      = { "general", "wide", "s3=s1,s0=-9223372036854775808..-1,s4=7,s1%16",
          "s7=0,verify,wide,flush" };
  static const char *const bad[] = { "",
                                     "s8=1",
                                     "s-1=1",
                                     "s1=s1",
                                     "s1=s-1",
                                     "s1%12",
                                     "s1%0",
                                     "s1=2..1",
                                     "s1=",
                                     "s1=1,",
                                     "s1=1..",
                                     "wider",
                                     "s1=99999999999999999999" };
  struct davit_signature signature;
  for (size_t i = 0; i < sizeof good / sizeof *good; i++)
    {
      UNIT_ASSERT (davit_signature_parse (good[i], SLOTS, &signature));
      assert_text (&signature, good[i]);
    }
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
    UNIT_ASSERT_THAT (!davit_signature_parse (bad[i], SLOTS, &signature),
                      "%s is taken", bad[i]);
}

static void
assert_facts (const davit_slot *frame, enum davit_precision precision,
              const char *expected)
{
  struct davit_slot_history history[SLOTS] = { 0 };
  struct davit_signature signature = { 0 };
  davit_history_add (history, info, frame);
  davit_choose_facts (&signature, info, frame, precision, history);
  assert_text (&signature, expected);
  UNIT_ASSERT (davit_signature_holds (&signature, frame));
}

static void
test_facts (void)
{
  const davit_slot usual[] = { 1024, 64, 64, 136, 1000, 5, 1, 3 };
  assert_facts (usual, DAVIT_PRECISION_MULTIPLES,
                "s0=33..2147483647,s4=1000,s5=0..2147483647,s6=1,"
                "s0%16,s1%16,s2%16");
  assert_facts (
      usual, DAVIT_PRECISION_SIGNS,
      "s0=0..2147483647,s4=0..2147483647,s5=0..2147483647,s6=0..127");
  assert_facts (usual, DAVIT_PRECISION_SHAPE, "s5=-2147483648..2147483647");
  assert_facts (usual, DAVIT_PRECISION_NONE, "general");

  const davit_slot in_place[] = { 3, 64, 64, 64, -2, DAVIT_NO_HINT, 0, 3 };
  assert_facts (in_place, DAVIT_PRECISION_CONSTANTS,
                "s2=s1,s3=s1,s0=3,s4=-2,s6=0");
  UNIT_ASSERT (davit_frame_shape (info, usual)
               != davit_frame_shape (info, in_place));

  const davit_slot wide[] = { INT64_C (1) << 31, 8, 16, 24, 1, -1, 0, 3 };
  assert_facts (wide, DAVIT_PRECISION_CONSTANTS,
                "s0=0..9223372036854775807,s4=1,s5=-2147483648..2147483647,"
                "s6=0");
}

/* How many variants the frames from FILL need, chosen as libdavit does.  */
static unsigned
count_variants (void (*fill) (davit_slot *, int64_t))
{
  static struct davit_signature variants[64];
  struct davit_slot_history history[SLOTS] = { 0 };
  unsigned count = 0;
  for (int64_t call = 1; call <= 10000; call++)
    {
      davit_slot frame[SLOTS] = { 0, 16, 32, 48 };
      fill (frame, call);
      unsigned fit = 0;
      while (fit < count && !davit_signature_holds (&variants[fit], frame))
        fit++;
      if (fit < count)
        continue;
      UNIT_ASSERT (count < 64);
      davit_history_add (history, info, frame);
      davit_choose_facts (&variants[count], info, frame,
                          davit_next_precision (history, info, count),
                          history);
      count++;
    }
  return count;
}

static void
rising (davit_slot *frame, int64_t call)
{
  frame[0] = call;
  frame[4] = call / 3 + 1;
  frame[6] = call % 2;
}

static void
falling (davit_slot *frame, int64_t call)
{
  rising (frame, 10001 - call);
}

static void
erratic (davit_slot *frame, int64_t call)
{
  int64_t bits = (int64_t)((uint64_t)call * 0x9e3779b97f4a7c15u);
  frame[0] = bits >> call % 64;
  frame[3] = 16 << call % 3;
  frame[4] = (int32_t)bits >> call % 31;
  frame[5] = call % 5 ? (int32_t)(bits >> 9) : DAVIT_NO_HINT;
  frame[6] = (int)(bits >> 20 & 255) - 128;
}

int
main (void)
{
  UNIT_ASSERT (davit_description_is_valid (info, sizeof description));
  UNIT_ASSERT (!davit_description_is_valid (info, sizeof description - 1));
  test_text ();
  test_facts ();
  UNIT_ASSERT (count_variants (rising) <= 8);
  UNIT_ASSERT (count_variants (falling) <= 8);
  UNIT_ASSERT (count_variants (erratic) <= 17);
  return 0;
}
