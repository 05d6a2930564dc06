/* What a benchmark needs to make its data and be timed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_BENCH_H
#define DAVIT_BENCH_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <davit.h>

/* No compiler sees a kernel's caller, just as if it had a file to itself.  */
#define KEPT_APART __attribute__ ((noinline))
#define BENCH_KERNEL DAVIT_KERNEL KEPT_APART
#define RELAXED_KERNEL DAVIT_KERNEL_WITH ("relaxed") KEPT_APART

/* Each benchmark defines this.  It makes its data, and then calls its kernel
   for as long as bench_repeat returns true.  */
void benchmark (void);
bool bench_repeat (void);

/* VALUE, hidden from the compiler.  */
int bench_value (int value);
/* Likewise, and scaled as the user has asked; at least 1.  */
int bench_size (int size);

/* The next of one fixed sequence, strictly between LOW and HIGH.  */
double bench_uniform (double low, double high);

/* Zeroed memory from malloc.  */
void *bench_allocate (size_t bytes);
/* Marks DATA as a result, and returns it.  It is restored before each run,
   and hashed after the last.  */
void *bench_result (void *data, size_t bytes);

#define INPUT(type, count, low, high)                                         \
  __extension__({                                                             \
    size_t count_ = (count);                                                  \
    type *array_ = bench_allocate (count_ * sizeof (type));                   \
    for (size_t index_ = 0; index_ < count_; index_++)                        \
      array_[index_] = (type)bench_uniform (low, high);                       \
    (void *)array_;                                                           \
  })

#define IN_OUT(type, count, low, high)                                        \
  bench_result (INPUT (type, count, low, high), sizeof (type) * (count))

#define OUTPUT(type, count)                                                   \
  bench_result (bench_allocate (sizeof (type) * (count)),                     \
                sizeof (type) * (count))

#endif
