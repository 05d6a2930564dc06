/* Products of tiles, with Intel's AMX.
   SPDX-License-Identifier: MIT

   The kernel lends the tile registers only on request, and from then on wants
   11 KiB for a signal's frame: it refuses a smaller alternate stack.  So a
   program that has stacks of its own gets no tiles, unless it has asked for
   them itself.  */

#include "lib/amx.h"

#include <string.h>
#include <sys/syscall.h>

#include "abi/cpu.h"
#include "lib/imports.h"
#include "lib/machine.h"

enum
{
  SIDE = DAVIT_TILE_SIDE,
  DEPTH = DAVIT_TILE_DEPTH,
  HALF = SIDE / 2, /* The side of one register.  */
  WORD = 4
};

#ifdef __x86_64__

/* Registers 0 to 3 have the sums, 4 and 5 rows, and 6 and 7 columns.  */
static const struct
{
  uint8_t palette, reserved[15];
  uint16_t row_bytes[16];
  uint8_t rows[16];
} shapes = { 1,
             { 0 },
             { 64, 64, 64, 64, 64, 64, 64, 64 },
             { 16, 16, 16, 16, 16, 16, 16, 16 } };
_Static_assert(sizeof shapes == 64, "ldtilecfg reads as much");

#define LOAD(tile, from, stride)                                              \
  __asm__ volatile("tileloadd (%0,%1,1), %%tmm" #tile                         \
                   :                                                          \
                   : "r"(from), "r"((int64_t)(stride))                        \
                   : "memory")
#define STORE(tile, to)                                                       \
  __asm__ volatile("tilestored %%tmm" #tile ", (%0,%1,1)"                     \
                   :                                                          \
                   : "r"(to), "r"((int64_t)SIDE * WORD)                       \
                   : "memory")
#define ADD_PRODUCTS(mnemonic)                                                \
  __asm__ volatile(mnemonic " %tmm6, %tmm4, %tmm0\n\t" mnemonic               \
                            " %tmm7, %tmm4, %tmm1\n\t" mnemonic               \
                            " %tmm6, %tmm5, %tmm2\n\t" mnemonic               \
                            " %tmm7, %tmm5, %tmm3")

static void
multiply (int64_t product, uint32_t (*sums)[SIDE], const char *rows,
          int64_t row_bytes, const uint32_t (*columns)[SIDE], int64_t count)
{
  __asm__ volatile("ldtilecfg %0" : : "m"(shapes)); /* It clears them.  */
  for (int64_t k = 0; k < count; k += DEPTH)
    {
      LOAD (4, rows + k * WORD, row_bytes);
      LOAD (6, &columns[k][0], sizeof *columns);
      LOAD (7, &columns[k][HALF], sizeof *columns);
      LOAD (5, rows + HALF * row_bytes + k * WORD, row_bytes);
      if (product == DAVIT_UNSIGNED_BY_SIGNED)
        ADD_PRODUCTS ("tdpbusd");
      else if (product == DAVIT_SIGNED_BY_UNSIGNED)
        ADD_PRODUCTS ("tdpbsud");
      else
        ADD_PRODUCTS ("tdpbf16ps");
    }
  STORE (0, &sums[0][0]);
  STORE (1, &sums[0][HALF]);
  STORE (2, &sums[HALF][0]);
  STORE (3, &sums[HALF][HALF]);
  __asm__ volatile("tilerelease");
}

static bool
gets_permission (void)
{
  uint64_t permitted = 0;
  KERNEL_CALL (SYS_arch_prctl, DAVIT_GET_PERMITTED_STATE, &permitted);
  return permitted & DAVIT_TILE_STATE
         || (!imports_have (IMPORTS_SIGNAL_STACKS | IMPORTS_CONTEXTS)
             && KERNEL_CALL (SYS_arch_prctl, DAVIT_REQUEST_STATE,
                             DAVIT_TILE_COMPONENT)
                    == 0);
}

/* The check of a product, on data of its own.  */

typedef union word
{
  uint32_t bits;
  float real;
  uint8_t bytes[4];
} word;

/* Bfloat16s get values whose sums are exact.  */
static uint32_t
sample (int64_t product, uint32_t index)
{
  uint32_t bits = (index + 1) * 0x9e3779b1;
  return product == DAVIT_BFLOAT_BY_BFLOAT ? (bits & 0x807f807f) | 0x3f803f80
                                           : bits;
}

static void
add_dot (int64_t product, word *sum, word row, word column)
{
  if (product == DAVIT_BFLOAT_BY_BFLOAT)
    for (unsigned up = 0; up <= 16; up += 16)
      sum->real += (word){ row.bits << up & 0xffff0000 }.real
                   * (word){ column.bits << up & 0xffff0000 }.real;
  else
    for (unsigned i = 0; i < WORD; i++)
      sum->bits += product == DAVIT_UNSIGNED_BY_SIGNED
                       ? row.bytes[i] * (int8_t)column.bytes[i]
                       : (int8_t)row.bytes[i] * column.bytes[i];
}

/* One square serves as rows and as columns.  */
static bool
is_right (int64_t product, uint32_t (*sums)[SIDE])
{
  uint32_t square[SIDE][SIDE];
  for (unsigned i = 0; i < SIDE * SIDE; i++)
    square[i / SIDE][i % SIDE] = sample (product, i);
  multiply (product, sums, (const char *)square, sizeof *square, square, SIDE);
  for (unsigned i = 0; i < SIDE * SIDE; i++)
    {
      word sum = { 0 };
      for (unsigned k = 0; k < SIDE; k++)
        add_dot (product, &sum, (word){ square[i / SIDE][k] },
                 (word){ square[k][i % SIDE] });
      if (sum.bits != sums[i / SIDE][i % SIDE])
        return false;
    }
  return true;
}

/* SCRATCH is a square.  Threads that come at once all find the same.  */
static bool
is_trusted (int64_t product, void *scratch)
{
  static atomic_int verdicts[DAVIT_TILE_PRODUCTS];
  if (!verdicts[product])
    verdicts[product]
        = gets_permission () && is_right (product, scratch) ? 1 : -1;
  return verdicts[product] > 0;
}

#endif

int64_t
amx_multiply_tiles (struct davit_host *host, int64_t product, void *sums,
                    const void *rows, int64_t row_bytes, const void *columns,
                    int64_t count)
{
  (void)host;
#ifdef __x86_64__
  count -= count % DEPTH;
  if (count > 0 && is_trusted (product, sums))
    {
      multiply (product, sums, rows, row_bytes, columns, count);
      return count;
    }
#else
  (void)product, (void)rows, (void)row_bytes, (void)columns, (void)count;
#endif
  memset (sums, 0, (size_t)SIDE * SIDE * WORD);
  return 0;
}
