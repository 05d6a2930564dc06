/* One product in each form of the tensor cores.  Which thread holds what is
   left to CuTe, NVIDIA's own description of it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <cute/tensor.hpp>

template <typename Factor>
__device__ void
assign (Factor &factor, int value)
{
  factor = Factor ((float)value);
}

__device__ void
assign (cute::bfloat16_t &factor, int value)
{
  factor = cute::bfloat16_t::bitcast (__float_as_uint ((float)value) >> 16);
}

/* IN has two matrices of 16 rows by 32, and OUT gets the first times the
   transpose of 8 rows of the second.  */
template <typename Instruction>
__device__ void
multiply (int *out, const int *in)
{
  using namespace cute;
  auto mma = make_tiled_mma (Instruction{});
  auto own = mma.get_slice (threadIdx.x);
  auto matrix = [] (auto *start, auto rows, auto columns) {
    return make_tensor (make_gmem_ptr (start), make_shape (rows, columns),
                        LayoutRight{});
  };
  auto a = own.partition_A (matrix (in, _16{}, _32{}));
  auto b = own.partition_B (matrix (in + 512, _8{}, _32{}));
  auto c = own.partition_C (matrix (out, _16{}, _8{}));
  auto left = own.make_fragment_A (a);
  auto right = own.make_fragment_B (b);
  auto sums = own.make_fragment_C (c);
  for (int i = 0; i < size (a); i++)
    assign (left (i), a (i));
  for (int i = 0; i < size (b); i++)
    assign (right (i), b (i));
  clear (sums);
  gemm (mma, left, right, sums);
  for (int i = 0; i < size (c); i++)
    c (i) = (int)sums (i);
}

#define FORM(name, instruction)                                               \
  extern "C" __global__ void name (int *out, const int *in)                   \
  {                                                                           \
    multiply<cute::instruction> (out, in);                                    \
  }

FORM (bytes, SM80_16x8x32_S32U8S8S32_TN)
FORM (halves, SM80_16x8x16_F32F16F16F32_TN)
FORM (bfloats, SM80_16x8x16_F32BF16BF16F32_TN)
FORM (singles, SM80_16x8x8_F32TF32TF32F32_TN)
FORM (doubles, SM80_8x8x4_F64F64F64F64_TN)
