/* Davit: grid kernels, whose author states the parallelism.
   SPDX-License-Identifier: MIT

   Include <davit.h>, which includes this.  A launch runs a kernel once for
   each point of a grid.  Each run is a program, and the author vouches that
   programs do not depend on each other.  Without the plugin they run one after
   another, and need no library.

     DAVIT_KERNEL DAVIT_CONSTEXPR ("block") void
     negate (float *x, long n, int block)
     {
       long base = davit_program_id (0) * block;
       for (int k = 0; k < block; k++)
         if (base + k < n)
           x[base + k] = -x[base + k];
     }

     DAVIT_LAUNCH (negate, ((n + 1023) / 1024), x, n, 1024);

   Names that end with an underscore are not for use.  The plugin knows some
   of them; see plugin/intrinsics.def.  */

#ifndef DAVIT_GRID_H
#define DAVIT_GRID_H

#ifndef DAVIT_H
#error "include <davit.h> instead"
#endif

#include <stdint.h>
#include <stdio.h>

/* DAVIT_LAUNCH (KERNEL, (X, Y, Z), ARGUMENT...) is a statement that runs
   X * Y * Z programs, and returns when all are done.  Y and Z may be left out.
   The sizes and the arguments, of which there are at most 32, are evaluated
   once.  */
#define DAVIT_LAUNCH(kernel, ...)                                             \
  do                                                                          \
    {                                                                         \
      DAVIT_EACH_ (DAVIT_HOLD_, DAVIT_NOTHING_, __VA_ARGS__)                  \
      struct davit_grid_ davit_launched_                                      \
          = DAVIT_GRID_ (DAVIT_FIRST_ (__VA_ARGS__, ));                       \
      DAVIT_REQUIRE_ (                                                        \
          __builtin_types_compatible_p (                                      \
              __typeof__ (DAVIT_CALL_ (kernel, __VA_ARGS__)), void),          \
          "a kernel that is launched must return void");                      \
      if (davit_begin_launch_ (&davit_launched_, (void (*) (void)) (kernel),  \
                               DAVIT_HERE_))                                  \
        do                                                                    \
          DAVIT_CALL_ (kernel, __VA_ARGS__);                                  \
        while (davit_next_program_ (&davit_launched_));                       \
    }                                                                         \
  while (0)

/* Where the running program is along AXIS, which is 0, 1 or 2, and the size of
   the grid there.  Both give an int64_t, and may be used in any function that
   a program calls.  */
#define davit_program_id(axis)                                                \
  davit_grid_value_ (DAVIT_AXIS_ (axis), DAVIT_HERE_)
#define davit_num_programs(axis)                                              \
  davit_grid_value_ (DAVIT_AXES_ + DAVIT_AXIS_ (axis), DAVIT_HERE_)

/* Adds VALUE to the plain float or double at POINTER, at once and with
   memory_order_relaxed, and gives what was there.  For integers there is
   <stdatomic.h>.  */
#define davit_atomic_add(pointer, value)                                      \
  (__extension__ _Generic((pointer), float *: davit_atomic_add_float_,        \
                          double *: davit_atomic_add_double_) (pointer, value))

/* DAVIT_AUTOTUNE (NAME, (VALUE...), (KEY...), STATEMENT) runs STATEMENT once,
   with the int NAME as one of the VALUEs.  The first few runs for each list of
   KEYs, which are integers, try the values in turn.  After that the fastest is
   used, in later processes too.  Without the plugin it is the first.  */
#define DAVIT_AUTOTUNE(name, values, keys, ...)                               \
  do                                                                          \
    {                                                                         \
      const int davit_values_[] = { DAVIT_LIST_ values };                     \
      const int64_t davit_keys_[] = { 0, DAVIT_LIST_ keys };                  \
      struct davit_trial_ davit_tried_ = { DAVIT_HERE_,                       \
                                           davit_values_,                     \
                                           davit_keys_ + 1,                   \
                                           DAVIT_LENGTH_ (davit_values_),     \
                                           DAVIT_LENGTH_ (davit_keys_) - 1,   \
                                           { 0 } };                           \
      const int name = DAVIT_BEGIN_TRIAL_ (&davit_tried_);                    \
      __VA_ARGS__;                                                            \
      DAVIT_END_TRIAL_ (&davit_tried_);                                       \
    }                                                                         \
  while (0)

