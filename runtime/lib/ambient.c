/* What a thread keeps beside its memory.
   SPDX-License-Identifier: MIT

   A loop may also store to the owner's errno through its address, from any
   thread.  So while a stint lasts, libdavit's own calls must leave errno
   alone.  */

#include "lib/ambient.h"

#include <errno.h>

#include "lib/machine.h"
#include "lib/system.h"

enum
{
  NO_ERROR_YET = -1
};

struct status
status_get (void)
{
  return (struct status){ errno, float_flags () };
}

void
status_set (struct status status)
{
  errno = status.error_number;
  if (float_flags () != status.float_flags)
    set_float_flags (status.float_flags);
}

/* It would not show if libm set the value that errno has already.  */
static void
watch_errno (struct stint *stint, int value)
{
  if (value == EDOM || value == ERANGE)
    errno = value = NO_ERROR_YET;
  stint->error_seen = value;
}

void
ambient_note (struct stint *stint, int64_t place)
{
  int value = errno;
  if (value == stint->error_seen)
    return;
  uint64_t rank = place < UINT32_MAX ? (uint64_t)place + 1 : UINT32_MAX;
  uint64_t error = rank << 32 | (uint32_t)value;
  uint64_t last = PEEK (stint->ambient->error);
  while (
      last >> 32 <= rank
      && !atomic_compare_exchange_weak (&stint->ambient->error, &last, error))
    continue;
  watch_errno (stint, value);
}

/* What is as it was last time stays in the other threads' caches.  */
struct stint
ambient_open (struct ambient *ambient)
{
  struct stint stint = { ambient, 0, float_mode (), status_get () };
  uint32_t error = (uint32_t)stint.own_status.error_number;
  if (ambient->float_mode != stint.own_mode)
    ambient->float_mode = stint.own_mode;
  if (PEEK (ambient->float_flags) != stint.own_status.float_flags)
    POKE (ambient->float_flags, stint.own_status.float_flags);
  if (PEEK (ambient->error) != error)
    POKE (ambient->error, error);
  watch_errno (&stint, stint.own_status.error_number);
  return stint;
}

void
ambient_close (struct stint *stint)
{
  struct ambient *ambient = stint->ambient;
  ambient_note (stint, INT64_MAX);
  status_set ((struct status){ (int)(uint32_t)PEEK (ambient->error),
                               PEEK (ambient->float_flags) | float_flags () });
}

struct stint
ambient_join (struct ambient *ambient)
{
  struct stint stint = { ambient, NO_ERROR_YET, float_mode (), status_get () };
  if (stint.own_mode != ambient->float_mode)
    set_float_mode (ambient->float_mode);
  status_set ((struct status){ NO_ERROR_YET, 0 });
  return stint;
}

void
ambient_leave (struct stint *stint)
{
  struct ambient *ambient = stint->ambient;
  uint32_t raised = float_flags ();
  if (raised & ~PEEK (ambient->float_flags))
    ambient->float_flags |= raised;
  if (stint->own_mode != ambient->float_mode)
    set_float_mode (stint->own_mode);
  status_set (stint->own_status);
}
