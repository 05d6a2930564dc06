/* The GPU's driver: loading it, starting it, and its failures.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_DRIVER_H
#define DAVIT_LIB_DEVICE_DRIVER_H

#include "abi/reason.h"
#include "lib/device/device.h"
#include "lib/device/operations.h"

/* Why no new work should go to a GPU, if there is a reason.  It loads the
   driver, but does not start it.  */
davit_reason driver_obstacle (void);

/* The same without loading the driver, so it may miss that there is none.  */
davit_reason driver_known_obstacle (void);

/* From now on, no new work is to go to a GPU.  */
void driver_note_obstacle (davit_reason);

/* Starts the driver, after which no child of a fork can use a GPU.  Returns
   the number of GPUs.  */
int driver_start (void);

/* Whether libdavit or the program has started it.  */
bool driver_is_running (void);

/* Whether the program shows signs of using the driver itself.  */
bool driver_is_shared (void);
void driver_note_sharing (void);

/* Ends the program, which needs data that only a GPU has.  The message says
   that WHAT could not be done for the REASON.  */
_Noreturn void driver_give_up (const char *what, davit_reason);

#endif
