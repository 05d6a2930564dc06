/* Seeded inputs and hashed outputs for execution tests.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TEST_H
#define DAVIT_TEST_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define KERNEL __attribute__ ((davit_kernel))

/* The next number of one fixed sequence.  */
static inline uint32_t
test_random (void)
{
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(state >> 32);
}

/* Strictly between LOW and HIGH, with enough bits set that any change in the
   order of a sum shows.  */
static inline double
test_uniform (double low, double high)
{
  return low + (high - low) * ((test_random () + 0.5) / 4294967296.1);
}

/* Zeroed memory that ends at a guard page, so that a stray access faults.
   Only the pages that are touched cost anything.  */
static inline void *
test_allocate (size_t bytes)
{
  size_t page = (size_t)sysconf (_SC_PAGESIZE);
  size_t mapped = (bytes + page - 1) / page * page;
  char *start = mmap (NULL, mapped + 2 * page, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED
      || mprotect (start + page, mapped, PROT_READ | PROT_WRITE) != 0)
    {
      perror ("test_allocate");
      exit (EXIT_FAILURE);
    }
  return start + page + mapped - bytes;
}

static inline uint64_t
test_hash (const void *data, size_t bytes)
{
  uint64_t hash = 0xcbf29ce484222325u;
  for (size_t i = 0; i < bytes; i++)
    hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3u;
  return hash;
}

static inline void
test_print (const char *name, const void *data, size_t bytes)
{
  printf ("%s: %016llx\n", name, (unsigned long long)test_hash (data, bytes));
}

#define TEST_ZEROS(type, count)                                               \
  ((type *)test_allocate (sizeof (type) * (count)))

#define TEST_FILL(array, count, low, high)                                    \
  do                                                                          \
    for (size_t index_ = 0; index_ < (size_t)(count); index_++)               \
      (array)[index_] = test_uniform (low, high);                             \
  while (0)

/* A new array of values between LOW and HIGH.  */
#define TEST_ARRAY(type, count, low, high)                                    \
  __extension__({                                                             \
    type *array_ = TEST_ZEROS (type, count);                                  \
    TEST_FILL (array_, count, low, high);                                     \
    array_;                                                                   \
  })

/* Prints a hash of COUNT elements.  */
#define TEST_PRINT(array, count)                                              \
  test_print (#array, array, sizeof *(array) * (count))

#endif
