/* Memory that is freed all at once, and arrays that grow in it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SUPPORT_ARENA_H
#define DAVIT_SUPPORT_ARENA_H

#include <stddef.h>

typedef struct arena arena;

arena *arena_new (void);
void arena_free (arena *);

/* Zeroed memory.  Running out ends the process, so libdavit has no arena.  */
void *arena_alloc (arena *, size_t bytes);
char *arena_strdup (arena *, const char *text);
char *arena_printf (arena *, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

#define ARENA_NEW(arena, type) ((type *)arena_alloc (arena, sizeof (type)))
#define ARENA_ARRAY(arena, type, count)                                       \
  ((type *)arena_alloc (arena, sizeof (type) * (count)))

/* ITEMS, or a larger copy of it, with room for element number INDEX.  */
void *arena_reserve (arena *, void *items, unsigned *capacity, unsigned index,
                     size_t item_size);

/* A growing array.  All zeros is the empty one.  */
#define VEC(type)                                                             \
  struct                                                                      \
  {                                                                           \
    type *items;                                                              \
    unsigned count, capacity;                                                 \
  }

#define VEC_PUSH(arena, vec, ...)                                             \
  do                                                                          \
    {                                                                         \
      __typeof__ (*(vec).items) pushed_ = __VA_ARGS__;                        \
      (vec).items = (__typeof__ ((vec).items))arena_reserve (                 \
          arena, (vec).items, &(vec).capacity, (vec).count,                   \
          sizeof (__typeof__ (pushed_)));                                     \
      (vec).items[(vec).count++] = pushed_;                                   \
    }                                                                         \
  while (0)

/* ITEM points at each element in turn.  The body must not push to VEC.  */
#define VEC_FOR_EACH(item, vec)                                               \
  for (__typeof__ (&*(vec).items) item = (vec).items;                         \
       (item) && (item) < (vec).items + (vec).count; (item)++)

#endif
