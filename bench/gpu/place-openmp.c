/* Keeps arrays on the device for OpenMP's target regions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "gpu/place.h"

/* With no device, libgomp runs target regions on the host without a word.  */
void
place_start (void)
{
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device ();
  if (on_host && !getenv ("BENCH_ALLOW_HOST"))
    {
      fputs ("OpenMP runs on the host\n", stderr);
      exit (EXIT_FAILURE);
    }
}

void
place_enter (char *data, size_t bytes)
{
#pragma omp target enter data map(to : data[:bytes])
}

void
place_upload (char *data, size_t bytes)
{
#pragma omp target update to(data[:bytes])
}

void
place_download (char *data, size_t bytes)
{
#pragma omp target update from(data[:bytes])
}
