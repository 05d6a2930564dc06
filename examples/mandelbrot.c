/* Draws the Mandelbrot set: a struct, a helper, and a loop whose length
   depends on the data.
   SPDX-License-Identifier: MIT

   gcc -O2 mandelbrot.c $(pkg-config --cflags --libs davit)
   ./a.out > mandelbrot.pgm  */

#include <stdio.h>
#include <stdlib.h>

#include <davit.h>

struct image
{
  int width, height;
  unsigned char *pixels;
};

static int
escape_time (float re, float im, int limit)
{
  float x = 0, y = 0;
  int steps = 0;
  while (steps < limit && x * x + y * y <= 4)
    {
      float next = x * x - y * y + re;
      y = 2 * x * y + im;
      x = next;
      steps++;
    }
  return steps;
}

DAVIT_KERNEL void
draw (struct image *image, int limit)
{
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++)
      {
        float re = 3.2f * x / image->width - 2.2f;
        float im = 2.4f * y / image->height - 1.2f;
        image->pixels[y * image->width + x] = escape_time (re, im, limit) * 8;
      }
}

int
main (void)
{
  struct image image = { 2400, 1800, malloc (2400 * 1800) };
  if (!image.pixels)
    return EXIT_FAILURE;
  draw (&image, 1024);
  printf ("P5 %d %d 255\n", image.width, image.height);
  fwrite (image.pixels, image.width, image.height, stdout);
  free (image.pixels);
}