/* The rest is how these work.  Objects outlive runtimes and are linked with
   each other, so the structures never change.  */

#ifdef __cplusplus
extern "C"
{
#endif

  enum
  {
    DAVIT_AXES_ = 3
  };

  struct davit_grid_
  {
    int64_t values[2 * DAVIT_AXES_]; /* The program's ids, then the sizes.  */
    /* If the plugin has built it, the kernel clears this and runs every
       program in its one call.  */
    void (*kernel) (void);
  };

  /* The launch that this thread is in, or null.  libdavit defines it, and so
     does each file that may be linked without libdavit.  */
  extern __thread struct davit_grid_ *davit_current_grid_
      __attribute__ ((__visibility__ ("default")));
#if !DAVIT_HAS_PLUGIN
  __attribute__ ((__weak__)) __thread struct davit_grid_ *davit_current_grid_;
#endif

  struct davit_trial_
  {
    const char *where;
    const int *values;
    const int64_t *keys;
    int value_count, key_count;
    int64_t reserved[4]; /* For libdavit.  */
  };

  int davit_trial_begin (struct davit_trial_ *);
  void davit_trial_end (struct davit_trial_ *);

#ifdef __cplusplus
}
#endif

#if DAVIT_HAS_PLUGIN
#define DAVIT_BEGIN_TRIAL_(trial) davit_trial_begin (trial)
#define DAVIT_END_TRIAL_(trial) davit_trial_end (trial)
#else
#define DAVIT_BEGIN_TRIAL_(trial) (trial)->values[0]
#define DAVIT_END_TRIAL_(trial) (void)0
#endif

DAVIT_INLINE_ struct davit_grid_ **
davit_grid_place_ (void)
{
  return &davit_current_grid_;
}

/* The running program's id along AXIS, or -1 if there is none.  */
DAVIT_INLINE_ int64_t
davit_id_or_none_ (int axis)
{
  const struct davit_grid_ *grid = *davit_grid_place_ ();
  return grid ? grid->values[axis] : -1;
}

#define DAVIT_IDS_                                                            \
  davit_id_or_none_ (0), davit_id_or_none_ (1), davit_id_or_none_ (2)

/* The words for program X, Y, Z in a message.  */
struct davit_label_
{
  char text[80];
};

DAVIT_INLINE_ struct davit_label_
davit_label_program_ (int64_t x, int64_t y, int64_t z)
{
  struct davit_label_ label = { "" };
  if (x >= 0)
    __builtin_snprintf (label.text, sizeof label.text,
                        "program (%ld, %ld, %ld): ", (long)x, (long)y,
                        (long)z);
  return label;
}

/* Ends the process.  It is not declared `noreturn', so that a loop which calls
   it has no second exit.  */
DAVIT_INLINE_ __attribute__ ((__cold__)) void
davit_stop_ (const char *where, int64_t x, int64_t y, int64_t z,
             const char *text)
{
  struct davit_label_ label = davit_label_program_ (x, y, z);
  fflush (stdout);
  fprintf (stderr, "davit: %s: %s%s\n", where, label.text, text);
  __builtin_abort ();
}

DAVIT_INLINE_ int
davit_checked_axis_ (int64_t axis, const char *where)
{
  if (axis < 0 || axis >= DAVIT_AXES_)
    davit_stop_ (where, DAVIT_IDS_, "an axis must be 0, 1 or 2");
  return (int)axis;
}

DAVIT_INLINE_ int64_t
davit_grid_value_ (int index, const char *where)
{
  const struct davit_grid_ *grid = *davit_grid_place_ ();
  if (!grid)
    davit_stop_ (where, -1, -1, -1,
                 "there is no program id or grid outside a launch; start "
                 "the kernel with DAVIT_LAUNCH");
  return grid->values[index];
}

/* GCC does not see that davit_next_program_ takes the address back.  */
#pragma GCC diagnostic push
#if __GNUC__ >= 12 && !defined __clang__
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

