/* The cost model of the GPU.  doc/gpu.md gives its figures in words.
   SPDX-License-Identifier: MIT

   Until they have been timed, the CPU is taken to be fast and the GPU slow, so
   that a wrong guess leaves a call where it was.  Fixed costs are paid by the
   ski-rental rule: only once as much has been lost by not paying them.

   A repeatable region uses no measured time, and nothing that another region
   has done.  */

#include "lib/device/cost-model.h"

#include "lib/cores.h"
#include "lib/device/gpu.h"

#define CALL_TIME (15 * MICROSECOND)
#define LAUNCH_TIME (5 * MICROSECOND)
#define COPY_TIME (5 * MICROSECOND)
#define START_TIME (500 * MILLISECOND)
#define CPU_COMPILE_TIME (250 * MILLISECOND)

/* A region is compiled for the GPU after this long on the CPU.  A repeatable
   one has to wait for that compile, which may be in vain.  */
#define HOT_TIME (100 * MILLISECOND)
#define HOT_TIME_WHEN_STARTED (10 * MILLISECOND)
#define HOT_TIME_WHEN_REPEATABLE (500 * MILLISECOND)

/* A watchdog allows two seconds or more, and an estimate may be far out.  */
#define BRIEF_TIME (100 * MILLISECOND)

/* It keeps every sum below from overflowing.  */
#define LONGEST_TIME (INT64_C (1) << 56)

enum
{
  /* In a nanosecond.  */
  OPERATIONS_OF_A_CORE = 24,
  OPERATIONS_OF_A_GPU = 1000,
  BYTES_OVER_THE_BUS = 8,
  /* Until its card is known, a GPU is also taken to be so many times faster
     than the cores beside it.  Then it gets one part in so many of its peak.
   */
  LEAD_OF_A_GPU = 3,
  PEAK_SHARE = 4,
  /* A tile in time takes so many sweeps into one launch.  */
  MOST_SWEEPS = 64,

  /* What an operation takes when the next has to wait for it.  */
  SERIAL_NANOSECONDS = 8,
  RATE_BITS = 16,
  /* The first call on a GPU allocates memory and loads code.  */
  TRUSTED_SAMPLES = 2,

  /* A good GPU and its bus are so many times faster than is assumed.  */
  BEST_CASE_SPEEDUP = 4,
  /* Finding out may cost one part in so many of a region's time.  */
  TRIAL_SHARE = 10,
  /* A first call on the CPU, with its page faults, may be so many times slower
     than the next.  So may the assumed figure be.  */
  COLD_SLOWDOWN = 16,
  MOST_RETIMINGS = 16
};

/* What all regions but the repeatable would have gained from a started GPU. */
static _Atomic int64_t missed_gain;

static int64_t
bounded (uint64_t time)
{
  return time < LONGEST_TIME ? (int64_t)time : LONGEST_TIME;
}

static int64_t
add_up (_Atomic int64_t *total, int64_t time)
{
  int64_t sum = bounded ((uint64_t)(PEEK (*total) + time));
  POKE (*total, sum);
  return sum;
}

/* Measured times.  */

static unsigned
size_of (uint64_t work)
{
  unsigned size = (63 ^ (unsigned)__builtin_clzll (work | 1)) / 2;
  return size < SIZE_CLASSES ? size : SIZE_CLASSES - 1;
}

static int64_t
time_at (const struct rate *rate, uint64_t work)
{
  __extension__ unsigned __int128 time = PEEK (rate->value);
  time = time * work >> RATE_BITS;
  return time < LONGEST_TIME ? (int64_t)time : LONGEST_TIME;
}

/* A rate falls at once but rises slowly, since noise only ever adds time.  */
static void
learn (struct rate *rate, uint64_t work, int64_t time)
{
  uint64_t latest = ((uint64_t)time << RATE_BITS) / (work | 1);
  uint64_t earlier = PEEK (rate->value);
  unsigned samples = PEEK (rate->samples);
  if (samples && latest > earlier)
    latest = (3 * earlier + latest) / 4;
  POKE (rate->value, latest < UINT32_MAX ? (unsigned)latest : UINT32_MAX);
  POKE (rate->samples, samples + (samples < TRUSTED_SAMPLES));
}

void
cost_model_learn_cpu (struct gpu_record *record, uint64_t work, int64_t time)
{
  learn (&record->cpu[size_of (work)], work, time);
}

