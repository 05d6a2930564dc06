/* The CUDA driver: finding it, starting it and calling it.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_DEVICE_DRIVER_H
#define DAVIT_LIB_DEVICE_DRIVER_H

#include "abi/reason.h"
#include "lib/device/device.h"
#include "lib/span.h"

struct cu_context;
struct cu_event;
struct cu_function;
struct cu_module;
struct cu_stream;

struct driver
{
#define DRIVER_FUNCTION(name, suffix, ...) int (*name) (__VA_ARGS__);
#include "lib/device/driver.def"
#undef DRIVER_FUNCTION
};

extern struct driver driver;

/* Calls the driver, and is true if that succeeds.  */
#define CUDA(name, ...) driver_check (driver.name (__VA_ARGS__), #name)
bool driver_check (int status, const char *function);

/* Why no new work should go to a GPU, if there is a reason.  It loads the
   driver, but does not start it.  */
davit_reason driver_obstacle (void);

/* The same without loading the driver, so it may miss that there is none.  */
davit_reason driver_known_obstacle (void);

/* Starts the driver, after which no child of a fork can use CUDA.  Returns the
   number of GPUs.  */
int driver_start (void);

/* Whether libdavit or the program has started it.  */
bool driver_is_running (void);

/* Memory that the program got from the driver, for use on a GPU.  */
struct allocation
{
  struct span span;
  struct cu_context *context; /* Null if it belongs to none.  */
  int ordinal;
  bool is_managed; /* The host can use it too.  */
};

/* Whether ADDRESS is in such memory.  The driver must be running.  */
bool driver_find_allocation (uintptr_t address, struct allocation *);

/* Keeps the first line of MESSAGE, to be told with the last failure.  */
void driver_explain (const char *message);

/* Ends the program, which needs data that only a GPU has.  The message says
   that WHAT could not be done for the REASON.  */
_Noreturn void driver_give_up (const char *what, davit_reason);

#endif
