/* The services that a variant gets.
   SPDX-License-Identifier: MIT  */

#include "lib/call.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "lib/amx.h"
#include "lib/apart.h"
#include "lib/cost.h"
#include "lib/libm.h"
#include "lib/pool.h"
#include "lib/verify.h"

#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22
#endif

enum
{
  /* Probing maps every page, which a larger and sparse range would regret.  */
  MAX_PROBED_BYTES = 1 << 30,
  PAGES_A_READ = 64
};

static void
run (struct davit_host *host, davit_task *task, void *context, int64_t chunks)
{
  struct call *call = (struct call *)host;
  if (host->threads == 1 || chunks <= 1)
    {
      for (int64_t chunk = 0; chunk < chunks; chunk++)
        task (context, chunk, 0);
      return;
    }
  int offered = pool_run (task, context, chunks);
  if (offered > call->threads_offered)
    call->threads_offered = offered;
}

void
call_drop_scratch (void *argument)
{
  struct call *call = argument;
  struct scratch *set = call->scratch;
  call->scratch = NULL;
  if (set)
    scratch_release (set);
}

static void *
scratch (struct davit_host *host, int64_t index, int64_t bytes)
{
  struct call *call = (struct call *)host;
  if (!call->scratch && (call->scratch = scratch_acquire ()))
    jump_watch_arm (&call->watch, call_drop_scratch, call);
  return call->scratch ? scratch_buffer (call->scratch, index, bytes) : NULL;
}

/* Has the kernel copy a byte from each page: Linux before 5.14 has no better
   way to ask.  */
static bool
can_copy_pages (char *start, size_t bytes, size_t page)
{
  for (size_t offset = 0; offset < bytes;)
    {
      char copied[PAGES_A_READ];
      struct iovec from[PAGES_A_READ], into = { copied, 0 };
      for (; offset < bytes && into.iov_len < PAGES_A_READ; offset += page)
        from[into.iov_len++] = (struct iovec){ start + offset, 1 };
      if (process_vm_readv (getpid (), &into, 1, from, into.iov_len, 0)
          != (ssize_t)into.iov_len)
        return false;
    }
  return true;
}

static int64_t
readable (struct davit_host *host, const void *address, int64_t bytes)
{
  (void)host;
  if (bytes <= 0 || bytes > MAX_PROBED_BYTES)
    return bytes == 0;
  int saved_errno = errno;
  size_t page = (size_t)getpagesize ();
  size_t lead = (uintptr_t)address % page, length = lead + (size_t)bytes;
  char *start = (char *)address - lead;
  bool answer = madvise (start, length, MADV_POPULATE_READ) == 0
                || (errno == EINVAL && can_copy_pages (start, length, page));
  errno = saved_errno;
  return answer;
}

static void
will_write (struct davit_host *host, void *address, int64_t count,
            int64_t element_bytes, int64_t value_class, const char *name)
{
  struct call *call = (struct call *)host;
  struct verified_array array = { name ? name : "", (unsigned)element_bytes,
                                  (enum davit_value_class)value_class };
  /* One store may go to the program's array or to a thread's copy of it.  */
  if (call->verification
      && !(call->scratch && scratch_holds (call->scratch, address)))
    verify_will_write (call->verification, &array, address, count);
}

static int64_t
trace (struct davit_host *host, int64_t event)
{
  struct call *call = (struct call *)host;
  return call->verification
         && verify_trace (call->verification, (enum davit_trace_event)event);
}

const struct call call_template
    = { .host = { .threads = 1,
                  .grain = THREAD_GRAIN,
                  .run = run,
                  .scratch = scratch,
                  .readable = readable,
                  .will_write = will_write,
                  .apart = extents_are_apart,
                  .trace = trace,
                  .libm = &libm_base,
                  .multiply_tiles = amx_multiply_tiles } };
