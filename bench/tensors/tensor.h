/* Named tensors, which another program can load to do the same work.
   SPDX-License-Identifier: GPL-3.0-or-later

   If $TENSOR_FOLDER is set, each is left there at the end, as NAME.TYPE.SHAPE:
   `x.float32.64x10'.  The result's name is `out'.  */

#ifndef DAVIT_BENCH_TENSORS_TENSOR_H
#define DAVIT_BENCH_TENSORS_TENSOR_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

typedef float float32;
typedef uint16_t bfloat16;
typedef int8_t int8;
typedef uint8_t uint8;
typedef int32_t int32;

static struct tensor
{
  char name[80];
  void *data;
  size_t bytes;
} tensors[16];
static int tensor_count;

/* SHAPE ends with a zero.  */
static inline size_t
tensor_elements (const int *shape)
{
  return *shape ? *shape * tensor_elements (shape + 1) : 1;
}

static inline void *
name_tensor (const char *name, void *data, size_t size, const int *shape)
{
  struct tensor *t = &tensors[tensor_count++];
  *t = (struct tensor){ .data = data, size * tensor_elements (shape) };
  int length = sprintf (t->name, "%s.%d", name, *shape);
  while (*++shape)
    length += sprintf (t->name + length, "x%d", *shape);
  return data;
}

#define SHAPE(...) ((const int[]){ __VA_ARGS__, 0 })

/* Declares NAME, full of values between LOW and HIGH.  */
#define TENSOR(type, name, low, high, ...)                                    \
  type *name = name_tensor (                                                  \
      #name "." #type,                                                        \
      INPUT (type, tensor_elements (SHAPE (__VA_ARGS__)), low, high),         \
             sizeof (type), SHAPE (__VA_ARGS__))

/* Declares `out'.  */
#define RESULT(type, ...)                                                     \
  type *out = name_tensor (                                                   \
      "out." #type, OUTPUT (type, tensor_elements (SHAPE (__VA_ARGS__))),     \
                            sizeof (type), SHAPE (__VA_ARGS__))

__attribute__ ((destructor)) static void
save_tensors (void)
{
  const char *folder = getenv ("TENSOR_FOLDER");
  for (struct tensor *t = tensors; folder && t < tensors + tensor_count; t++)
    {
      char path[4096];
      snprintf (path, sizeof path, "%s/%s", folder, t->name);
      FILE *file = fopen (path, "wb");
      if (!file || !fwrite (t->data, t->bytes, 1, file) || fclose (file))
        perror (path);
    }
}

#endif
