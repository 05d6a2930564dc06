/* Structs, unions, bit-fields and GCC's vectors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

enum
{
  N = 1003
};

typedef struct
{
  float x, y, z;
} vector;

typedef struct
{
  vector position, speed;
  char kind; /* Padding follows.  */
  double mass;
} particle;

static vector
add_scaled (vector a, vector b, float scale)
{
  return (vector){ a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z };
}

/* { dg-report by_value threads } */
KERNEL void
by_value (int n, particle *p, vector gravity)
{
  for (int i = 0; i < n; i++)
    {
      p[i].speed = add_scaled (p[i].speed, gravity, 0.1f);
      p[i].position = add_scaled (p[i].position, p[i].speed, 0.1f);
    }
}

/* { dg-report reverse threads } */
KERNEL void
reverse (int n, particle *to, const particle *from)
{
  for (int i = 0; i < n; i++)
    to[i] = from[n - 1 - i];
}

struct image
{
  int width, height;
  unsigned char *pixels;
};

/* { dg-report by_pointer threads vectors } */
KERNEL void
by_pointer (struct image *image)
{
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++)
      image->pixels[y * image->width + x] ^= x + y;
}

struct flags
{
  unsigned low : 3;
  int middle : 11;
  _Bool on : 1;
  long wide : 40;
};

struct __attribute__ ((packed)) odd
{
  unsigned first : 5, second : 18;
  char after;
  short unaligned;
};

/* { dg-report bit_fields threads } */
KERNEL void
bit_fields (int n, struct flags *f, struct odd *o)
{
  for (int i = 0; i < n; i++)
    {
      f[i].low += o[i].first;
      f[i].on = f[i].middle < 0 || (o[i].first == 3 && o[i].second == 5);
      f[i].middle = f[i].middle * 3 + o[i].unaligned;
      f[i].wide = f[i].wide / 3 - o[i].second;
      o[i].second -= f[i].middle;
    }
}

/* { dg-report punning threads vectors } */
KERNEL void
punning (int n, float *x)
{
  for (int i = 0; i < n; i++)
    {
      union
      {
        float real;
        uint32_t bits;
        uint8_t bytes[4];
      } u = { x[i] };
      u.bits = 0x5f3759df - (u.bits >> 1);
      u.bytes[0] = 0;
      x[i] = u.real;
    }
}

typedef float four_floats __attribute__ ((vector_size (16)));
typedef int four_ints __attribute__ ((vector_size (16)));

/* { dg-report gcc_vectors threads } */
KERNEL void
gcc_vectors (int n, four_floats *v, four_floats shift)
{
  for (int i = 0; i < n; i++)
    {
      four_floats sum = v[i] * 2 + shift;
      four_ints is_large = sum > 1.5f;
      sum = __builtin_shuffle (sum, (four_ints){ 3, 0, 1, 2 });
      sum[1] = sum[2] + (float)is_large[0];
      v[i] = (four_floats)((four_ints)sum & ~(is_large << 31));
    }
}

#define RANDOM_BYTES(type)                                                    \
  ((type *)TEST_ARRAY (unsigned char, sizeof (type) * N, 0, 256))

int
main (void)
{
  particle *p = (particle *)TEST_ARRAY (float, N * sizeof *p / 4, -1, 1);
  particle *q = TEST_ZEROS (particle, N);
  by_value (N, p, (vector){ 0, -9.8f, 0.1f });
  reverse (N, q, p);
  TEST_PRINT (q, N);

  struct image image = { 59, 17, RANDOM_BYTES (unsigned char) };
  by_pointer (&image);
  TEST_PRINT (image.pixels, N);

  struct flags *f = RANDOM_BYTES (struct flags);
  struct odd *o = RANDOM_BYTES (struct odd);
  bit_fields (N, f, o);
  TEST_PRINT (f, N), TEST_PRINT (o, N);

  float *x = TEST_ARRAY (float, 4 * N, 0, 2);
  gcc_vectors (N, (four_floats *)x, (four_floats){ 1, 0, -1, 0.5f });
  TEST_PRINT (x, 4 * N);
  punning (4 * N, x);
  TEST_PRINT (x, 4 * N);
}
