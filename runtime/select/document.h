/* A YAML file as a tree, with its aliases and merge keys resolved.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SELECT_DOCUMENT_H
#define DAVIT_SELECT_DOCUMENT_H

#include "select/selection.h"

typedef enum node_kind
{
  NODE_NULL,
  NODE_BOOLEAN,
  NODE_NUMBER,
  NODE_STRING,
  NODE_LIST,
  NODE_MAP
} node_kind;

typedef struct document_node document_node;

typedef struct document_pair
{
  const document_node *key, *value;
} document_pair;

struct document_node
{
  node_kind kind;
  select_place place;
  const char *text; /* A scalar, as it was written.  */
  VEC (const document_node *) items;
  name_map pairs;  /* To document_pair.  */
  size_t expanded; /* Its size, were each alias a copy.  */
};

/* The tree of FILE, or null after setting ERROR.  A file with one name on each
   line gives a list.  *TEXT gets what was read, less a byte-order mark.  */
const document_node *document_load (arena *, const char *file,
                                    const char **text, select_error *error);

/* What YAML 1.1 takes TEXT for, if it is not quoted.  */
node_kind document_plain_kind (const char *text);

bool document_is_true (const document_node *boolean);

/* Sets ERROR, unless it is set: the first cause is the one to report.  */
void document_fail (arena *, select_error *error, select_place,
                    const char *format, ...)
    __attribute__ ((format (printf, 4, 5)));

#endif
