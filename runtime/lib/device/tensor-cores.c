/* Whether a GPU's tensor cores can be used.
   SPDX-License-Identifier: MIT

   The compiler and its simulator could share a mistake about which thread
   holds what.  So each form first makes one product of small whole numbers on
   the card itself, laid out as abi/mma.h says.  */

#include "lib/device/tensor-cores.h"

#include <string.h>

#include "lib/system.h"

enum
{
  WARP = 32
};

/* One thread's registers.  */
struct fragments
{
  unsigned char left[16], right[16], sums[16];
};

/* clang-format off */
#define KERNEL(type, vector, a, b, c, product)                                \
  DAVIT_MMA_HEADER "\n"                                                       \
  ".visible .entry check (.param .u64 all)\n{\n"                              \
  ".reg " type " a<4>, b<4>, c<4>;\n"                                         \
  ".reg .u32 lane;\n"                                                         \
  ".reg .u64 own;\n"                                                          \
  "ld.param.u64 own, [all];\n"                                                \
  "mov.u32 lane, %tid.x;\n"                                                   \
  "mad.wide.u32 own, lane, 48, own;\n"                                        \
  "ld.global" vector type " " a ", [own];\n"                                  \
  "ld.global" vector type " " b ", [own+16];\n"                               \
  "ld.global" vector type " " c ", [own+32];\n"                               \
  product ", " c ";\n"                                                        \
  "st.global" vector type " [own+32], " c ";\n"                               \
  "ret;\n}\n"
#define ON_WORDS(mma)                                                         \
  KERNEL (".b32", ".v4", "{a0,a1,a2,a3}", "{b0,b1,b2,b3}", "{c0,c1,c2,c3}",   \
          mma " {c0,c1,c2,c3}, {a0,a1,a2,a3}, {b0,b1}")
#define ON_DOUBLES(mma)                                                       \
  KERNEL (".f64", ".v2", "{a0,a1}", "{b0,b1}", "{c0,c1}",                     \
          mma " {c0,c1}, {a0}, {b0}")
/* clang-format on */

static const char *const modules[] = {
#define DAVIT_MMA(left, right, mma)                                           \
  DAVIT_FACTOR_##left == DAVIT_FACTOR_F64 ? ON_DOUBLES (mma) : ON_WORDS (mma),
#include "abi/mma.def"
#undef DAVIT_MMA
};

/* The factor of term K in a LINE of one SIDE.  Every format holds it.  */
static int
sample (enum davit_mma form, int side, unsigned line, unsigned k)
{
  int value = (int)((line * 67 + k * 2 + side + 1) * 0x9e3779b1 >> 24);
  return davit_mma_factor (form, side) == DAVIT_FACTOR_U8 ? value
                                                          : value - 128;
}

/* Returns the end of what it has written.  */
static unsigned char *
encode (unsigned char *into, enum davit_factor format, int value)
{
  float single = (float)value;
  double twice = value;
  uint32_t bits;
  memcpy (&bits, &single, sizeof bits);
  if (format == DAVIT_FACTOR_F16 && value)
    bits = (bits >> 16 & 0x8000) | ((bits & 0x7fffffff) - (112 << 23)) >> 13;
  else if (format == DAVIT_FACTOR_BF16)
    bits >>= 16;
  else if (format <= DAVIT_FACTOR_U8)
    bits = (uint32_t)value;
  return format == DAVIT_FACTOR_F64
             ? mempcpy (into, &twice, sizeof twice)
             : mempcpy (into, &bits, 4 / davit_factors_in_word (format));
}

static unsigned char *
encode_word (unsigned char *into, enum davit_mma form, int side, unsigned line,
             unsigned word)
{
  enum davit_factor format = davit_mma_factor (form, side);
  unsigned parts = davit_factors_in_word (format);
  for (unsigned k = word * parts; k < (word + 1) * parts; k++)
    into = encode (into, format, sample (form, side, line, k));
  return into;
}

static unsigned char *
encode_sum (unsigned char *into, enum davit_mma form, unsigned row,
            unsigned column)
{
  enum davit_factor format = davit_mma_factor (form, 0);
  int32_t sum = 0;
  for (unsigned k = 0;
       k < 4 * davit_mma_span (form) * davit_factors_in_word (format); k++)
    sum += sample (form, 0, row, k) * sample (form, 1, column, k);
  if (format <= DAVIT_FACTOR_U8)
    return mempcpy (into, &sum, sizeof sum);
  return encode (into, format == DAVIT_FACTOR_F64 ? format : DAVIT_FACTOR_F32,
                 sum);
}

static void
fill_factors (struct fragments *own, enum davit_mma form, unsigned lane)
{
  unsigned char *left = own->left, *right = own->right;
  for (unsigned j = 0; j < davit_mma_span (form); j++)
    {
      right = encode_word (right, form, 1, lane / 4, lane % 4 + 4 * j);
      for (unsigned i = 0; i < davit_mma_span (form); i++)
        left = encode_word (left, form, 0, lane / 4 + 8 * i, lane % 4 + 4 * j);
    }
}

static bool
has_right_sums (const struct fragments *own, enum davit_mma form,
                unsigned lane)
{
  unsigned char expected[sizeof own->sums], *end = expected;
  for (unsigned n = 0; n < 2 * davit_mma_span (form); n++)
    end = encode_sum (end, form, lane / 4 + n / 2 * 8, lane % 4 * 2 + n % 2);
  return memcmp (expected, own->sums, sizeof expected) == 0;
}

static bool
passes_check (struct stream *stream, enum davit_mma form)
{
  struct fragments all[WARP] = { 0 };
  for (unsigned lane = 0; lane < WARP; lane++)
    fill_factors (&all[lane], form, lane);
  struct driver_kernel *kernel = gpu_kernel (
      stream_gpu (stream), modules[form], "check", &(int64_t){ 0 });
  uintptr_t address = kernel ? stream_allocate (stream, sizeof all) : 0;
  bool passes = address
                && stream_upload (stream, address, all, sizeof all, NULL)
                && stream_launch (stream, kernel, 1, WARP, &address)
                && stream_fetch (stream, all, address, sizeof all);
  for (unsigned lane = 0; passes && lane < WARP; lane++)
    passes = has_right_sums (&all[lane], form, lane);
  return passes;
}

bool
tensor_cores_work (struct stream *stream, enum davit_mma form, int64_t *clock)
{
  struct gpu *gpu = stream_gpu (stream);
  if (gpu->card.has_tensor_cores && !gpu->mma_verdicts[form])
    {
      *clock -= now ();
      gpu->mma_verdicts[form] = passes_check (stream, form) ? 1 : -1;
      *clock += now ();
    }
  return gpu->mma_verdicts[form] > 0;
}
