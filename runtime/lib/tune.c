/* DAVIT_AUTOTUNE: choosing among values by timing real calls.
   SPDX-License-Identifier: MIT

   A statement runs once each time that the program asks for it, so no side
   effect is repeated.  Each value gets a few runs in turn, and the one with
   the least time wins.  The choice becomes an entry of the cache, which has no
   code.  */

#include "lib/tune.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <davit.h>

#include "abi/path.h"
#include "lib/cache.h"
#include "lib/cores.h"
#include "lib/export.h"
#include "lib/process.h"
#include "lib/settings.h"
#include "lib/system.h"

enum
{
  /* The first may include a compile, or loading the variant.  */
  RUNS_FOR_EACH_VALUE = 3,
  BUCKETS = 256,
  TITLE_BYTES = 256,
  /* Past this many lists of keys, new ones get the first value.  */
  MAX_TUNINGS = 4096
};

/* What a trial keeps in its reserved members.  */
enum
{
  TUNING, /* Null if the run is not timed.  */
  VALUE_INDEX,
  START,
  FALLBACKS
};

/* One statement with one list of keys.  It is under the process lock.  */
struct tuning
{
  XXH128_hash_t hash;
  struct tuning *same_bucket;
  int trying; /* The index of a value, or their count once it is settled.  */
  int runs;
  int best;
  int64_t best_time;
};

static struct tuning *buckets[BUCKETS];
static unsigned tuning_count;

static _Thread_local int64_t fallbacks
    __attribute__ ((tls_model ("initial-exec")));

void
tune_note_fallback (davit_reason why)
{
  fallbacks += why == DAVIT_REASON_COLD || why == DAVIT_REASON_COMPILING
               || why == DAVIT_REASON_RACING;
}

static XXH128_hash_t
hash_trial (const struct davit_trial_ *trial)
{
  XXH128_hash_t parts[] = {
    XXH3_128bits (trial->where, strlen (trial->where)),
    XXH3_128bits (trial->values, (size_t)trial->value_count * sizeof (int)),
    XXH3_128bits (trial->keys, (size_t)trial->key_count * sizeof (int64_t))
  };
  return XXH3_128bits (parts, sizeof parts);
}

/* The cache.  */

/* What a choice is noted under.  It holds for one CPU level, number of threads
   and choice of device.  */
struct subject
{
  struct davit_region_info info;
  char name[sizeof "autotune"];
  char title[TITLE_BYTES];
};

static struct subject
subject_of (const struct davit_trial_ *trial)
{
  struct subject subject
      = { { .kernel = offsetof (struct subject, name) }, "autotune", "" };
  XXH128_hash_t hash = hash_trial (trial);
  const char *device = davit_variable ("DAVIT_DEVICE");
  memcpy (subject.info.hash, &hash, sizeof subject.info.hash);
  snprintf (subject.title, sizeof subject.title, "%d threads, device %s",
            cores_available (), device ? device : "auto");
  return subject;
}

/* The index of the value that an earlier process chose, or -1.  */
static int
recall (const struct davit_trial_ *trial)
{
  struct subject subject = subject_of (trial);
  struct davit_entry entry;
  int index = -1;
  if (!cache_recall (&subject.info, subject.title, &entry))
    return -1;
  if (entry.numbers.object_size == sizeof index)
    memcpy (&index, entry.image, sizeof index);
  free (entry.image);
  return index < trial->value_count ? index : -1;
}

static void
remember (const struct davit_trial_ *trial, int index)
{
  struct subject subject = subject_of (trial);
  char choice[TITLE_BYTES];
  snprintf (choice, sizeof choice, "%d at %s", trial->values[index],
            trial->where);
  if (!settings.verify)
    cache_remember (&subject.info, subject.title, choice, &index,
                    sizeof index);
}

/* The table.  These need the process lock.  */

static struct tuning *
find (XXH128_hash_t hash)
{
  struct tuning *found = buckets[hash.low64 % BUCKETS];
  while (found && !XXH128_isEqual (found->hash, hash))
    found = found->same_bucket;
  return found;
}

/* CHOSEN is as `recall' gives it.  Null if there is no room.  */
static struct tuning *
add (XXH128_hash_t hash, int chosen, int value_count)
{
  struct tuning **bucket = &buckets[hash.low64 % BUCKETS];
  struct tuning *added
      = tuning_count < MAX_TUNINGS ? malloc (sizeof *added) : NULL;
  if (!added)
    return NULL;
  *added = (struct tuning){ hash, *bucket, .best_time = INT64_MAX };
  if (chosen >= 0)
    added->trying = value_count, added->best = chosen;
  tuning_count++;
  return *bucket = added;
}

/* Notes the TIME of a run with value number INDEX.  Returns whether that
   settles the choice.  */
static bool
record (struct tuning *tuning, int index, int64_t time, int value_count)
{
  if (index != tuning->trying)
    return false;
  if (time < tuning->best_time)
    tuning->best = index, tuning->best_time = time;
  if (++tuning->runs == RUNS_FOR_EACH_VALUE)
    tuning->runs = 0, tuning->trying++;
  return tuning->trying == value_count;
}

/* Trials.  */

/* Returns the index of the value for this run.  */
static int
choose (struct davit_trial_ *trial)
{
  XXH128_hash_t hash = hash_trial (trial);
  process_lock ();
  struct tuning *tuning = find (hash);
  if (!tuning && tuning_count < MAX_TUNINGS)
    {
      process_unlock ();
      int chosen = recall (trial);
      process_lock ();
      if (!(tuning = find (hash)))
        tuning = add (hash, chosen, trial->value_count);
    }
  int index = tuning ? tuning->best : 0;
  if (tuning && tuning->trying < trial->value_count)
    {
      trial->reserved[TUNING] = (intptr_t)tuning;
      trial->reserved[VALUE_INDEX] = index = tuning->trying;
    }
  process_unlock ();
  return index;
}

static void
conclude (const struct davit_trial_ *trial, int64_t time)
{
  struct tuning *tuning = (struct tuning *)trial->reserved[TUNING];
  process_lock ();
  bool settled = record (tuning, (int)trial->reserved[VALUE_INDEX], time,
                         trial->value_count);
  int best = tuning->best;
  process_unlock ();
  if (settled)
    remember (trial, best);
}

EXPORT int
davit_trial_begin (struct davit_trial_ *trial)
{
  if (process_in_library)
    return trial->values[0];
  struct caller caller = process_come_in ();
  settings_read ();
  int index = settings.off || trial->value_count == 1 ? 0 : choose (trial);
  process_go_out (caller);
  trial->reserved[FALLBACKS] = fallbacks;
  trial->reserved[START] = trial->reserved[TUNING] ? now () : 0;
  return trial->values[index];
}

EXPORT void
davit_trial_end (struct davit_trial_ *trial)
{
  if (!trial->reserved[TUNING] || trial->reserved[FALLBACKS] != fallbacks)
    return;
  int64_t time = now () - trial->reserved[START];
  struct caller caller = process_come_in ();
  conclude (trial, time);
  process_go_out (caller);
}
