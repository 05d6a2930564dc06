/* Usage: launches CASE.  The pool, on the machine of machine.h.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <pthread.h>

#define DAVIT_BUILDING_LIBRARY_
#include <davit.h>

#include "../cases.h"
#include "lib/cores.h"
#include "lib/pool.h"
#include "lib/system.h"
#include "machine.h"

enum
{
  MAX_CHUNKS = 32 * CPUS,
  TRANSFERS_A_THREAD = 14,
  TRANSFERS_A_CHUNK = 3
};

static atomic_int runs[MAX_CHUNKS], runner[MAX_CHUNKS];
static int64_t expected_time = SECOND;

static void
note (void *context, int64_t chunk, int64_t worker)
{
  REQUIRE (worker == own_seat && worker < cores_available ());
  runs[chunk]++;
  runner[chunk] = own_seat;
}

/* Returns how many threads the chunks were offered to.  */
static int
launch (davit_task *task, void *context, int chunks)
{
  struct lease lease = { .time = expected_time, .is_certain = true };
  REQUIRE (pool_acquire (&lease) == cores_available ());
  int hands = pool_run (task, context, chunks);
  pool_release ();
  for (int chunk = 0; chunk < chunks; chunk++)
    REQUIRE (atomic_exchange (&runs[chunk], 0) == 1);
  return hands;
}

static void
keep_in_step (void *barrier, int64_t chunk, int64_t worker)
{
  note (NULL, chunk, worker);
  pthread_barrier_wait (barrier);
}

/* As if each of HANDS threads had a core, and did EACH chunks in that time. */
static void
launch_evenly (int hands, int each)
{
  pthread_barrier_t barrier;
  pthread_barrier_init (&barrier, NULL, (unsigned)hands);
  REQUIRE (launch (keep_in_step, &barrier, hands * each) == hands);
  await_idleness ();
  pthread_barrier_destroy (&barrier);
}

/* Returns the wake-ups since the last call.  */
static int
take_wakes (void)
{
  int sum = 0;
  for (struct thread *it = threads; it < threads + CPUS; it++)
    sum += atomic_exchange (&it->wakes, 0);
  return sum;
}

static const int widths[] = { 2, 3, 16, 17, 64, 255, CPUS };

#define FOR_EACH_WIDTH(hands)                                                 \
  for (const int *hands = widths;                                             \
       hands < widths + sizeof widths / sizeof *widths; hands++)

/* Costs.  */

static void
starts_what_it_needs (void)
{
  FOR_EACH_WIDTH (hands)
  {
    launch_evenly (*hands, 1);
    REQUIRE (threads_started == *hands - 1);
  }
}

static void
wakes_what_it_needs (void)
{
  launch_evenly (CPUS, 1);
  FOR_EACH_WIDTH (hands)
  {
    let_time_pass (MILLISECOND);
    REQUIRE (!pool_is_awake ());
    launch_evenly (*hands, 1);
    for (struct thread *it = threads; it < threads + CPUS; it++)
      REQUIRE (it->wakes <= 4);
    REQUIRE (take_wakes () == *hands - 1);
  }
}

static void
measure_traffic (int hands, int each, int64_t pause)
{
  let_time_pass (pause);
  take_traffic ();
  launch_evenly (hands, each);
  struct traffic traffic = take_traffic ();
  printf ("%d threads, %d chunks, after %d us: %d transfers, %d writers\n",
          hands, hands * each, (int)(pause / MICROSECOND), traffic.transfers,
          traffic.most_writers);
  fflush (stdout);
  REQUIRE (traffic.threads == hands);
  REQUIRE (traffic.transfers
           <= hands * (TRANSFERS_A_THREAD + each * TRANSFERS_A_CHUNK));
  REQUIRE (traffic.most_writers <= 32);
}

static void
shares_few_lines (void)
{
  launch_evenly (CPUS, 1);
  FOR_EACH_WIDTH (hands)
  measure_traffic (*hands, 1, 0);
  REQUIRE (take_wakes () == 0);
  measure_traffic (CPUS, 4, 0);
  FOR_EACH_WIDTH (hands)
  measure_traffic (*hands, 1, MILLISECOND);
}

/* Launches twenty times, with each of two pauses by turns.  Returns for how
   many microseconds the worker spun in the last two.  */
static int
launch_with_pauses (int first, int second)
{
  int spun = 0;
  for (int round = 20; round-- > 0;)
    {
      if (round == 1)
        spun = 0, take_wakes ();
      launch_evenly (2, 1);
      int left = round % 2 ? first : second;
      for (; left && pool_is_awake (); left--, spun++)
        let_time_pass (MICROSECOND);
      let_time_pass (left * MICROSECOND);
    }
  return spun;
}

static void
spins_while_it_pays (void)
{
  REQUIRE (launch_with_pauses (1000, 1000) == 0 && take_wakes () == 2);
  REQUIRE (launch_with_pauses (20, 20) == 40 && take_wakes () == 0);
  REQUIRE (launch_with_pauses (5, 1000) <= 30 && take_wakes () == 1);
  REQUIRE (launch_with_pauses (1000, 1000) == 0);
}

/* The first chunk takes long, and the rest need a thread each.  */
static void
start_slowly (void *barrier, int64_t chunk, int64_t worker)
{
  if (chunk)
    keep_in_step (barrier, chunk, worker);
  else
    {
      note (NULL, chunk, worker);
      let_time_pass (60 * MICROSECOND);
    }
}

