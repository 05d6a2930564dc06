/* Bounds and pointers are read from a struct once, unless the loop can reach
   it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

struct image
{
  int width, height;
  unsigned char *data;
};

#define HALVE(name)                                                           \
  KERNEL void name (struct image *image)                                      \
  {                                                                           \
    for (int y = 0; y < image->height; y++)                                   \
      for (int x = 0; x < image->width; x++)                                  \
        image->data[y * image->width + x] /= 2;                               \
  }

/* { dg-report elsewhere threads vectors } */
HALVE (elsewhere)
/* { dg-report itself serial reason==overlap } */
HALVE (itself)

/* The inner bound is behind a pointer that is null when nothing runs.  */
/* { dg-report never_read threads vectors } */
KERNEL void
never_read (int rows, float *a, const struct image *shape)
{
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < shape->width; x++)
      a[y * shape->width + x] += 1;
}

int
main (void)
{
  struct image image = { 67, 33, TEST_ARRAY (unsigned char, 67 * 33, 0, 256) };
  elsewhere (&image);
  TEST_PRINT (image.data, 67 * 33);

  float *a = TEST_ARRAY (float, 67 * 33, -1, 1);
  never_read (0, a, NULL);
  never_read (33, a, &image);
  TEST_PRINT (a, 67 * 33);

  struct image self = { 8, 1, (unsigned char *)&self };
  itself (&self);
  printf ("%d %d\n", self.width, self.height);
}
