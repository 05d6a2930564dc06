/* Runs the PTX of compiled.cu, and compares its results with the host's.  It
   works with a real driver too.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "cuda-api.h"
#include "probes.h"

#include <string.h>

enum
{
  THREADS = 4096,
  SIDE = 64
};

static void *module;
static int failures;

/* Runs NAME, and checks that it leaves EXPECTED in an array of zeros.  */
static void
check (const char *name, const unsigned shape[4], const void *in,
       size_t in_bytes, const void *expected, size_t bytes)
{
  unsigned *got = calloc (bytes, 1);
  void *kernel, *out = cuda_array (got, bytes);
  void *input = cuda_array (in, in_bytes);
  CUDA (cuModuleGetFunction (&kernel, module, name));
  CUDA (cuLaunchKernel (kernel, shape[0], shape[1], 1, shape[2], shape[3], 1,
                        0, NULL, (void *[]){ &out, &input }, NULL));
  CUDA (cuMemcpyDtoH_v2 (got, out, bytes));
  const unsigned *wanted = expected;
  for (size_t i = 0; i < bytes / sizeof *got; i++)
    if (got[i] != wanted[i] && failures++ < 10)
      printf ("%s: word %zu is %#x, not %#x\n", name, i, got[i], wanted[i]);
  free (got);
}

/* Often a boundary of some type, or a real of moderate size.  */
static u64
random_word (void)
{
  static const u64 edges[]
      = { 0,          1,          -1ULL,          1ULL << 31, 1ULL << 63,
          0x7f800000, 0x7fc00000, 0x7ffULL << 52, 0x3fc00000 };
  u64 bits = (u64)random () << 42 ^ (u64)random () << 21 ^ random ();
  switch (random () % 4)
    {
    case 0:
      return edges[bits % (sizeof edges / sizeof *edges)];
    case 1:
      return (bits & 0x81ffffff87ffffff) | 0x4000000040000000;
    case 2:
      return bits >> random () % 64;
    default:
      return bits;
    }
}

static void
check_probes (void)
{
  static u64 in[THREADS][2], out[THREADS][PROBES];
  for (int i = 0; i < THREADS; i++)
    {
      in[i][0] = random_word ();
      in[i][1] = random_word ();
      probe (out[i], in[i][0], in[i][1]);
    }
  check ("probes", (unsigned[]){ THREADS / 128, 1, 128, 1 }, in, sizeof in,
         out, sizeof out);
}

static void
check_cooperation (void)
{
  static int in[SIDE * SIDE], square[SIDE * SIDE], totals[3], exchanges[5][32];
  for (int i = 0; i < SIDE * SIDE; i++)
    {
      in[i] = random () % 2001 - 1000;
      totals[0] += in[i];
      if (i % 4 == 0 && in[i] > totals[1])
        totals[1] = in[i];
      totals[2] += i % 4 == 0 && in[i] % 2;
    }
  for (int i = 0; i < SIDE * SIDE; i++)
    for (int k = 0; k < SIDE; k++)
      square[i] += in[i / SIDE * SIDE + k] * in[k * SIDE + i % SIDE];
  for (int lane = 0; lane < 32; lane++)
    {
      exchanges[0][lane] = in[lane < 3 ? lane : lane - 3];
      exchanges[1][lane] = in[lane ^ 5];
      exchanges[2][lane] = in[7 * lane % 32];
      for (int other = 0; other < 32; other++)
        exchanges[3][lane] |= (unsigned)(in[other] & 1) << other;
      exchanges[4][lane] = lane % 3 * in[lane];
    }
  check ("square", (unsigned[]){ 4, 4, 16, 16 }, in, sizeof in, square,
         sizeof square);
  check ("totals", (unsigned[]){ 8, 1, 128, 1 }, in, sizeof in, totals,
         sizeof totals);
  check ("exchanges", (unsigned[]){ 1, 1, 32, 1 }, in, sizeof in, exchanges,
         sizeof exchanges);
}

/* The COUNT kernels of matrices.cu that have NAMES.  */
static void
check_matrices (char **names, int count)
{
  int in[2][16][32], out[16][8] = { 0 };
  for (int i = 0; i < 16 * 32; i++)
    {
      in[0][i / 32][i % 32] = (int)(random () % 256);
      in[1][i / 32][i % 32] = (int)(random () % 256) - 128;
    }
  for (int i = 0; i < 16 * 8; i++)
    for (int k = 0; k < 32; k++)
      out[i / 8][i % 8] += in[0][i / 8][k] * in[1][i % 8][k];
  for (int i = 0; i < count; i++)
    check (names[i], (unsigned[]){ 1, 1, 32, 1 }, in, sizeof in, out,
           sizeof out);
}

int
main (int argc, char **argv)
{
  cuda_start (0);
  module = cuda_load (argv[argc - 1]);
  if (argc > 2)
    {
      check_matrices (argv + 1, argc - 2);
      return failures != 0;
    }
  check_probes ();
  check_cooperation ();
  return failures != 0;
}
