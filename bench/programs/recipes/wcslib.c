/* Reprojects the pixels of an image, a row at a time, and writes where they
   go.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <err.h>
#include <stdio.h>
#include <wcs.h>

enum
{
  SIDE = 2560
};

static void
set_up (struct wcsprm *frame, const char *projection, double degrees_per_pixel)
{
  frame->flag = -1;
  if (wcsini (1, 2, frame))
    errx (1, "wcsini failed");
  snprintf (frame->ctype[0], sizeof *frame->ctype, "RA---%s", projection);
  snprintf (frame->ctype[1], sizeof *frame->ctype, "DEC--%s", projection);
  frame->crpix[0] = frame->crpix[1] = SIDE / 2.0;
  frame->cdelt[0] = -degrees_per_pixel;
  frame->cdelt[1] = degrees_per_pixel;
}

int
main (void)
{
  static struct wcsprm image, mosaic;
  set_up (&image, "TAN", 0.001);
  set_up (&mosaic, "AIT", 0.01);
  image.crval[0] = 83.8;
  image.crval[1] = -5.4;
  image.pc[1] = 0.02;
  image.pc[2] = -0.02;
  mosaic.crval[1] = 20;

  static double pixels[2 * SIDE], plane[2 * SIDE], sky[2 * SIDE];
  static double phi[SIDE], theta[SIDE];
  static int invalid[SIDE];
  for (int y = 0; y < SIDE; y++)
    {
      for (size_t x = 0; x < SIDE; x++)
        {
          pixels[2 * x] = (double)x + 1;
          pixels[2 * x + 1] = y + 1;
        }
      if (wcsp2s (&image, SIDE, 2, pixels, plane, phi, theta, sky, invalid)
          || wcss2p (&mosaic, SIDE, 2, sky, phi, theta, plane, pixels,
                     invalid))
        errx (1, "row %d is off the sky", y);
      fwrite (pixels, sizeof pixels, 1, stdout);
    }
}
