/* What the plugin leaves in an object, and how that code calls libdavit.
   SPDX-License-Identifier: MIT

   Objects outlive runtimes.  One of another version runs its original loops,
   so the guard, davit_region and the head of a description never change.
   Around a region's original loops the plugin puts

     work = <an estimate from the live-ins>;
     how = DAVIT_RUN_ORIGINAL;
     if (work < region.threshold)
       ;
     else if (((region.credit - work) | region.threshold) >= 0)
       region.credit -= work;
     else
       {
         <store live-ins and hints in the frame>
         how = davit_launch (&region, frame, work);
       }
     if (how == DAVIT_DONE)
       <load live-outs from the frame>
     else
       {
         <the original loops>
         if (how == DAVIT_RUN_AND_FINISH)
           {
             <store live-outs in the frame>
             davit_finish (&region, frame);
           }
       }

   An outermost loop may have a *checkpoint* in the IR, numbered from 1.  The
   rest of the region from there is a *continuation*, which has the region's IR
   and frame.  A loop after the first clears the countdown as it starts.
   Between its iterations the original loop polls:

     if (how == DAVIT_RUN_AND_FINISH && --frame[DAVIT_FRAME_COUNTDOWN] < 0)
       {
         <store the checkpoint's state in the frame>
         if (davit_resume (&region, frame, <the work left>, checkpoint)
             == DAVIT_DONE)
           <go on as after a launch that is done>
       }

   Work is counted in operations of the original loops, about one for each
   arithmetic op or access.  An estimate is signed, and may have wrapped.  */

#ifndef DAVIT_ABI_REGION_H
#define DAVIT_ABI_REGION_H

#include <stdint.h>

#define DAVIT_REGION_SECTION "davit_regions"

enum
{
  DAVIT_REGION_MAGIC = 0x52545644, /* "DVTR".  */
  DAVIT_REGION_VERSION = 3,
  DAVIT_HASH_BYTES = 16
};

/* A frame is an array of 8-byte slots, aligned to 16.  An integer or bool
   fills its slot, sign-extended as an IR constant is; a float lies at the
   start of its own; a 16-byte value takes two.  The first
   DAVIT_FRAME_RESERVED are libdavit's, from a launch to its finish.  */
typedef int64_t davit_slot;

enum
{
  DAVIT_FRAME_COUNTDOWN = 0, /* The iterations until the next poll.  */
  DAVIT_FRAME_RESERVED = 8,
  DAVIT_FRAME_ALIGNMENT = 16,
  DAVIT_MAX_CHECKPOINTS = UINT8_MAX
};

/* What a hint holds when its address could not be read safely.  */
#define DAVIT_NO_HINT INT64_MIN

enum davit_slot_kind
{
  DAVIT_SLOT_UNUSED, /* Reserved, or the second half of a wide value.  */
  DAVIT_SLOT_INPUT,
  DAVIT_SLOT_HINT, /* A copy of something that the loops load: img->w.  */
  DAVIT_SLOT_OUTPUT,
  DAVIT_SLOT_STATE /* An input of one continuation.  */
};

enum davit_value_class
{
  DAVIT_VALUE_INTEGER,
  DAVIT_VALUE_FLOAT,
  DAVIT_VALUE_POINTER
};

/* What knowing a slot's value would change in the code.  */
enum davit_slot_role
{
  DAVIT_ROLE_COUNT = 1 << 0,     /* A trip count depends on it.  */
  DAVIT_ROLE_STRIDE = 1 << 1,    /* It scales a counter in an address.  */
  DAVIT_ROLE_DIVISOR = 1 << 2,   /* Or a shift count.  */
  DAVIT_ROLE_FLAG = 1 << 3,      /* It alone decides a branch.  */
  DAVIT_ROLE_INDEX = 1 << 4,     /* It is part of some address.  */
  DAVIT_ROLE_READ = 1 << 5,      /* A pointer that is read through.  */
  DAVIT_ROLE_WRITTEN = 1 << 6,   /* A pointer that is written through.  */
  DAVIT_ROLE_CONSTEXPR = 1 << 7, /* From the attributes of these names.  */
  DAVIT_ROLE_DYNAMIC = 1 << 8,
  DAVIT_ROLE_RANGE = 1 << 9,
  DAVIT_ROLE_GRID = 1 << 10,  /* A size of the grid; they come x, y, z.  */
  DAVIT_ROLE_CALLEE = 1 << 11 /* The address of a function to link.  */
};

