/* Sampling where the program's threads are, for the run report.
   SPDX-License-Identifier: MIT

   Each thread has a timer on its own CPU time.  That expires only while the
   thread runs, so it wakes no sleeping system call, and it ends at an exec.
   Its signal is one of glibc's own, which no program can block or catch.  */

#include "lib/sampler.h"

#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>

#include "lib/host.h"
#include "lib/keep.h"
#include "lib/machine.h"
#include "lib/signals.h"

/* That of pthread_cancel, whose handler ignores a timer's.  */
#define SAMPLE_SIGNAL __SIGRTMIN

enum
{
  /* A timer outlives its thread.  */
  MAX_SAMPLED_THREADS = 1024,
  MAX_PROBES = 32
};

_Thread_local struct whereabouts sampler_whereabouts;

static _Thread_local bool is_enrolled
    __attribute__ ((tls_model ("initial-exec")));
static struct sampled_address *_Atomic samples;
static signal_handler *_Atomic earlier_handler;
static atomic_uint threads;
static _Atomic int64_t start;

static void
count_address (uintptr_t address, unsigned count)
{
  size_t home = (address * UINT64_C (0x9e3779b97f4a7c15)) >> 32;
  for (size_t i = home; i < home + MAX_PROBES; i++)
    {
      struct sampled_address *sample = &samples[i % SAMPLED_ADDRESSES];
      uintptr_t held = 0;
      if (atomic_compare_exchange_strong (&sample->address, &held, address)
          || held == address)
        {
          sample->count += count;
          return;
        }
    }
}

static void
take_sample (int number, siginfo_t *info, void *argument)
{
  ucontext_t *context = argument;
  if (info->si_code != SI_TIMER)
    {
      if (earlier_handler)
        earlier_handler (number, info, context);
      return;
    }
  struct whereabouts at = sampler_whereabouts;
  unsigned count = 1 + (unsigned)info->si_overrun;
  if (!at.samples)
    count_address (context_address (context), count);
  else
    {
      uint64_t account = at.host ? (uint64_t)at.host->account : 0;
      at.samples->accounts[account % DAVIT_ACCOUNTS] += count;
      at.samples->unclocked += at.is_clocked ? 0 : count;
    }
  signals_disown (context);
}

static void
prepare (void)
{
  start = true_time (CLOCK_MONOTONIC);
  struct sampled_address *table = samples;
  if (table)
    memset (table, 0, SAMPLED_ADDRESSES * sizeof *table);
  else if ((table = keep_bytes (SAMPLED_ADDRESSES * sizeof *table)))
    earlier_handler = signals_install (SAMPLE_SIGNAL, take_sample);
  samples = table;
}

static void
start_timer (void)
{
  struct sigevent event
      = { .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL };
  struct itimerspec period = { { 0, SAMPLE_TIME }, { 0, SAMPLE_TIME } };
  int timer = 0;
  event._sigev_un._tid = (pid_t)KERNEL_CALL (SYS_gettid);
  if (KERNEL_CALL (SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer)
      == 0)
    KERNEL_CALL (SYS_timer_settime, timer, 0, &period, NULL);
}

void
sampler_enrol (void)
{
  static atomic_bool has_handler;
  if (is_enrolled)
    return;
  is_enrolled = true;
  if (host_forbids_system_calls ())
    return;
  unsigned number = threads++;
  if (number == 0)
    {
      prepare ();
      has_handler = samples != NULL;
    }
  if (has_handler && number < MAX_SAMPLED_THREADS)
    start_timer ();
}

unsigned
sampler_threads (void)
{
  return threads;
}

int64_t
sampler_elapsed (void)
{
  return start ? true_time (CLOCK_MONOTONIC) - start : 0;
}

const struct sampled_address *
sampler_samples (void)
{
  return samples;
}

void
sampler_after_fork (void)
{
  if (!threads)
    return;
  threads = 0;
  is_enrolled = false;
  sampler_enrol ();
}
