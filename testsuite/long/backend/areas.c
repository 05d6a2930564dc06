/* The memory that cases read and write.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <errno.h>
#include <error.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "cases.h"

enum
{
  UNTOUCHED = 0xa5
};

unsigned char *
guarded_area (void)
{
  unsigned char *area = mmap (NULL, (size_t)2 * AREA_BYTES, PROT_NONE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (area == MAP_FAILED
      || mprotect (area, AREA_BYTES, PROT_READ | PROT_WRITE) != 0)
    error (EXIT_FAILURE, errno, "mmap");
  return area;
}

void
fill_pools (davit_slot *frame)
{
  random_state state = { 0 };
  for (ir_type type = IR_I8; type < IR_SCALAR_COUNT; type++)
    {
      unsigned char *pool = guarded_area ();
      for (unsigned at = 0; at < AREA_BYTES; at += ir_bytes (type))
        memcpy (pool + at, &(ir_int){ random_value (&state, type) },
                ir_bytes (type));
      frame[type] = (davit_slot)pool;
    }
}

void
clear_area (unsigned char *area, expectation *expected)
{
  memset (area, UNTOUCHED, AREA_BYTES);
  memset (expected->bytes, UNTOUCHED, AREA_BYTES);
  memset (expected->kinds, EXPECT_SAME, AREA_BYTES);
}

unsigned
first_difference (const unsigned char *area, const expectation *expected)
{
  for (unsigned at = 0; at < AREA_BYTES; at++)
    {
      ir_type kind = expected->kinds[at];
      if (kind == EXPECT_SAME && area[at] != expected->bytes[at])
        return at;
      if (!ir_is_float (kind))
        continue;
      ir_int bits = 0;
      memcpy (&bits, area + at, ir_bytes (kind));
      if (!isnan (float_from_bits (kind, bits)))
        return at;
    }
  return AREA_BYTES;
}
