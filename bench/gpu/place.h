/* How the GPU benchmark's driver keeps arrays on a device.  Each way to run a
   kernel has a file that defines these.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_BENCH_PLACE_H
#define DAVIT_BENCH_PLACE_H

#include <stddef.h>

/* Each ends the program if it fails.  */
void place_start (void);
void place_enter (char *data, size_t bytes);
void place_upload (char *data, size_t bytes);
void place_download (char *data, size_t bytes);

#endif
