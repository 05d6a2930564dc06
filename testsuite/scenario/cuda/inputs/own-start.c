/* Makes a program start the driver for itself, ahead of main.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "cuda-api.h"

__attribute__ ((constructor)) static void
start (void)
{
  cuda_start (0);
}
