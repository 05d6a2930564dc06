/* Copying while kernels run.
   SPDX-License-Identifier: MIT

   A variant may cut a parallel loop into chunks.  Three streams then work side
   by side:

     up     [ 0 ][ 1 ][ 2 ][ 3 ]
     work        [ 0 ][ 1 ][ 2 ][ 3 ]
     down             [ 0 ][ 1 ][ 2 ][ 3 ]

   One thread feeds them all.  It asks for a chunk's results two chunks later,
   so that it does not wait for a kernel while it could be uploading.  */

#include "lib/device/pipeline.h"

enum
{
  LEAST_CHUNK_BYTES = 8 << 20,
  MOST_CHUNKS = 32,
  SHORT_CHUNKS = 5,
  /* The two directions alternate.  A stream can stage several.  */
  SLICE_BYTES = 8 << 20
};

int64_t
pipeline_chunk_count (struct traffic traffic, bool may_be_short)
{
  size_t chunks = may_be_short && traffic.bytes
                      ? SHORT_CHUNKS
                      : traffic.bytes / LEAST_CHUNK_BYTES;
  return chunks < 2 ? 0 : chunks < MOST_CHUNKS ? (int64_t)chunks : MOST_CHUNKS;
}

static bool
open_streams (struct pipeline *self, struct stream *work)
{
  return (self->up || (self->up = stream_acquire (stream_gpu (work))))
         && (self->down || (self->down = stream_acquire (stream_gpu (work))));
}

static davit_reason
upload_interleaved (struct pipeline *self, struct mirrors *mirrors,
                    struct span span)
{
  for (;;)
    {
      size_t bytes = SLICE_BYTES;
      davit_reason reason = mirror_upload (mirrors, self->up, &span, &bytes);
      if (reason || !bytes)
        return reason;
      if (!write_back_request (&mirrors->write_back, self->down, bytes))
        return DAVIT_REASON_GPU_FAILED;
    }
}

static davit_reason
release_results (struct mirrors *mirrors, const struct davit_reach *reaches,
                 size_t count)
{
  struct span *busy = malloc ((count + 1) * sizeof *busy);
  if (!busy)
    return DAVIT_REASON_NO_RESOURCES;
  for (size_t i = 0; i < count; i++)
    busy[i] = span_from ((uintptr_t)reaches[i].base, reaches[i].written_lower,
                         reaches[i].written_upper);
  davit_reason reason = mirror_release (mirrors, busy, count);
  free (busy);
  return reason;
}

davit_reason
pipeline_start_chunk (struct pipeline *self, struct mirrors *mirrors,
                      struct stream *work, const struct davit_reach *reaches,
                      size_t count)
{
  /* `map' may have put copies within the device on WORK.  */
  if (!open_streams (self, work)
      || (self->is_first_chunk && !stream_follow (self->up, work)))
    return DAVIT_REASON_GPU_FAILED;
  self->is_first_chunk = false;
  davit_reason reason = DAVIT_REASON_NONE;
  for (const struct davit_reach *it = reaches; it < reaches + count && !reason;
       it++)
    reason = upload_interleaved (
        self, mirrors, span_from ((uintptr_t)it->base, it->lower, it->upper));
  if (reason)
    return reason;
  /* What has just gone up may be among what is released.  */
  if (!write_back_request (&mirrors->write_back, self->down, SIZE_MAX)
      || !stream_follow (work, self->up) || !stream_follow (self->down, work))
    return DAVIT_REASON_GPU_FAILED;
  return self->may_write_back_early ? release_results (mirrors, reaches, count)
                                    : DAVIT_REASON_NONE;
}

davit_reason
pipeline_finish (struct pipeline *self, struct mirrors *mirrors,
                 struct stream *work)
{
  struct stream *down = self->down ? self->down : work;
  if (self->down
      && !(write_back_request (&mirrors->write_back, down, SIZE_MAX)
           && stream_follow (down, work)))
    return DAVIT_REASON_GPU_FAILED;
  davit_reason reason = mirror_release (mirrors, NULL, 0);
  if (!reason
      && !(write_back_request (&mirrors->write_back, down, SIZE_MAX)
           && stream_wait (down) && stream_wait (work)))
    reason = DAVIT_REASON_GPU_FAILED;
  return reason;
}

void
pipeline_release (struct pipeline *self)
{
  if (self->down)
    stream_release (self->down);
  if (self->up)
    stream_release (self->up);
}
