/* The capture of a blocking stream in global mode, and what spoils it.
   SPDX-License-Identifier: GPL-3.0-or-later

   There is one capture at a time, and it makes no graph.  */

#include "driver/driver.h"

#include <string.h>

/* From CUstreamCaptureMode.  */
enum
{
  MODE_GLOBAL
};

/* How the names start of the calls that a thread's mode has to allow.  */
static const char *const unsafe_calls[]
    = { "cuMemAlloc",   "cuMemFree",           "cuMemHostAlloc",
        "cuModuleLoad", "cuStreamSynchronize", "cuEventSynchronize" };

static bool is_capturing, is_spoilt;
static _Thread_local int thread_mode;

void
capture_note_call (const char *function)
{
  if (!is_capturing || thread_mode != MODE_GLOBAL)
    return;
  for (size_t i = 0; i < LENGTH (unsafe_calls); i++)
    is_spoilt
        |= !strncmp (function, unsafe_calls[i], strlen (unsafe_calls[i]));
}

void
capture_note_default_stream (void)
{
  is_spoilt |= is_capturing;
}

API
cuThreadExchangeStreamCaptureMode (int *mode)
{
  ENTER (NEED_DRIVER);
  int earlier = thread_mode;
  thread_mode = *mode;
  *mode = earlier;
  return SUCCESS;
}

API
cuStreamBeginCapture_v2 (struct stream *stream, int mode)
{
  ENTER (NEED_CONTEXT);
  stream_from (stream);
  if (is_capturing || mode != MODE_GLOBAL)
    misuse ("the simulator has only one capture, in global mode");
  is_capturing = true;
  is_spoilt = false;
  return SUCCESS;
}

API
cuStreamEndCapture (struct stream *stream, void **graph)
{
  ENTER (NEED_CONTEXT);
  stream_from (stream);
  *graph = NULL;
  is_capturing = false;
  return is_spoilt ? ERROR_STREAM_CAPTURE_INVALIDATED : SUCCESS;
}
