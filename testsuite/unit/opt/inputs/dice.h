/* Seeded choices for the tests of the scalar passes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TEST_DICE_H
#define DAVIT_TEST_DICE_H

#include "analysis/fold.h"

typedef struct dice
{
  uint64_t state;
} dice;

static inline uint64_t
dice_bits (dice *self)
{
  self->state = self->state * 6364136223846793005u + 1442695040888963407u;
  uint64_t mixed = (self->state ^ self->state >> 32) * 0x9e3779b97f4a7c15u;
  return mixed ^ mixed >> 29;
}

static inline unsigned
dice_below (dice *self, unsigned limit)
{
  return (unsigned)(dice_bits (self) % limit);
}

static inline bool
dice_one_in (dice *self, unsigned count)
{
  return dice_below (self, count) == 0;
}

#define DICE_PICK(self, ...)                                                  \
  ((const int64_t[]){ __VA_ARGS__ }[dice_below (                              \
      self, sizeof ((const int64_t[]){ __VA_ARGS__ }) / sizeof (int64_t))])

/* A value of TYPE, most likely near zero or near a power of two.  */
static inline ir_int
dice_edge (dice *self, ir_type type)
{
  ir_uint near = (ir_uint)dice_below (self, 7) - 3;
  ir_uint power = (ir_uint)1 << dice_below (self, ir_bits (type));
  switch (dice_below (self, 6))
    {
    case 0:
      return ir_wrap (type, (ir_int)near);
    case 1:
      return ir_wrap (type, (ir_int)((ir_uint)int_type_max (type) + near));
    case 2:
      return ir_wrap (type, (ir_int)(power + near));
    case 3:
      return ir_wrap (type, (ir_int)(near - power));
    case 4:
      return ir_wrap (type, dice_below (self, 70));
    default:
      return ir_wrap (type, dice_bits (self) >> dice_below (self, 64));
    }
}

#endif
