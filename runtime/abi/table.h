/* The operator table that the plugin leaves in an object.
   SPDX-License-Identifier: MIT

   Objects outlive runtimes: a released layout never changes.  A unit that
   registers anything has one davit_table, one constructor that adds it, and
   one destructor that removes it.  A name that the selection keeps out of the
   table leaves only its hash, in an ELF note.  */

#ifndef DAVIT_ABI_TABLE_H
#define DAVIT_ABI_TABLE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum
{
  DAVIT_TABLE_VERSION = 1
};

/* The key of an operator that was given none, and of every class.  */
#define DAVIT_DEFAULT_KEY "default"

enum davit_table_flag
{
  DAVIT_IS_CLASS = 1 << 0,
  DAVIT_IS_TRAINING = 1 << 1,
  /* It is there for tracing, and cannot be looked up.  */
  DAVIT_IS_UNLISTED = 1 << 2
};

/* What a trace needs to know of an operator, a class or a whole unit.  */
struct davit_linkage
{
  const char *symbol; /* Empty, unless other units can refer to it.  */
  /* The symbols of other units that it can reach, each ended by a zero, and
     then one more zero.  For a unit, those that every selection reaches.  */
  const char *needs;
  uint64_t recorded; /* libdavit's; starts as zero.  */
};

struct davit_table_entry
{
  const char *name, *key, *signature, *file;
  void *address;
  struct davit_linkage *linkage; /* Null, unless built with `trace'.  */
  uint32_t line, flags;
};

struct davit_table
{
  uint32_t version, count;
  struct davit_table *next; /* libdavit's.  Every version starts so.  */
  const struct davit_table_entry *entries;
  struct davit_linkage *linkage;
};

void davit_table_add (struct davit_table *);
void davit_table_remove (struct davit_table *);

/* The hooks of a unit that is built with `trace'.  An operator's body stands
   between the first two.  RECORDED is a byte for each call, which starts as
   zero.  */
void davit_trace_enter (const struct davit_table_entry *);
void davit_trace_leave (void);
void davit_trace_dtype (char *recorded, const char *tag, const char *dtype);
void davit_trace_feature (char *recorded, const char *name);

/* The notes have this owner, one of these types, and an array of
   davit_name_hash values.  Another layout would get other types.  */
#define DAVIT_NOTE_OWNER "Davit"

enum davit_note_type
{
  DAVIT_NOTE_OPERATOR_LEFT_OUT = 0x101,
  DAVIT_NOTE_OPERATOR_NOT_ROOT,
  DAVIT_NOTE_CLASS_LEFT_OUT
};

/* FNV-1a.  */
static inline uint64_t
davit_name_hash (const char *name)
{
  uint64_t hash = 0xcbf29ce484222325;
  for (; *name; name++)
    hash = (hash ^ (unsigned char)*name) * 0x100000001b3;
  return hash;
}

/* Whether two kernel keys agree after their versions.  */
static inline bool
davit_keys_match (const char *left, const char *right)
{
  left = strchr (left, '/');
  right = strchr (right, '/');
  return left && right && strcmp (left, right) == 0;
}

/* What a selection file lists to keep the implementation with KEY.  For the
   default one, that is a key which no other can have.  */
static inline const char *
davit_key_to_list (const char *key)
{
  return strcmp (key, DAVIT_DEFAULT_KEY) == 0 ? "v1/default" : key;
}

#endif
