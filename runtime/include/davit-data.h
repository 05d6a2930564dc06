/* Davit: keeping arrays on the GPU from call to call.
   SPDX-License-Identifier: MIT

   Include <davit.h>, which includes this.

     davit_enter_data (u, bytes);
     for (int step = 0; step < steps; step++)
       advance (n, u);                            no copies here
     davit_exit_data (u, bytes);

   While an array is resident, the loops of kernels see its newest contents
   wherever they run.  So do a kernel's other accesses, if it has the option
   "cuda" or its file enters data.  All other code sees the host's copy, and
   must use the two updates.  Without a GPU, or without libdavit, all of these
   do nothing, and the program gives the same results.  */

#ifndef DAVIT_DATA_H
#define DAVIT_DATA_H

#ifndef DAVIT_H
#error "include <davit.h> instead"
#endif

#include <stddef.h>

#ifdef DAVIT_IF_LINKED_

#ifdef __cplusplus
extern "C"
{
#endif

  /* Copies ARRAY to the GPU, where it stays until the matching exit.  Returns
     1 if it is now resident, and 0 if it stays on the host.

     It must be a whole array: kernels reach it only through pointers into it,
     and reach nothing else through those.  Entering it again, or a part of it,
     only adds to a count.  Calls that run at the same time may share it only
     if none of them writes it.  */
  int davit_enter_data (const void *array, size_t bytes) DAVIT_IF_LINKED_;

  /* Undoes the entry with the same arguments.  The last exit copies back what
     kernels wrote.  It must come before the array is freed.  */
  void davit_exit_data (const void *array, size_t bytes) DAVIT_IF_LINKED_;

  /* Copies back what kernels wrote in PART, for other code to read or
     change.  */
  void davit_update_host (void *part, size_t bytes) DAVIT_IF_LINKED_;

  /* Copies PART to the GPU, after other code has changed it.  */
  void davit_update_device (const void *part, size_t bytes) DAVIT_IF_LINKED_;

  /* Puts this thread's work for the GPU on STREAM, a cudaStream_t or CUstream,
     or on none if that is null.  A call that has only device pointers then
     returns at once.  Gives the stream that was set before.  */
  void *davit_set_stream (void *stream) DAVIT_IF_LINKED_;

#ifdef __cplusplus
}
#endif

#endif

#if !DAVIT_HAS_PLUGIN && !defined DAVIT_BUILDING_LIBRARY_

static __inline__ int
davit_enter_data_ (const void *array, size_t bytes)
{
  (void)array, (void)bytes;
  return DAVIT_CALL_IF_LINKED_ (davit_enter_data, (array, bytes), 0);
}

static __inline__ void
davit_exit_data_ (const void *array, size_t bytes)
{
  (void)array, (void)bytes;
  DAVIT_CALL_IF_LINKED_ (davit_exit_data, (array, bytes), (void)0);
}

static __inline__ void
davit_update_host_ (void *part, size_t bytes)
{
  (void)part, (void)bytes;
  DAVIT_CALL_IF_LINKED_ (davit_update_host, (part, bytes), (void)0);
}

static __inline__ void
davit_update_device_ (const void *part, size_t bytes)
{
  (void)part, (void)bytes;
  DAVIT_CALL_IF_LINKED_ (davit_update_device, (part, bytes), (void)0);
}

static __inline__ void *
davit_set_stream_ (void *stream)
{
  (void)stream;
  return DAVIT_CALL_IF_LINKED_ (davit_set_stream, (stream), (void *)0);
}

#define davit_set_stream davit_set_stream_
#define davit_enter_data davit_enter_data_
#define davit_exit_data davit_exit_data_
#define davit_update_host davit_update_host_
#define davit_update_device davit_update_device_

#endif

#endif