static void
does_a_rare_trifle_alone (void)
{
  launch_evenly (3, 1);
  expected_time = 10 * MICROSECOND;
  let_time_pass (MILLISECOND);
  launch (note, NULL, 3);
  REQUIRE (take_wakes () == 0);
  launch_evenly (3, 1);
  REQUIRE (take_wakes () == 2);

  pthread_barrier_t barrier;
  pthread_barrier_init (&barrier, NULL, 2);
  let_time_pass (MILLISECOND);
  launch (start_slowly, &barrier, 3);
  REQUIRE (take_wakes () == 1);
}

/* Sharing.  */

static void
keeps_its_parts (void)
{
  for (int each = 1; each <= 4; each++)
    {
      launch_evenly (CPUS, each);
      for (int chunk = 0; chunk < CPUS * each; chunk++)
        REQUIRE (runner[chunk] == chunk / each);
      launch_evenly (5, 1);
      let_time_pass (each % 2 * MILLISECOND);
    }
}

/* The chunks of one seat end only when each has a thread of its own.  */
static void
call_for_help (void *barriers, int64_t chunk, int64_t worker)
{
  keep_in_step ((pthread_barrier_t *)barriers + (chunk / 32 == 200), chunk,
                worker);
}

static void
helps_the_slow (void)
{
  pthread_barrier_t barriers[2];
  pthread_barrier_init (&barriers[0], NULL, CPUS - 1);
  pthread_barrier_init (&barriers[1], NULL, 32);
  launch (call_for_help, barriers, MAX_CHUNKS);
}

/* Workers come late, and linger from wider launches.  */
static void
runs_each_chunk_once (void)
{
  is_clock_real = true;
  for (unsigned round = 0, seed = 1; round < 3000; round++)
    {
      int count = 2 + rand_r (&seed) % (round % 3 ? 8 : CPUS - 1);
      davit_set_threads (count);
      int chunks = 1 + rand_r (&seed) % (4 * count);
      REQUIRE (launch (note, NULL, chunks)
               == (chunks < count ? chunks : count));
    }
}

/* CPUs.  */

static void
require_cpus (int first, int count)
{
  REQUIRE (cores_available () == count);
  launch_evenly (count, 1);
  for (int seat = 1; seat < count; seat++)
    REQUIRE (CPU_ISSET (first, &threads[seat].cpus)
             && CPU_COUNT (&threads[seat].cpus) == count);
}

static void
keeps_out_of_the_way (void)
{
  launch_evenly (2, 1);
  topology.callers_cpu = threads[1].cpu;
  launch_evenly (2, 1);
  REQUIRE (!pool_is_awake ()
           && !CPU_ISSET (topology.callers_cpu, &threads[1].cpus));
  require_cpus (0, CPUS);
}

static void
require_cores_first (void)
{
  int cores = topology.own.count / topology.siblings;
  int on_cpu[CPUS] = { 0 }, on_core[CPUS] = { 0 };
  require_cpus (topology.own.first, topology.own.count);
  threads[0].first_cpu = topology.callers_cpu;
  for (int seat = 0; seat < topology.own.count; seat++)
    {
      int cpu = threads[seat].first_cpu;
      REQUIRE (cpu >= topology.own.first
               && cpu < topology.own.first + topology.own.count);
      REQUIRE (on_cpu[cpu]++ == 0 && on_core[core_of (cpu)]++ == seat / cores);
      if (seat < cores / topology.packages)
        REQUIRE (package_of (cpu) == package_of (topology.callers_cpu));
    }
}

static void
has_siblings_far_apart (void)
{
  topology.callers_cpu = 131;
  require_cores_first ();
}

static void
has_four_siblings_in_a_row (void)
{
  topology = (struct topology){ 4, 4, true, 70, .own = { 64, 128 } };
  require_cores_first ();
}

static void
has_no_siblings (void)
{
  topology.siblings = 1;
  require_cores_first ();
}

static void
is_bound_by_openmp (void)
{
  topology.callers_cpu = 32;
  topology.own = (struct range){ 32, 1 };
  topology.places = (struct range){ 32, 48 };
  require_cpus (32, 48);
}

static int
share_of_rank (struct range own, struct range launchers)
{
  topology.own = own;
  topology.launchers = launchers;
  cores_after_fork ();
  return cores_available ();
}

static void
is_one_of_four_ranks (void)
{
  struct range all = { 0, CPUS }, job = { 64, 32 }, quarter = { 72, 8 };
  setenv ("SLURM_STEP_TASKS_PER_NODE", "4(x2)", true);
  setenv ("SLURM_CPUS_ON_NODE", "32", true);
  REQUIRE (share_of_rank (job, all) == 8);
  setenv ("OMPI_COMM_WORLD_LOCAL_SIZE", "4", true);
  REQUIRE (share_of_rank (all, all) == 64);
  REQUIRE (share_of_rank (job, job) == 8);
  REQUIRE (share_of_rank (quarter, job) == 8);
  REQUIRE (share_of_rank (quarter, (struct range){ 64, 1 }) == 8);
  topology.launchers_quota = 12;
  REQUIRE (share_of_rank (all, all) == 3);
}

RUN_CASES (CASE (starts_what_it_needs), CASE (wakes_what_it_needs),
           CASE (shares_few_lines), CASE (spins_while_it_pays),
           CASE (keeps_its_parts), CASE (helps_the_slow),
           CASE (does_a_rare_trifle_alone), CASE (keeps_out_of_the_way),
           CASE (runs_each_chunk_once), CASE (has_siblings_far_apart),
           CASE (has_four_siblings_in_a_row), CASE (has_no_siblings),
           CASE (is_bound_by_openmp), CASE (is_one_of_four_ranks))
