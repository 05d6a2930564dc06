/* Streams and events.
   SPDX-License-Identifier: GPL-3.0-or-later

   Work is done as late as the rules allow: when the host waits for it, or for
   something that must follow it.  So a missing wait gives stale data.  */

#include "driver/driver.h"

#include <stdlib.h>
#include <time.h>

enum
{
  STREAM_NON_BLOCKING = 1,
  /* Handles up to this stand for a default stream.  */
  LAST_DEFAULT_HANDLE = 2
};

struct stream
{
  struct context *context;
  bool is_blocking; /* It keeps order with the default stream.  */
  bool is_destroyed, was_polled;
  struct task *first, *last;
  struct stream *next;
};

/* Events and streams are never freed, so that a late use can be reported.  */
struct event
{
  struct context *context;
  struct stream *stream; /* Null until it is recorded.  */
  uint64_t ticket;
  double milliseconds;
  bool is_destroyed;
};

struct event_task
{
  struct task task;
  struct event *event;
  struct event awaited; /* As it was when the wait was asked for.  */
};

static uint64_t last_ticket;

static struct stream *
create_stream (struct context *context, bool is_blocking)
{
  struct stream *stream = allocate (sizeof *stream);
  *stream = (struct stream){ .context = context,
                             .is_blocking = is_blocking,
                             .next = context->streams };
  return context->streams = stream;
}

struct stream *
stream_from (struct stream *handle)
{
  struct context *context = current_context ();
  if ((uintptr_t)handle <= LAST_DEFAULT_HANDLE)
    {
      capture_note_default_stream ();
      if (!context->default_stream)
        context->default_stream = create_stream (context, true);
      return context->default_stream;
    }
  if (handle->is_destroyed || handle->context != context)
    misuse ("the stream is not one of the current context");
  return handle;
}

void
stream_add (struct stream *stream, struct task *task)
{
  task->ticket = ++last_ticket;
  *(stream->first ? &stream->last->next : &stream->first) = task;
  stream->last = task;
  stream->was_polled = false;
}

static bool
keep_order (const struct stream *a, const struct stream *b)
{
  const struct stream *legacy = a->context->default_stream;
  return a != b && a->is_blocking && b->is_blocking
         && (a == legacy || b == legacy);
}

static void run_through (struct stream *, uint64_t ticket);

static void
run_predecessors (const struct stream *stream, uint64_t ticket)
{
  for (struct stream *other = stream->context->streams; other;
       other = other->next)
    if (keep_order (stream, other))
      run_through (other, ticket);
}

/* Runs the tasks of STREAM up to TICKET.  A sticky error loses them.  */
static void
run_through (struct stream *stream, uint64_t ticket)
{
  while (stream->first && stream->first->ticket <= ticket)
    {
      struct task *task = stream->first;
      run_predecessors (stream, task->ticket - 1);
      stream->first = task->next;
      if (!stream->context->sticky_error)
        task->run (task);
      free (task);
    }
}

void
stream_finish (struct stream *stream)
{
  run_through (stream, last_ticket);
  if (stream == stream->context->default_stream)
    run_predecessors (stream, last_ticket);
}

void
context_finish (struct context *context)
{
  for (struct stream *stream = context->streams; stream; stream = stream->next)
    stream_finish (stream);
}

void
context_destroy_streams (struct context *context)
{
  context_finish (context);
  for (struct stream *stream = context->streams; stream; stream = stream->next)
    stream->is_destroyed = true;
}

/* The first time that it is asked, work is still going on.  */
static int
poll_through (struct stream *stream, uint64_t ticket)
{
  if (stream->first && stream->first->ticket <= ticket && !stream->was_polled)
    {
      stream->was_polled = true;
      return ERROR_NOT_READY;
    }
  run_through (stream, ticket);
  return SUCCESS;
}

API
cuStreamCreate (struct stream **stream, unsigned flags)
{
  ENTER (NEED_CONTEXT);
  *stream = create_stream (current_context (), !(flags & STREAM_NON_BLOCKING));
  return SUCCESS;
}

API
cuStreamDestroy_v2 (struct stream *stream)
{
  ENTER (NEED_CONTEXT);
  stream_from (stream)->is_destroyed = true;
  return SUCCESS;
}

API
cuStreamSynchronize (struct stream *stream)
{
  ENTER (NEED_CONTEXT);
  counts.waits++;
  stream_finish (stream_from (stream));
  return current_context ()->sticky_error;
}

API
cuStreamQuery (struct stream *stream)
{
  ENTER (NEED_CONTEXT);
  return poll_through (stream_from (stream), last_ticket);
}

/* Events.  */

static struct event *
checked_event (struct event *event)
{
  if (!event || event->is_destroyed)
    misuse ("the event does not exist");
  return event;
}

static void
finish_event (const struct event *event)
{
  if (event->stream)
    run_through (event->stream, event->ticket);
}

static void
run_record (struct task *task)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  ((struct event_task *)task)->event->milliseconds
      = now.tv_sec * 1e3 + now.tv_nsec * 1e-6;
}

static void
run_wait (struct task *task)
{
  finish_event (&((struct event_task *)task)->awaited);
}

static void
add_event_task (struct stream *stream, struct event *event,
                void (*run) (struct task *))
{
  struct event_task *task = allocate (sizeof *task);
  *task = (struct event_task){ { .run = run }, event, *event };
  stream_add (stream, &task->task);
}

API
cuEventCreate (struct event **event, unsigned flags)
{
  ENTER (NEED_CONTEXT);
  (void)flags;
  *event = allocate (sizeof **event);
  (*event)->context = current_context ();
  return SUCCESS;
}

API
cuEventDestroy_v2 (struct event *event)
{
  ENTER (NEED_CONTEXT);
  checked_event (event)->is_destroyed = true;
  return SUCCESS;
}

API
cuEventRecord (struct event *event, struct stream *stream)
{
  ENTER (NEED_CONTEXT);
  if (checked_event (event)->context != current_context ())
    misuse ("the event is not one of the current context");
  event->stream = stream_from (stream);
  add_event_task (event->stream, event, run_record);
  event->ticket = last_ticket;
  return SUCCESS;
}

API
cuStreamWaitEvent (struct stream *stream, struct event *event, unsigned flags)
{
  ENTER (NEED_CONTEXT);
  (void)flags;
  add_event_task (stream_from (stream), checked_event (event), run_wait);
  return SUCCESS;
}

API
cuEventSynchronize (struct event *event)
{
  ENTER (NEED_CONTEXT);
  counts.waits++;
  finish_event (checked_event (event));
  return current_context ()->sticky_error;
}

API
cuEventQuery (struct event *event)
{
  ENTER (NEED_CONTEXT);
  return checked_event (event)->stream
             ? poll_through (event->stream, event->ticket)
             : SUCCESS;
}

/* This is the simulator's own time, and says nothing about a GPU's.  */
API
cuEventElapsedTime (float *milliseconds, struct event *start,
                    struct event *end)
{
  ENTER (NEED_CONTEXT);
  *milliseconds = checked_event (end)->milliseconds
                  - checked_event (start)->milliseconds;
  return SUCCESS;
}
