/* Putting a nest's arrays on the device.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_JIT_GPU_BUFFERS_H
#define DAVIT_JIT_GPU_BUFFERS_H

#include "jit/nest/nest.h"

typedef struct buffer
{
  /* The array: a base, or else rows; and the part of it.  */
  ir_node *base;
  const array *rows;
  uint64_t part;

  bool writes;
  int64_t flags;
  interval bytes;
  unsigned alignment;
  access_list accesses;

  struct buffer *leader; /* The array's first buffer.  */
  unsigned number;
  ir_node *shift;
} buffer;

typedef VEC (buffer *) buffer_list;

typedef struct buffer_set
{
  nest *nest;
  buffer_list all;
  ir_map reached; /* From an access to the list of those that it may reach. */
  ir_node *mapping; /* What `map' returns.  */
} buffer_set;

/* Finds the memory that the nest reaches, and requires that its accesses are
   aligned.  If some memory cannot be found, returns why.  */
obstacle find_buffers (nest *, buffer_set *);

/* Lets kernels load all of BYTES, of the array that A reaches, if the mapping
   has DAVIT_MAPPED_WHOLE.  */
void allow_loads (buffer_set *, const memory_access *a, interval bytes);

/* Makes the nest start by mapping the buffers, and gives each access its
   device address and its array number.  */
void map_buffers (buffer_set *);

/* After that, POINTER on the device, if it points where A does.  */
ir_node *on_device (const buffer_set *, ir_builder *, const memory_access *a,
                    ir_node *pointer);

#endif
