/* The kinds of machine that loops are mapped to.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "target/device.h"

const device_model cpu_device = {
  .has_vectors = true,
  .prefetches_streams = true,
  .deepest_path = 8,
};

const device_model gpu_device = {
  .has_costly_launches = true,
  .has_slow_threads = true,
  .is_transactional = true,
  .deepest_path = 1,
};
