/* Fits Lorentzian peaks to a noisy spectrum, with a numerical Jacobian.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <cminpack.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
  PEAKS = 40,
  POINTS = 12000,
  UNKNOWNS = 3 * PEAKS, /* The height, centre and width of each.  */
  WORK = POINTS * UNKNOWNS + 5 * UNKNOWNS + POINTS
};

static double
model (const double *peaks, int unknowns, double x)
{
  double y = 0;
  for (int i = 0; i < unknowns; i += 3)
    {
      double distance = (x - peaks[i + 1]) / peaks[i + 2];
      y += peaks[i] / (1 + distance * distance);
    }
  return y;
}

static int
find_residuals (void *data, int points, int unknowns, const double *peaks,
                double *residuals, int flag)
{
  const double *spectrum = data;
  for (int i = 0; i < points; i++)
    residuals[i] = model (peaks, unknowns, (double)i / points) - spectrum[i];
  return 0;
}

int
main (void)
{
  static double truth[UNKNOWNS], peaks[UNKNOWNS], work[WORK];
  static double spectrum[POINTS], residuals[POINTS];
  int pivots[UNKNOWNS];
  for (int i = 0; i < UNKNOWNS; i += 3)
    {
      peaks[i] = 1;
      peaks[i + 1] = (i + 1.5) / UNKNOWNS;
      peaks[i + 2] = 0.3 / PEAKS;
      truth[i] = 0.5 + drand48 ();
      truth[i + 1] = peaks[i + 1] + 0.3 * (drand48 () - 0.5) / PEAKS;
      truth[i + 2] = peaks[i + 2] * (0.5 + drand48 ());
    }
  for (int i = 0; i < POINTS; i++)
    spectrum[i] = model (truth, UNKNOWNS, (double)i / POINTS)
                  + 0.1 * (drand48 () - 0.5);

  int status = lmdif1 (find_residuals, spectrum, POINTS, UNKNOWNS, peaks,
                       residuals, 1e-10, pivots, work, WORK);
  printf ("status %d, norm %a\n", status, enorm (POINTS, residuals));
  for (int i = 0; i < UNKNOWNS; i++)
    printf ("%a\n", peaks[i]);
}
