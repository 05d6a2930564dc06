/* How much more of the host's memory the process can safely touch.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_HEADROOM_H
#define DAVIT_LIB_DEVICE_HEADROOM_H

#include <stdbool.h>
#include <stddef.h>

/* Whether BYTES are at most half of what is free, both in the machine and
   under the limits of the process's control groups.  */
bool headroom_allows (size_t bytes);

#endif
