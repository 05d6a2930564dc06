/* Whether a GPU's tensor cores can be used.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_TENSOR_CORES_H
#define DAVIT_LIB_DEVICE_TENSOR_CORES_H

#include "abi/mma.h"
#include "lib/device/stream.h"

/* Whether the GPU of STREAM has FORM, and it has passed a check there.  The
   time that this takes is added to *CLOCK.  */
bool tensor_cores_work (struct stream *, enum davit_mma form, int64_t *clock);

#endif
