/* A loop nest while it is being optimised.
   SPDX-License-Identifier: GPL-3.0-or-later

   The optimiser works on a copy of the nest, and may assume whatever can be
   checked just ahead of it:

     <invariants, speculative loads, bounds>
     guard <a condition> reason=...
     if versioned true { the copy }

   That `if' is the nest's version.  A value is invariant if it is defined
   outside.  At the end the guards become its condition, and the nest as it was
   its other arm.  */

#ifndef DAVIT_LOOP_ANALYSIS_NEST_H
#define DAVIT_LOOP_ANALYSIS_NEST_H

#include "analysis/access.h"
#include "analysis/bounds.h"
#include "pass/job.h"
#include "target/device.h"

typedef enum array_kind
{
  ARRAY_PLAIN,    /* Reached from one invariant pointer, its root.  */
  ARRAY_INDIRECT, /* Reached from the pointers in another array: a[i][j].  */
  ARRAY_LOCAL,    /* A `local' inside the nest.  */
  /* Loaded from anywhere in memory that checks keep from being written:
     through a pointer that is chosen from a few, or with a check of its own.
   */
  ARRAY_CHOSEN,
  ARRAY_HIDDEN, /* What calls with IR_ORDERED keep to themselves.  */
  ARRAY_UNKNOWN /* Could be any memory.  */
} array_kind;

/* Once the overlap guards are in place, a store to one array is not seen
   through another, unless either is unknown.  */
typedef struct array
{
  array_kind kind;
  ir_node *base; /* The root.  */
  /* If indirect: the array that holds the pointers to its rows, and where they
     are in an element of that.  */
  const struct array *table;
  int64_t field;
  bool written;
  access_list accesses;
  unsigned dimensions; /* Zero until the subscripts are found.  */
} array;

/* Whether the paths to ARR lead back to an invariant root, so that the guards
   can find all of it.  */
static inline bool
is_rooted (const array *arr)
{
  return arr->kind == ARRAY_PLAIN || arr->kind == ARRAY_INDIRECT;
}

/* Whether the nest may change a pointer on the way to ARR.  */
static inline bool
has_written_table (const array *arr)
{
  return arr->table && (arr->table->written || has_written_table (arr->table));
}

/* A reason, and the place that it is about.  */
typedef struct obstacle
{
  davit_reason reason;
  ir_location location;
} obstacle;

/* Which accesses from one base to take for separate arrays.  */
typedef enum splitting
{
  SPLIT_NONE,
  SPLIT_DISTANT, /* Those far apart, as the arrays in one struct are.  */
  SPLIT_ALL      /* Also those an unknown distance apart.  */
} splitting;

/* What has been gained.  */
typedef struct gains
{
  bool threads;
  unsigned lanes, index_bits;
  step_log log;
  findings findings;
  obstacle serial; /* The first thing found in the way of threads.  */
  /* A slow path has loops that gain under guards of their own.  */
  bool has_levels;
} gains;

typedef struct nest
{
  jit_job *job;
  const device_model *device;
  ir_function *fn;
  arena *arena;
  ir_node *version;
  algebra algebra;
  struct isl_ctx *isl;

  bool in_parallel; /* The nest already runs on a worker.  */
  /* Nothing is known about overlap, so only the author's word counts.  */
  bool unguarded;
  splitting splitting;
  bool checks_loads; /* Those that nothing bounds, as they are made.  */
  /* Accesses that stand for those of its calls with IR_BOUNDED are in it.  */
  bool has_stand_ins;
  bool inspects; /* Its guards go through the whole of the outermost loop.  */

  access_list accesses;
  VEC (array *) arrays;
  ir_map access_of;
  ir_map dependences;
  /* From here on no change alters those, and new loops count as serial.  */
  bool dependences_fixed;

  ir_nodes speculative_loads;
  ir_nodes guarded_bases;
  ir_map inspected; /* Intervals, by their atoms and by their inspectors.  */
  ir_nodes inspectors; /* Branches ahead of the version, with loops in them. */
  /* If UNGUARDED, the inner loops that may yet gain under guards of their
     own.  */
  ir_map untouched;
  ir_nodes guards; /* One for each reason.  */
  /* If loads are checked, the i32 that a failure sets; else null.  */
  ir_node *failure;
  unsigned scratch_buffers;
  /* A requirement that is known to fail: the copy is to be dropped.  */
  obstacle hopeless;

  gains gains;
} nest;

static inline nest
start_nest (jit_job *job, const device_model *device, bool unguarded)
{
  return (nest){ job,
                 device,
                 job->fn,
                 job->fn->arena,
                 .unguarded = unguarded,
                 .inspected.arena = job->fn->arena,
                 .untouched.arena = job->fn->arena };
}

static inline ir_block *
nest_body (const nest *n)
{
  return n->version->blocks[0];
}

/* Finds the accesses and arrays, and forgets what was worked out from the old
   ones.  Call it after changing the copy.  */
void nest_refresh (nest *);

/* Simplifies the copy, then refreshes.  */
void nest_tidy (nest *);

/* Counts and unrolls the copy's loops, takes its invariants out of the
   version, then refreshes.  */
void nest_prepare (nest *);

static inline memory_access *
nest_access (const nest *n, const ir_node *node)
{
  return ir_map_get (&n->access_of, node);
}

/* The alias scope of the accesses that make up ARRAY_CHOSEN.  */
#define CHOSEN_SCOPE UINT64_MAX

/* The accesses in LOOP from BASE.  */
access_list accesses_in (nest *, const ir_node *loop, const ir_node *base);

/* False if the guards keep A and B apart, whatever their subscripts.  */
bool may_share_memory (const nest *, const memory_access *a,
                       const memory_access *b);

/* Whether a store inside SCOPE might change what LOAD reads.  */
bool is_written_within (const nest *, const memory_access *load,
                        const ir_node *scope);

/* A bounder for the whole nest.  */
bounder nest_bounder (nest *);

/* The copy is to run only if the invariant bool CONDITION holds.  */
void nest_require (nest *, ir_node *condition, davit_reason, ir_location);

/* The copy is to be dropped.  */
void nest_give_up (nest *, davit_reason, ir_location);

/* All that has been required so far.  */
ir_node *nest_requirements (nest *);

/* An invariant pointer to BYTES of memory that nothing else uses.  */
ir_node *nest_scratch (nest *, ir_node *bytes);

/* Notes that STEP has changed LOOP.  DETAIL, unless null, goes in the plan
   that the report shows.  */
void nest_record (nest *, davit_step step, const ir_node *loop,
                  const char *detail);

/* The same, for a change that makes the copy worth keeping.  */
void nest_record_gain (nest *, davit_step step, const ir_node *loop,
                       const char *detail);

/* Whether STEP has changed anything.  */
bool nest_has_record (const nest *, davit_step step);

/* The loops directly in BLOCK, or under its branches.  */
ir_nodes loops_in (arena *, const ir_block *block);

/* The most iterations that LOOP, a `for' with step 1, can have.  */
ir_int most_trips (nest *, const ir_node *loop);

/* Whether a loop inside LOOP writes memory.  */
bool holds_storing_loop (nest *, const ir_node *loop);

/* The nodes in LOOP, at any depth.  */
unsigned node_count (const ir_node *loop);

/* Whether LOOP is a `for' with step 1 and no early exit.  */
bool is_counted (const ir_node *loop);

/* Whether LOOP is an innermost `for' with step 1 and an early exit.  */
bool is_search (const nest *, const ir_node *loop);

#endif
