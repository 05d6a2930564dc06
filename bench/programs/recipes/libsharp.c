/* Makes maps of temperature and polarisation from random harmonics, on the
   HEALPix grid, and analyses them again.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <complex.h>
#include <err.h>
#include <libsharp/sharp.h>
#include <libsharp/sharp_almhelpers.h>
#include <libsharp/sharp_geomhelpers.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  SIDE = 512,
  DEGREE = 1200
};

static void
round_trip (int spin, const sharp_geom_info *grid, const sharp_alm_info *order)
{
  const int fields = spin ? 2 : 1;
  const size_t count = sharp_alm_count (order);
  double complex *harmonics[2];
  double *maps[2];
  for (int field = 0; field < fields; field++)
    {
      harmonics[field] = malloc (count * sizeof (double complex));
      maps[field] = malloc (sharp_map_size (grid) * sizeof (double));
      if (!harmonics[field] || !maps[field])
        err (1, "malloc");
      for (size_t i = 0; i < count; i++)
        harmonics[field][i] = drand48 () - 0.5;
    }
  sharp_execute (SHARP_ALM2MAP, spin, harmonics, maps, grid, order, SHARP_DP,
                 NULL, NULL);
  sharp_execute (SHARP_MAP2ALM, spin, harmonics, maps, grid, order, SHARP_DP,
                 NULL, NULL);
  for (int field = 0; field < fields; field++)
    {
      fwrite (harmonics[field], sizeof (double complex), count, stdout);
      free (harmonics[field]);
      free (maps[field]);
    }
}

int
main (void)
{
  sharp_geom_info *grid;
  sharp_alm_info *order;
  sharp_make_healpix_geom_info (SIDE, 1, &grid);
  sharp_make_triangular_alm_info (DEGREE, DEGREE, 1, &order);
  round_trip (0, grid, order);
  round_trip (2, grid, order);
}
