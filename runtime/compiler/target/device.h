/* What the steps on loops may know about the kind of machine that will run
   them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TARGET_DEVICE_H
#define DAVIT_TARGET_DEVICE_H

#include <stdbool.h>

typedef struct device_model
{
  /* Neighbouring iterations share one instruction, so it pays to make them
     alike.  */
  bool has_vectors;
  /* A walk along memory is fetched ahead, and one across rows is not.  */
  bool prefetches_streams;
  /* Starting a parallel loop takes longer than a few values do.  */
  bool has_costly_launches;
  /* One thread alone takes longer over a row than all take over a matrix.  */
  bool has_slow_threads;
  /* What a call has written can be taken back until it ends, so that a failed
     guard can always decline.  */
  bool is_transactional;
  /* The most tables of pointers on the way to an array that can be guarded. */
  unsigned deepest_path;
} device_model;

extern const device_model cpu_device, gpu_device;

#endif
