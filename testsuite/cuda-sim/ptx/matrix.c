/* Products of matrices that the threads of a warp hold between them.
   SPDX-License-Identifier: GPL-3.0-or-later

   The layouts are the PTX manual's, element by element.  CUDA_SIM_BAD_MMA
   makes a card whose threads hold other columns of the result.  */

#include <stdio.h>
#include <string.h>

#include "ptx/machine.h"
#include "ptx/reader.h"

typedef enum element
{
  SIGNED_BYTE,
  UNSIGNED_BYTE,
  HALF,
  BFLOAT,
  TENSOR_FLOAT,
  DOUBLE,
  ELEMENTS
} element;

static const struct
{
  const char *name, *sum;
  int bits, rows, depth;
} elements[] = { { "s8", "s32", 8, 16, 32 },   { "u8", "s32", 8, 16, 32 },
                 { "f16", "f32", 16, 16, 16 }, { "bf16", "f32", 16, 16, 16 },
                 { "tf32", "f32", 32, 16, 8 }, { "f64", "f64", 64, 8, 4 } };

static double
value_of (element kind, uint64_t bits)
{
  switch (kind)
    {
    case SIGNED_BYTE:
      return (int8_t)bits;
    case UNSIGNED_BYTE:
      return (uint8_t)bits;
    case HALF:
      return half_from_bits (bits & 0xffff);
    case BFLOAT:
      return real_from_bits (TYPE_F32, bits << 16);
    case TENSOR_FLOAT:
      return real_from_bits (TYPE_F32, bits & 0xffffe000);
    default:
      return real_from_bits (TYPE_F64, bits);
    }
}

/* Term K of LINE, from the REGISTERS of a matrix that has so many LINES.  */
static double
factor (const uint64_t *const *registers, element kind, int lines, int line,
        int k)
{
  int packed = kind == DOUBLE ? 1 : 32 / elements[kind].bits;
  int lane = line % 8 * 4 + k / packed % 4;
  int number = line / 8 + k / (4 * packed) * (lines / 8);
  return value_of (kind, registers[number][lane]
                             >> k % packed * elements[kind].bits % 64);
}

static void
run_product (const struct step *step)
{
  const struct instruction *in = step->in;
  element left = in->factors[0], right = in->factors[1];
  if (step->mask != UINT32_MAX)
    fault (step, __builtin_ctz (step->mask), "a part of a warp is at an mma");
  int rows = elements[left].rows, count = in->result_count;
  const uint64_t *const *a = step->sources,
                        *const *b = a + (rows == 16 ? 4 : 1),
                        *const *c = step->sources + in->source_count - count;
  int skew = (int)setting ("CUDA_SIM_BAD_MMA", 0);
  lanes results[4];
  for (int i = 0; i < count; i++)
    EACH_LANE (lane, step->mask)
      {
        int row = lane / 4 + i / 2 * 8, column = (lane % 4 * 2 + i % 2) ^ skew;
        double sum = 0;
        for (int k = 0; k < elements[left].depth; k++)
          sum += factor (a, left, rows, row, k)
                 * factor (b, right, 8, column, k);
        results[i][lane]
            = in->type == TYPE_S32
                  ? (uint32_t)(c[i][lane] + (uint64_t)(int64_t)sum)
                  : real_to_bits (in->type,
                                  real_from_bits (in->type, c[i][lane]) + sum);
      }
  for (int i = 0; i < count; i++)
    memcpy (step->results[i], results[i], sizeof (lanes));
  counts.matrix_products++;
}

const char *
matrix_form (const char *mnemonic, struct instruction *in)
{
  for (unsigned pair = 0;
       strncmp (mnemonic, "mma.", 4) == 0 && pair < ELEMENTS * ELEMENTS;
       pair++)
    {
      element left = pair / ELEMENTS, right = pair % ELEMENTS;
      char spelling[80];
      snprintf (spelling, sizeof spelling,
                "mma.sync.aligned.m%dn8k%d.row.col.%s.%s.%s.%s",
                elements[left].rows, elements[left].depth, elements[left].sum,
                elements[left].name, elements[right].name, elements[left].sum);
      if (strcmp (mnemonic, spelling) != 0
          || (left != right && left + right != UNSIGNED_BYTE))
        continue;
      in->run = run_product;
      in->factors[0] = left;
      in->factors[1] = right;
      in->type = type_named (elements[left].sum);
      in->second_type = left == DOUBLE ? TYPE_F64 : TYPE_B32;
      return left == DOUBLE ? "2T1s1s2t" : "4T4s2s4t";
    }
  return NULL;
}
