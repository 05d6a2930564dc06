/* Putting a nest's arrays on the device.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_BUFFERS_H
#define DAVIT_MAP_GPU_BUFFERS_H

#include "loop/analysis/nest.h"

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

/* Lets kernels load all of BYTES, of the array that A reaches, if
   is_mapped_whole.  */
void allow_loads (buffer_set *, const memory_access *a, interval bytes);

/* Makes the nest start by mapping the buffers, and gives each access its
   device address and its alias scope.  */
void map_buffers (buffer_set *);

/* After that, POINTER on the device, if it points where A does.  */
ir_node *on_device (const buffer_set *, ir_builder *, const memory_access *a,
                    ir_node *pointer);

/* POINTER + SHIFT.  The shift goes next to its BASE, so that the sum is made
   once.  */
ir_node *shifted (ir_builder *, ir_node *pointer, const ir_node *base,
                  ir_node *shift);

/* A bool for whether all of each buffer may be loaded.  */
ir_node *is_mapped_whole (const buffer_set *, ir_builder *);

/* Alias scopes that no array of the nest has, from INDEX zero on.  */
unsigned spare_alias_scope (const buffer_set *, unsigned index);

#endif
