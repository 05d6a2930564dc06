/* Keeps arrays on the GPU for Davit's kernels.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <davit.h>
#include <stdio.h>
#include <stdlib.h>

#include "gpu/place.h"

void
place_start (void)
{
}

void
place_enter (char *data, size_t bytes)
{
  if (davit_enter_data (data, bytes))
    return;
  fputs ("davit_enter_data leaves an array on the host\n", stderr);
  exit (EXIT_FAILURE);
}

void
place_upload (char *data, size_t bytes)
{
  davit_update_device (data, bytes);
}

void
place_download (char *data, size_t bytes)
{
  davit_update_host (data, bytes);
}