static struct rate *
gpu_rate (const struct comparison *comparison)
{
  return &comparison->record
              ->gpu[comparison->has_residents][size_of (comparison->work)];
}

void
cost_model_learn_gpu (const struct comparison *comparison, int64_t time)
{
  if (comparison->repeatable)
    return;
  learn (gpu_rate (comparison), comparison->work, time);
  add_up (&comparison->record->gpu_time, time);
}

static bool
gpu_was_timed (const struct comparison *comparison)
{
  return PEEK (gpu_rate (comparison)->samples) >= TRUSTED_SAMPLES;
}

/* Estimated times.  */

static int64_t
time_on_cpu (uint64_t work)
{
  if (work < THREAD_GRAIN)
    return (int64_t)work / OPERATIONS_OF_A_CORE;
  return bounded (work / OPERATIONS_OF_A_CORE / (unsigned)cores_available ());
}

static int64_t
time_on_bus (size_t bytes, size_t copies)
{
  return bounded (bytes / BYTES_OVER_THE_BUS) + (int64_t)copies * COPY_TIME;
}

static int64_t
times (int64_t count, int64_t each)
{
  return count < 0 || count > LONGEST_TIME / each ? LONGEST_TIME
                                                  : count * each;
}

/* For WORK that is like that of WORKLOAD.  CARD may be null.  */
static int64_t
time_at_full_width (const struct card *card,
                    const struct davit_workload *workload, uint64_t work)
{
  int64_t speed = LEAD_OF_A_GPU * OPERATIONS_OF_A_CORE * cores_available ();
  if (card)
    speed = card->peak_operations * 100 / PEAK_SHARE
            / (100 + workload->double_percent * (card->double_slowdown - 1));
  else if (speed < OPERATIONS_OF_A_GPU)
    speed = OPERATIONS_OF_A_GPU;
  return bounded (work / (uint64_t)(speed > 1 ? speed : 1));
}

static int64_t
time_on_gpu (const struct card *card, const struct davit_workload *workload)
{
  return time_at_full_width (card, workload, (uint64_t)workload->work)
         + times (workload->depth, SERIAL_NANOSECONDS)
         + times (workload->launches, LAUNCH_TIME);
}

/* With the hope that what follows WORKLOAD needs no more data.  */
static int64_t
time_of_call (const struct comparison *comparison,
              const struct davit_workload *workload, int64_t on_bus)
{
  const struct card *card = comparison->record->card;
  int64_t time = CALL_TIME + on_bus + time_on_gpu (card, workload);
  if (!workload->is_last && comparison->work > (uint64_t)workload->work)
    time += time_at_full_width (card, workload,
                                comparison->work - (uint64_t)workload->work);
  return time;
}

bool
cost_model_is_brief (const struct card *card,
                     const struct davit_workload *workload)
{
  int64_t time
      = time_at_full_width (card, workload, (uint64_t)workload->most_work)
        + times (workload->most_depth, SERIAL_NANOSECONDS);
  int64_t sweeps = workload->launches;
  return time < BRIEF_TIME / (sweeps < MOST_SWEEPS ? sweeps : MOST_SWEEPS);
}

struct comparison
cost_model_begin (struct gpu_record *record, bool repeatable, uint64_t work,
                  bool has_residents, size_t moving)
{
  const struct rate *rate = &record->cpu[size_of (work)];
  int64_t time = !repeatable && PEEK (rate->samples) ? time_at (rate, work)
                                                     : time_on_cpu (work);
  if (moving)
    time += CALL_TIME + time_on_bus (moving, 1);
  return (struct comparison){ record, repeatable, has_residents, work,
                              .cpu_time = time };
}

/* The GPU has to win clearly.  */
static bool
wins (int64_t gpu_time, int64_t cpu_time)
{
  return gpu_time + gpu_time / 4 < cpu_time;
}

/* Whether to time the CPU again, although the GPU has been faster.  Each time
 * it waits twice as long as the last.  */
