/* The functions of <davit-data.h>.
   SPDX-License-Identifier: MIT  */

#define DAVIT_BUILDING_LIBRARY_
#include <davit.h>

#include <errno.h>

#include "lib/cuda/resident.h"
#include "lib/export.h"
#include "lib/process.h"

/* The program's state, which is kept from the driver and the other way.  */
struct caller
{
  int error_number, cancel_state;
  bool in_library;
};

static struct caller
come_in (void)
{
  struct caller caller = { errno, 0, process_in_library };
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &caller.cancel_state);
  process_in_library = true;
  return caller;
}

static void
go_out (struct caller caller)
{
  process_in_library = caller.in_library;
  pthread_setcancelstate (caller.cancel_state, NULL);
  errno = caller.error_number;
}

EXPORT int
davit_enter_data (const void *array, size_t bytes)
{
  struct caller caller = come_in ();
  bool entered = resident_enter (array, bytes);
  if (entered)
    resident_to_device (array, bytes);
  go_out (caller);
  return entered;
}

EXPORT void
davit_exit_data (const void *array, size_t bytes)
{
  struct caller caller = come_in ();
  resident_exit (array, bytes);
  go_out (caller);
}

EXPORT void
davit_update_host (void *part, size_t bytes)
{
  struct caller caller = come_in ();
  resident_to_host (part, bytes);
  go_out (caller);
}

EXPORT void
davit_update_device (const void *part, size_t bytes)
{
  struct caller caller = come_in ();
  resident_host_changed (part, bytes);
  resident_to_device (part, bytes);
  go_out (caller);
}