struct davit_slot_info
{
  uint8_t kind;        /* An enum davit_slot_kind.  */
  uint8_t value_class; /* An enum davit_value_class.  */
  uint8_t bytes;
  uint8_t checkpoint; /* That of DAVIT_SLOT_STATE; else zero.  */
  uint32_t roles;
  uint64_t name; /* An offset, as in davit_region_info.  */
  union
  {
    int64_t lower; /* With DAVIT_ROLE_RANGE, like UPPER.  */
    int64_t base;  /* The slot that a hint lies OFFSET bytes past; or zero.  */
  };
  union
  {
    int64_t upper, offset;
  };
};

enum davit_region_flag
{
  DAVIT_REGION_RELAXED = 1 << 0,
  DAVIT_REGION_CPU_ONLY = 1 << 1,
  DAVIT_REGION_PREFERS_GPU = 1 << 2,
  DAVIT_REGION_USES_FLOAT = 1 << 3,
  /* Some trip count was guessed, so only timing tells the real work.  */
  DAVIT_REGION_WORK_GUESSED = 1 << 4,
  /* Its three outermost loops are those over a grid.  */
  DAVIT_REGION_GRID = 1 << 5,
  /* It may reach memory by other ways than through the inputs that have
     DAVIT_ROLE_READ, or write by other ways than DAVIT_ROLE_WRITTEN.  */
  DAVIT_REGION_INDIRECT = 1 << 6,
  /* The original loops have checks or counters, which a variant lacks.  */
  DAVIT_REGION_INSTRUMENTED = 1 << 7,
  DAVIT_REGION_RESUMABLE = 1 << 8, /* Its original loops poll.  */
  DAVIT_REGION_CONTINUES = 1 << 9, /* It is a continuation.  */
  DAVIT_REGION_LINKED = 1 << 10,
  DAVIT_REGION_TF32 = 1 << 11
};

/* The head of a region's description: one read-only run of SIZE bytes with no
   pointers, aligned to 8, in DAVIT_REGION_SECTION.  Offsets count from its
   start, and strings end with a zero.  */
struct davit_region_info
{
  uint32_t magic, version, size, flags;
  /* Of the IR and the slots' kinds and types: all that a variant needs.  */
  uint8_t hash[DAVIT_HASH_BYTES];
  uint32_t kernel, file; /* Offsets of names.  */
  uint32_t line;
  uint32_t slots, slot_count; /* An array of davit_slot_info.  */
  uint32_t ir, ir_size;       /* The IR's binary form.  */
  uint8_t checkpoint_count;
  uint8_t checkpoint;  /* Where a continuation starts; else zero.  */
  uint16_t links_slot; /* Zero if it has no calls to link; see links.h.  */
};

/* A region's writable part.  It starts with DAVIT_ALWAYS_LAUNCH, no credit and
   no state.  THRESHOLD and CREDIT are read and written by relaxed atomic loads
   and stores; a lost update is harmless.  */
struct davit_region
{
  int64_t threshold;
  int64_t credit;
  void *state;
  const struct davit_region_info *info;
};

/* A threshold that no estimate is below, and that no credit overrules.  */
#define DAVIT_ALWAYS_LAUNCH INT64_MIN

enum
{
  /* From this threshold on, a guard need not even make its estimate.  */
  DAVIT_NEVER_LAUNCH = INT32_MAX,
  /* Less work than this does not pay for the frame and a variant's guards.  */
  DAVIT_LEAST_WORK = 512
};

/* The work that a guard's ESTIMATE stands for, which is in [1, 2^62).  */
static inline uint64_t
davit_work_of (uint64_t estimate)
{
  const int64_t most = INT64_MAX >> 1, work = (int64_t)estimate;
  return (uint64_t)(work < 1 ? 1 : work > most ? most : work);
}

enum davit_launch_result
{
  DAVIT_DONE,
  DAVIT_RUN_ORIGINAL,
  DAVIT_RUN_AND_FINISH
};

int davit_launch (struct davit_region *, davit_slot *frame, uint64_t work);
int davit_resume (struct davit_region *, davit_slot *frame, uint64_t work,
                  unsigned checkpoint);
void davit_finish (struct davit_region *, davit_slot *frame);

#endif