static bool
should_retime_cpu (const struct comparison *comparison, int64_t gpu_time)
{
  struct gpu_record *record = comparison->record;
  unsigned samples = PEEK (record->cpu[size_of (comparison->work)].samples),
           earlier = PEEK (record->retimings);
  int64_t price = comparison->cpu_time + (samples ? 0 : CPU_COMPILE_TIME);
  if (samples >= TRUSTED_SAMPLES || comparison->has_residents
      || comparison->cpu_time / COLD_SLOWDOWN > gpu_time
      || earlier >= MOST_RETIMINGS
      || PEEK (record->gpu_time) >> (earlier + 1) < price)
    return false;
  POKE (record->retimings, earlier + 1);
  POKE (record->gpu_time, 0);
  return true;
}

davit_reason
cost_model_screen (struct comparison *comparison)
{
  if (!wins (CALL_TIME + LAUNCH_TIME, comparison->cpu_time))
    return DAVIT_REASON_TOO_SMALL;
  int64_t gpu_time = time_at (gpu_rate (comparison), comparison->work);
  if (gpu_was_timed (comparison)
      && (gpu_time >= comparison->cpu_time
          || should_retime_cpu (comparison, gpu_time)))
    return DAVIT_REASON_GPU_SLOWER;
  int64_t needed = comparison->has_residents ? 0
                   : comparison->repeatable  ? HOT_TIME_WHEN_REPEATABLE
                   : gpu_is_open ()          ? HOT_TIME_WHEN_STARTED
                                             : HOT_TIME;
  return add_up (&comparison->record->cpu_time, comparison->cpu_time) < needed
             ? DAVIT_REASON_COLD
             : DAVIT_REASON_NONE;
}

static bool
pays_for_start (const struct comparison *comparison, int64_t gain)
{
  if (comparison->has_residents)
    return true;
  if (comparison->repeatable)
    return add_up (&comparison->record->missed_gain, gain) >= START_TIME;
  return gpu_is_open () || add_up (&missed_gain, gain) >= START_TIME;
}

/* Whether a call that seems to take TIME on the GPU should be timed there,
   although it does not seem to win.  */
static bool
deserves_trial (const struct comparison *comparison, int64_t time)
{
  int64_t price = TRUSTED_SAMPLES * time + (gpu_is_open () ? 0 : START_TIME);
  return !comparison->repeatable
         && wins (time / BEST_CASE_SPEEDUP, comparison->cpu_time)
         && PEEK (comparison->record->cpu_time) / TRIAL_SHARE > price;
}

static int64_t
hoped (const struct comparison *comparison, int64_t time)
{
  return comparison->is_trial ? time / BEST_CASE_SPEEDUP : time;
}

/* The first workload decides for the whole call.  What has been spent by a
   later one is gone either way, so that one only has to beat starting again on
   the CPU.  */
bool
cost_model_accepts (struct comparison *comparison,
                    const struct davit_workload *workload, size_t bytes,
                    size_t copies)
{
  if (gpu_was_timed (comparison))
    return comparison->has_begun = true;
  int64_t on_bus = time_on_bus (bytes, copies);
  if (comparison->has_begun)
    return hoped (comparison,
                  on_bus + time_on_gpu (comparison->record->card, workload))
           < comparison->cpu_time;
  int64_t time = time_of_call (comparison, workload, on_bus);
  comparison->is_trial = deserves_trial (comparison, time);
  return comparison->has_begun
         = comparison->is_trial
           || (wins (time, comparison->cpu_time)
               && pays_for_start (comparison, comparison->cpu_time - time));
}

bool
cost_model_confirms (struct comparison *comparison, const struct card *card,
                     const struct davit_workload *workload, size_t bytes,
                     size_t copies)
{
  if (comparison->record->card == card)
    return true;
  comparison->record->card = card;
  int64_t time
      = time_of_call (comparison, workload, time_on_bus (bytes, copies));
  return wins (hoped (comparison, time), comparison->cpu_time);
}

bool
cost_model_has_decided (const struct comparison *comparison)
{
  return comparison->has_begun || gpu_was_timed (comparison);
}

bool
cost_model_accepts_once (uint64_t work, uint64_t launches, size_t bytes)
{
  struct comparison comparison = { .cpu_time = time_on_cpu (work) };
  int64_t time = time_at_full_width (NULL, NULL, work) + time_on_bus (bytes, 1)
                 + times (bounded (launches), CALL_TIME + LAUNCH_TIME);
  return wins (time, comparison.cpu_time)
         && pays_for_start (&comparison, comparison.cpu_time - time);
}
