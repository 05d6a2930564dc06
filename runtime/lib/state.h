/* What libdavit knows about a region.
   SPDX-License-Identifier: MIT

   A state is never freed and never points into the object that holds the
   region, which may be unloaded; but for its built-in variants.  Regions share
   one if their descriptions and those variants are the same.  */

#ifndef DAVIT_LIB_STATE_H
#define DAVIT_LIB_STATE_H

#include "abi/policy.h"
#include "lib/built-in.h"
#include "lib/cache.h"
#include "lib/cost.h"
#include "lib/device/device.h"
#include "lib/race.h"
#include "lib/sampler.h"

enum
{
  /* The policy stops at 48 for each device, but for one each for rare flags
     and modes.  */
  MAX_VARIANTS = 144,
  TALLIED_REASONS = 8
};

/* What a call needs of a variant, apart from its facts.  */
struct demand
{
  uint32_t float_mode;
  uint32_t flags; /* Those of the signature.  */
  uint64_t shape;
  bool no_constants;
};

/* For the run report: the calls of one size that a variant was chosen for, and
   those of them that it ran under the clock.  */
struct workload
{
  _Atomic uint64_t work, clocked_work;
  _Atomic int64_t time;
};

/* PRODUCT can be read once SETTLED is set; the rest, from the start.  */
struct variant
{
  struct product product;
  struct demand demand;
  unsigned spoilers; /* The import_kinds that keep it off the quick path.  */
  _Atomic uint32_t quick_sizes; /* Those that it runs unasked, a bit each.  */
  _Atomic uint64_t pace; /* On all its threads together, when last timed.  */
  atomic_bool settled, ran;
  /* It comes from the region's record, and is loaded when a call first fits;
     by then its entry may be gone.  */
  bool is_dormant;
  atomic_bool is_missing;
  atomic_bool is_refused;   /* By the GPU's driver.  */
  atomic_bool wants_levels; /* A guard against overlap has failed in it.  */
  /* A general variant from a shipped cache, which serves only until one has
     been compiled for the call.  */
  bool stand_in;
  bool is_built_in;
  atomic_uint unraced_calls; /* Long ones, if it is.  */
  bool any_shape;
  struct compile *_Atomic compile;
  char *text; /* The signature's.  */
  struct davit_signature signature;
  struct race races[SIZES];
  struct workload usage[SIZES];
  struct variant_samples samples;
};

/* For the run report.  */
struct tally
{
  struct variant *_Atomic quick; /* In the place of the state's own.  */
  _Atomic uint64_t original_calls, cpu_calls, cuda_calls, resumed_calls;
  _Atomic int64_t nanoseconds, waited;
  atomic_uint threads, compiles, cache_hits, verified, differences;
  _Atomic davit_reason reason, cuda_reason;
  const struct variant *_Atomic variant; /* The last to be chosen.  */
  const struct variant *_Atomic cuda_variant;
  struct
  {
    _Atomic davit_reason reason;
    _Atomic int64_t time;
  } charges[TALLIED_REASONS];

  /* The latest small calls in a row that ran the original loops.  */
  _Atomic uint64_t run_length, run_work;
  atomic_bool is_estimated; /* Some of them were not seen.  */
  struct
  {
    struct davit_region *_Atomic region;
    struct state *_Atomic debtor;
    _Atomic int64_t credit;
  } loan;
};

struct state
{
  /* Calls of its quick sizes try this at once.  Null while every call must be
     seen.  */
  struct variant *_Atomic quick;
  bool uses_float;
  bool keeps_flags; /* It must raise the source's exception flags.  */
  bool is_bounded;  /* No call takes far longer than its estimate.  */
  davit_reason bar; /* Why only the original loops may run, if so.  */

  const struct davit_region_info *info; /* A copy.  */
  struct built_ins built_ins;
  atomic_bool has_sought_built_ins;
  struct state *_Atomic unlinked; /* If this is a linked form of that.  */
  struct cost cost;
  const struct variant *_Atomic last_run;
  atomic_uint switches; /* From one variant to another, for a small call.  */
  /* The thread that last got credit, and how often that was another.  */
  const void *_Atomic debtor;
  atomic_uint handovers;
  _Atomic uint32_t won_sizes; /* Where some variant has not lost.  */
  _Atomic int64_t unfinished; /* Errands, less twice those that have ended. */
  atomic_bool leaves_early;   /* For that it has been given up.  */
  atomic_bool record_is_read, is_notable;
  atomic_uint earlier_runs; /* Those that found it notable.  */
  atomic_bool libm_is_known;
  _Atomic uint64_t libm; /* For its signatures.  */
  struct cost gpu_cost;  /* Its estimates are work, so none is a guess.  */
  struct gpu_record gpu_record;

  /* Added to under the process lock, and read without it.  */
  struct variant *variants[MAX_VARIANTS];
  atomic_uint variant_count;
  struct davit_slot_history *history; /* Under the process lock.  */
  const char *_Atomic capped;         /* As davit_history_capped gives it.  */

  /* When every call comes to the library, this does the job of the region's
   * own.  */
  struct davit_region gate;
  struct gate *gates;         /* The regions' own; under the process lock.  */
  atomic_bool accepts_credit; /* They do, though there is a report.  */
  struct tally tally;

  struct state *_Atomic next; /* In the order of first calls.  */
  struct state *same_hash;
  struct continuation *_Atomic continuations;
  struct linkage *_Atomic linkages;
};

/* The state for INFO, which is readable.  Null if memory is short.  */
struct state *state_for (const struct davit_region_info *info,
                         struct built_ins);

struct state *state_first (void);

#endif
