/* Selection files: which operators, dtypes, classes and features to build.
   SPDX-License-Identifier: GPL-3.0-or-later

   The format and its meaning are those of PyTorch's selected_operators.yaml;
   doc/selection.md describes them.  */

#ifndef DAVIT_SELECT_SELECTION_H
#define DAVIT_SELECT_SELECTION_H

#include <stdbool.h>
#include <stdio.h>

#include "select/name-map.h"

typedef struct select_place
{
  const char *file;
  unsigned line, column; /* From 1; zero means the whole file.  */
} select_place;

typedef struct select_error
{
  select_place place;
  const char *cause; /* Null while there is no error.  */
} select_error;

/* A set of strings, each mapped to the select_place that first gave it.  */
typedef name_map select_set;

/* Among a tag's dtypes, it stands for all.  */
#define SELECT_ANY_DTYPE "*"

typedef struct select_list
{
  select_place place;
  select_set items;
} select_list;

/* An entry under `operators'.  */
typedef struct select_entry
{
  const char *name;
  select_place place;
  bool is_root, is_for_training, has_all_overloads;
  select_set debug_info;
} select_entry;

typedef struct selection
{
  arena *memory;
  const char *file; /* Null, unless it was read.  */
  bool was_list;    /* The file had nothing but names.  */
  bool has_all_operators, has_all_non_operators;
  name_map operators; /* To select_entry.  */
  name_map dtypes;    /* From a tag to a select_list.  */
  name_map keys;      /* From an operator to a select_list.  */
  /* Like DTYPES, from the KEYS of the operators whose tags that lacks.  */
  name_map implied_dtypes;
  select_set classes, features, debug_info;
} selection;

/* Making and changing.  */

/* One that selects nothing.  */
selection *selection_new (arena *);

/* What FILE selects, or null after setting ERROR.  */
selection *selection_read (arena *, const char *file, select_error *error);

/* Writes it as sorted YAML.  Returns false if STREAM fails.  */
bool selection_write (const selection *, FILE *stream);

/* Adds all that FROM selects to INTO, which goes on using FROM's memory.  */
void selection_merge (selection *into, const selection *from);

/* Adds ENTRY, or ORs it into the one of its name.  */
void selection_add_entry (selection *, const select_entry *entry);

/* The list called NAME in LISTS, which is made at PLACE if it is new.  */
select_list *selection_add_list (selection *, name_map *lists,
                                 const char *name, select_place place);

void selection_add_item (selection *, select_set *, const char *item,
                         select_place);

/* Questions.  */

/* The entry that selects the operator NAME: its own, else its base's if that
   has all overloads, else null.  */
const select_entry *selection_entry (const selection *, const char *name);

/* The dtypes that are listed or implied for TAG, or null.  */
const select_list *selection_dtypes (const selection *, const char *tag);

bool selection_has_operator (const selection *, const char *name);
bool selection_is_for_training (const selection *, const char *name);
bool selection_is_root (const selection *, const char *name);
bool selection_has_dtype (const selection *, const char *tag,
                          const char *dtype);
bool selection_has_class (const selection *, const char *name);
bool selection_has_feature (const selection *, const char *name);

/* The kernel keys of one operator's implementations, in source order.  */
typedef VEC (const char *) select_keys;

/* Whether the implementation of NAME with KEY is wanted, among IMPLEMENTED.
   This does not ask whether NAME is selected.  */
bool selection_has_key (const selection *, const char *name, const char *key,
                        const select_keys *implemented);

/* A key listed for NAME that none of IMPLEMENTED serves, or null.  */
const name_entry *selection_missing_key (const selection *, const char *name,
                                         const select_keys *implemented);

/* Names.  */

/* What comes before NAME's first dot.  */
const char *select_base_name (arena *, const char *name);

/* Where TEXT has its first no-break or zero-width space, or null.  */
const char *select_find_odd_space (const char *text);

/* Whether NAME is not empty, and has no control character, no such space, and
   no plain one at an end.  */
bool select_is_name (const char *name);

/* Whether an implementation may have KEY: the default, or "v1/6;0,1|6;0".  */
bool select_is_kernel_key (const char *key);

/* "FILE:LINE:COLUMN", or as much of it as PLACE has.  */
const char *select_place_text (arena *, select_place place);

#endif
