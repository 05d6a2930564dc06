/* Scalar code that is compiled both for the host and to PTX.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DEVICE
#define DEVICE
#endif

typedef unsigned long long u64;
typedef long long i64;

enum
{
  PROBES = 72
};

struct pair
{
  short small;
  double large;
};

union word
{
  u64 bits;
  float single;
  double twice;
};

/* A NaN's bits differ from one machine to another.  */
static DEVICE u64
real (double value)
{
  union word word;
  word.twice = value;
  return value == value ? word.bits : 1;
}

static DEVICE __attribute__ ((noinline)) struct pair
swap (struct pair pair, int *count)
{
  struct pair swapped = { (short)(pair.large > 0), (double)pair.small };
  *count += pair.small & 3;
  return swapped;
}

static DEVICE __attribute__ ((noinline)) unsigned
collatz (unsigned n)
{
  unsigned steps = 0;
  for (; n > 1; steps++)
    n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}

static DEVICE u64 *
probe_integers (u64 *out, u64 a, u64 b)
{
  unsigned u = a, v = b;
  int i = (int)u, j = (int)v;
  *out++ = a * b + (a ^ ~b) - (a | b);
  *out++ = (u64)((i64)i * j) + (u64)u * v;
  *out++ = (u64)((unsigned __int128)a * b >> 64);
  *out++ = (u64)((__int128)(i64)a * (i64)b >> 64);
  *out++ = b ? a / b + a % b : 0;
  *out++ = (i64)b > 0 ? (u64)((i64)a / (i64)b) ^ (u64)((i64)a % (i64)b) : 0;
  *out++ = j < -1 ? (u64)(i / j) ^ (u64)(i % j) << 8 : v ? u / v : 0;
  *out++ = (u64)(i / 7) + u % 1000 + (u64)((i64)a / 10);
  *out++ = (a << (b & 63)) ^ (a >> (b >> 6 & 63));
  *out++ = (u64)((i64)a >> (b & 63)) + (u64)(i >> (v & 31));
  *out++ = u << (v & 31) | u >> (-v & 31);
  *out++ = (u64)(i < j ? i : j) + (u > v ? u : v) + ((i64)a < (i64)b ? a : b);
  *out++ = (u64)(signed char)a + (u64)(short)b + (unsigned char)(a * b);
  *out++ = (u64)((short)a / 3) + (unsigned short)b / 5;
  *out++ = (u >> 5 & 127) + (u64)((int)(u << 9) >> 20);
  *out++ = u >> 24 | (u >> 8 & 0xff00) | (u << 8 & 0xff0000) | u << 24;
  *out++ = i < 0 ? -u : u;
  *out++ = (i < j && a > b) != (u == 0 || j > 0);
  unsigned __int128 sum = ((unsigned __int128)a << 64 | b) * 3 - a;
  *out++ = (u64)(sum >> 64) ^ (u64)sum;
  return out;
}

static DEVICE u64 *
probe_reals (u64 *out, u64 a, u64 b)
{
  union word first = { a }, second = { b };
  float f = first.single, g = second.single;
  double x = first.twice, y = second.twice;
  float singles[] = { f + g,
                      f - g,
                      f * g,
                      f / g,
                      __builtin_fmaf (f, g, f),
                      __builtin_sqrtf (f),
                      __builtin_floorf (f),
                      __builtin_ceilf (f),
                      __builtin_truncf (f),
                      __builtin_rintf (f),
                      __builtin_fabsf (f),
                      __builtin_copysignf (f, g),
                      -f,
                      (float)x,
                      (float)a,
                      (float)(i64)a,
                      (float)(int)a };
  double doubles[] = { x + y,
                       x * y,
                       x / y,
                       __builtin_fma (x, y, x),
                       __builtin_sqrt (x),
                       __builtin_floor (x),
                       x < y ? x : y,
                       (double)a,
                       (double)(i64)b };
  for (unsigned i = 0; i < sizeof singles / sizeof *singles; i++)
    *out++ = real (singles[i]);
  for (unsigned i = 0; i < sizeof doubles / sizeof *doubles; i++)
    *out++ = real (doubles[i]);
  *out++ = (f < g) + 2 * (f != g) + 4 * !(f >= g) + 8 * (x == y);
  *out++ = f > -2e9F && f < 2e9F ? (u64)(int)f : 0;
  *out++ = x >= 0 && x < 1.8e19 ? (u64)x : x > -9e18 && x < 0 ? (i64)x : 0;
  return out;
}

static DEVICE void
probe_control (u64 *out, u64 a, u64 b)
{
  signed char sorted[8];
  for (int i = 0; i < 8; i++)
    {
      int j = i;
      for (; j > 0 && sorted[j - 1] > (signed char)(a >> 8 * i); j--)
        sorted[j] = sorted[j - 1];
      sorted[j] = (signed char)(a >> 8 * i);
    }
  *out++ = (u64)sorted[b % 8];
  *out++ = a & 1 ? collatz (b % 1000) : 2 * collatz (a % 100);
  int count = 1;
  struct pair pair = { (short)a, (double)(int)b };
  pair = swap (pair, &count);
  *out++ = real (pair.large) + pair.small + count;
  static const short table[] = { 3, -1, 4, -1, 5 };
  *out = (u64)table[a % 5];
}

static DEVICE void
probe (u64 *out, u64 a, u64 b)
{
  probe_control (probe_reals (probe_integers (out, a, b), a, b), a, b);
}