/* Makes GRID current, unless it has no programs.  */
DAVIT_INLINE_ int
davit_begin_launch_ (struct davit_grid_ *grid, void (*kernel) (void),
                     const char *where)
{
  const int64_t *size = grid->values + DAVIT_AXES_;
  if (*davit_grid_place_ ())
    davit_stop_ (where, DAVIT_IDS_, "a program cannot launch a grid");
  if (size[0] < 0 || size[1] < 0 || size[2] < 0)
    {
      char text[128];
      __builtin_snprintf (text, sizeof text,
                          "the grid (%ld, %ld, %ld) has a negative size",
                          (long)size[0], (long)size[1], (long)size[2]);
      davit_stop_ (where, -1, -1, -1, text);
    }
  if (size[0] == 0 || size[1] == 0 || size[2] == 0)
    return 0;
  grid->kernel = kernel;
  *davit_grid_place_ () = grid;
  return 1;
}

#pragma GCC diagnostic pop

/* Moves on to the next program, or else ends the launch.  */
DAVIT_INLINE_ int
davit_next_program_ (struct davit_grid_ *grid)
{
  int axis;
  for (axis = 0; grid->kernel && axis < DAVIT_AXES_; axis++)
    if (++grid->values[axis] < grid->values[DAVIT_AXES_ + axis])
      return 1;
    else
      grid->values[axis] = 0;
  *davit_grid_place_ () = 0;
  return 0;
}

#define DAVIT_DEFINE_ATOMIC_ADD_(type)                                        \
  DAVIT_INLINE_ type davit_atomic_add_##type##_ (__typeof__ (type) *pointer,  \
                                                 type value)                  \
  {                                                                           \
    type old, sum;                                                            \
    __atomic_load (pointer, &old, __ATOMIC_RELAXED);                          \
    do                                                                        \
      sum = old + value;                                                      \
    while (!__atomic_compare_exchange (pointer, &old, &sum, 1,                \
                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED));  \
    return old;                                                               \
  }

DAVIT_DEFINE_ATOMIC_ADD_ (float)
DAVIT_DEFINE_ATOMIC_ADD_ (double)

#define DAVIT_AXIS_(axis)                                                     \
  (DAVIT_REQUIRE_ (DAVIT_IF_CONSTANT_ (axis, (axis) >= 0 && (axis) < 3, 1),   \
                   "an axis must be 0, 1 or 2"),                              \
   davit_checked_axis_ (axis, DAVIT_HERE_))

#define DAVIT_GRID_(sizes)                                                    \
  {                                                                           \
    { 0, 0, 0, DAVIT_APPLY_ (DAVIT_SIZES_, DAVIT_LIST_ sizes, 1, 1, ) },      \
        (DAVIT_REQUIRE_ (DAVIT_APPLY_ (DAVIT_COUNT_, DAVIT_LIST_ sizes) <= 3, \
                         "a grid has at most three axes"),                    \
         (void (*) (void))0)                                                  \
  }
#define DAVIT_SIZES_(x, y, z, ...)                                            \
  DAVIT_SIZE_ (x), DAVIT_SIZE_ (y), DAVIT_SIZE_ (z)
#define DAVIT_SIZE_(size)                                                     \
  (DAVIT_REQUIRE_ (DAVIT_IF_CONSTANT_ (size, (int64_t)(size) >= 0, 1),        \
                   "a grid cannot have a negative size"),                     \
   (int64_t)(size))

/* A constant is passed as it stands, since 0 may mean a null pointer.  */
#define DAVIT_HOLD_(number, argument)                                         \
  __extension__ __auto_type davit_argument_##number##_ = ((void)0, (argument));
#define DAVIT_PASS_ON_(number, argument)                                      \
  __builtin_choose_expr(__builtin_constant_p (argument), (argument),          \
                        davit_argument_##number##_)
#define DAVIT_CALL_(kernel, ...)                                              \
  (kernel) (DAVIT_EACH_ (DAVIT_PASS_ON_, DAVIT_COMMA_, __VA_ARGS__))

#endif
