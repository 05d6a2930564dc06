/* The `map' service.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_MAP_H
#define DAVIT_LIB_DEVICE_MAP_H

#include "abi/device.h"

/* HOST is that of a transaction.  */
int64_t map_buffers (struct davit_host *host, struct davit_buffer *buffers,
                     int64_t count, const struct davit_workload *workload);

#endif
