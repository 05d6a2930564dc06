/* An ordinary program, which knows nothing of Davit.  See doc/tutorial.md.
   SPDX-License-Identifier: MIT  */

#include <stdio.h>
#include <stdlib.h>

enum
{
  RADIUS = 3,
  ROUNDS = 10
};

struct picture
{
  int width, height;
  float *pixels;
};

static void
add_noise (struct picture *picture)
{
  for (int i = 0; i < picture->width * picture->height; i++)
    picture->pixels[i] += (float)(rand () % 32);
}

static int
clamp (int value, int limit)
{
  return value < 0 ? 0 : value >= limit ? limit - 1 : value;
}

/* Averages each pixel with those of its neighbours that resemble it.  */
static void
smooth (struct picture *out, const struct picture *in)
{
  for (int y = 0; y < in->height; y++)
    for (int x = 0; x < in->width; x++)
      {
        float centre = in->pixels[y * in->width + x], sum = 0, weights = 0;
        for (int dy = -RADIUS; dy <= RADIUS; dy++)
          for (int dx = -RADIUS; dx <= RADIUS; dx++)
            {
              int row = clamp (y + dy, in->height);
              float near
                  = in->pixels[row * in->width + clamp (x + dx, in->width)];
              float weight = 1 / (100 + (near - centre) * (near - centre));
              sum += weight * near;
              weights += weight;
            }
        out->pixels[y * in->width + x] = sum / weights;
      }
}

static double
roughness (const struct picture *picture)
{
  double sum = 0;
  for (int i = 1; i < picture->width * picture->height; i++)
    {
      double step = picture->pixels[i] - picture->pixels[i - 1];
      sum += step * step;
    }
  return sum / (picture->width * picture->height);
}

int
main (int argc, char **argv)
{
  int side = argc > 1 ? (int)strtol (argv[1], NULL, 10) : 1500;
  size_t area = (size_t)side * side;
  float *pixels = calloc (2 * area, sizeof *pixels);
  if (!pixels)
    return EXIT_FAILURE;
  struct picture pictures[]
      = { { side, side, pixels }, { side, side, pixels + area } };
  add_noise (&pictures[0]);
  for (int round = 0; round < ROUNDS; round++)
    {
      smooth (&pictures[(round + 1) % 2], &pictures[round % 2]);
      printf ("%.17g\n", roughness (&pictures[(round + 1) % 2]));
    }
  free (pixels);
}
