/* Reads RGB pixels, and writes a palette and the dithered indices into it.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <err.h>
#include <libimagequant.h>
#include <stdio.h>
#include <stdlib.h>

int
main (int argc, char **argv)
{
  if (argc != 3)
    errx (2, "give the width and the height");
  int width = (int)strtol (argv[1], NULL, 10);
  int height = (int)strtol (argv[2], NULL, 10);
  size_t count = (size_t)width * height;
  unsigned char (*bytes)[3] = malloc (3 * count);
  liq_color *pixels = malloc (count * sizeof *pixels);
  unsigned char *indices = malloc (count);
  if (!bytes || !pixels || !indices || fread (bytes, 3, count, stdin) != count)
    errx (1, "cannot read the image");
  for (size_t i = 0; i < count; i++)
    pixels[i] = (liq_color){ bytes[i][0], bytes[i][1], bytes[i][2], 255 };

  liq_attr *settings = liq_attr_create ();
  liq_image *image
      = liq_image_create_rgba (settings, pixels, width, height, 0);
  liq_result *result;
  if (liq_image_quantize (image, settings, &result) != LIQ_OK
      || liq_set_dithering_level (result, 1) != LIQ_OK
      || liq_write_remapped_image (result, image, indices, count) != LIQ_OK)
    errx (1, "cannot quantise the image");

  const liq_palette *palette = liq_get_palette (result);
  fwrite (palette->entries, sizeof (liq_color), palette->count, stdout);
  fwrite (indices, 1, count, stdout);
}
