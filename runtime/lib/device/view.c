/* What a kernel's code outside its regions sees of data on a GPU.
   SPDX-License-Identifier: MIT

   A resident array is updated around the access.  The caller's device memory
   is copied to the heap, and back.  */

#include "abi/view.h"
#include "lib/device/resident.h"
#include "lib/export.h"
#include "lib/process.h"

static void
copy (void *view, void *address, size_t bytes, bool to_device)
{
  struct allocation memory;
  struct gpu *gpu = driver.find_allocation ((uintptr_t)address, &memory)
                        ? gpu_open (memory.ordinal)
                        : NULL;
  struct stream *stream = gpu && view ? stream_acquire (gpu) : NULL;
  uintptr_t remote = (uintptr_t)address;
  if (!stream
      || !(to_device ? stream_upload (stream, remote, view, bytes, NULL)
                           && stream_wait (stream)
                     : stream_fetch (stream, view, remote, bytes)))
    driver_give_up ("a kernel cannot reach its data on a GPU",
                    view ? DAVIT_REASON_GPU_FAILED
                         : DAVIT_REASON_NO_RESOURCES);
  stream_release (stream);
}

static bool
is_device_pointer (const void *address)
{
  struct allocation memory;
  return driver_is_running ()
         && driver.find_allocation ((uintptr_t)address, &memory)
         && !memory.is_managed;
}

EXPORT void *
davit_view_begin (void *address, uint64_t bytes, int flags)
{
  if (process_in_library || !bytes
      || (!resident_any () && !(flags & DAVIT_VIEW_ANY_POINTER)))
    return address;
  struct caller caller = process_come_in ();
  void *view = address;
  if (flags & DAVIT_VIEW_ANY_POINTER && is_device_pointer (address))
    {
      view = malloc (bytes);
      if (!view || flags & DAVIT_VIEW_READ)
        copy (view, address, bytes, false);
    }
  else
    resident_touch (address, bytes, flags & DAVIT_VIEW_READ);
  process_go_out (caller);
  return view;
}

EXPORT void
davit_view_end (void *view, void *address, uint64_t bytes, int flags)
{
  bool is_written = flags & DAVIT_VIEW_WRITTEN;
  if (view == address
      && (process_in_library || !is_written || !resident_any ()))
    return;
  struct caller caller = process_come_in ();
  if (view == address)
    resident_host_changed (address, bytes);
  else
    {
      if (is_written)
        copy (view, address, bytes, true);
      free (view);
    }
  process_go_out (caller);
}
