/* The functions of <davit-data.h>.
   SPDX-License-Identifier: MIT  */

#define DAVIT_BUILDING_LIBRARY_
#include <davit.h>

#include "lib/device/resident.h"
#include "lib/device/stream.h"
#include "lib/export.h"
#include "lib/imports.h"
#include "lib/process.h"

EXPORT int
davit_enter_data (const void *array, size_t bytes)
{
  struct caller caller = process_come_in ();
  bool entered = !(imports_find () & IMPORTS_UNGUARDED)
                 && resident_enter (array, bytes);
  if (entered)
    resident_to_device (array, bytes);
  process_go_out (caller);
  return entered;
}

EXPORT void
davit_exit_data (const void *array, size_t bytes)
{
  struct caller caller = process_come_in ();
  resident_exit (array, bytes);
  process_go_out (caller);
}

EXPORT void
davit_update_host (void *part, size_t bytes)
{
  struct caller caller = process_come_in ();
  resident_to_host (part, bytes);
  process_go_out (caller);
}

EXPORT void *
davit_set_stream (void *stream)
{
  void *before = stream_of_caller;
  stream_of_caller = stream;
  return before;
}

EXPORT void
davit_update_device (const void *part, size_t bytes)
{
  struct caller caller = process_come_in ();
  resident_host_changed (part, bytes);
  resident_to_device (part, bytes);
  process_go_out (caller);
}
