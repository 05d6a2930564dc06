/* Reading profiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tool/profile.h"

#include <stdlib.h>
#include <string.h>

#include "abi/description.h"
#include "abi/signature.h"
#include "select/document.h"

/* Only the first fault is kept, so nothing has to stop early.  */
typedef struct reader
{
  arena *memory;
  select_error error;
} reader;

bool
profile_is_hash (const char *text)
{
  const size_t digits = DAVIT_HASH_TEXT_BYTES - 1;
  return strspn (text, "0123456789abcdef") == digits && !text[digits];
}

static bool
is_link (const char *text)
{
  return profile_is_hash (text) || strcmp (text, "libc") == 0
         || strcmp (text, "other") == 0
         || (*text == '=' && text[1]
             && !text[1 + strspn (text + 1, "0123456789")]);
}

static bool
is_signature (const char *text)
{
  struct davit_signature signature;
  return davit_signature_parse (text, UINT32_MAX, &signature);
}

static bool
is_name (const char *text)
{
  return *text;
}

static bool
expect (reader *self, bool holds, const document_node *node,
        const char *wanted)
{
  if (!holds)
    document_fail (self->memory, &self->error, node->place, "expected %s",
                   wanted);
  return holds;
}

static const char *
as_text (reader *self, const document_node *node,
         bool (*is_valid) (const char *), const char *wanted)
{
  bool is_scalar = node->kind != NODE_LIST && node->kind != NODE_MAP;
  return expect (self, is_scalar && node->text && is_valid (node->text), node,
                 wanted)
             ? node->text
             : "";
}

static words
as_list (reader *self, const document_node *node,
         bool (*is_valid) (const char *), const char *wanted)
{
  words all = { 0 };
  if (expect (self, node->kind == NODE_LIST || node->kind == NODE_NULL, node,
              "a list"))
    VEC_FOR_EACH (item, node->items)
      VEC_PUSH (self->memory, all, as_text (self, *item, is_valid, wanted));
  return all;
}

static bool
as_switch (reader *self, const document_node *node)
{
  return expect (self, node->kind == NODE_BOOLEAN, node, "true or false")
         && document_is_true (node);
}

static void
refuse_key (reader *self, const name_entry *entry)
{
  document_fail (self->memory, &self->error,
                 ((const document_pair *)entry->value)->key->place,
                 "unknown key '%s'", entry->name);
}

static const document_node *
value_of (const name_entry *entry)
{
  return ((const document_pair *)entry->value)->value;
}

static profiled_region
read_region (reader *self, const document_node *node)
{
  profiled_region region = { 0 };
  VEC_FOR_EACH (entry, node->pairs.entries)
    {
      const document_node *value = value_of (entry);
      if (strcmp (entry->name, "kernel") == 0)
        region.kernel = as_text (self, value, is_name, "a function's name");
      else if (strcmp (entry->name, "file") == 0)
        region.file = as_text (self, value, is_name, "a file's name");
      else if (strcmp (entry->name, "hash") == 0)
        region.hash = as_text (self, value, profile_is_hash, "a hash");
      else if (strcmp (entry->name, "links") == 0)
        region.links = as_list (self, value, is_link, "a link");
      else if (strcmp (entry->name, "variants") == 0)
        region.variants = as_list (self, value, is_signature, "a signature");
      else
        refuse_key (self, entry);
    }
  expect (self, region.kernel && region.file && region.hash, node,
          "a region, with its kernel, file and hash");
  return region;
}

static void
read_regions (reader *self, const document_node *node, profile *into)
{
  if (expect (self, node->kind == NODE_LIST || node->kind == NODE_NULL, node,
              "a list"))
    VEC_FOR_EACH (item, node->items)
      VEC_PUSH (self->memory, into->regions, read_region (self, *item));
}

static void
read_root (reader *self, const document_node *root, profile *into)
{
  const document_pair *version = name_map_get (&root->pairs, "version");
  if (!expect (self, version && version->value->kind == NODE_NUMBER, root,
               "a profile, which starts with its version"))
    return;
  if (strtod (version->value->text, NULL) != PROFILE_VERSION)
    document_fail (self->memory, &self->error, version->value->place,
                   "version %s needs a newer Davit", version->value->text);
  VEC_FOR_EACH (entry, root->pairs.entries)
    if (strcmp (entry->name, "cpus") == 0)
      into->cpus = as_list (self, value_of (entry), is_name, "a CPU level");
    else if (strcmp (entry->name, "cuda") == 0)
      into->cuda = as_switch (self, value_of (entry));
    else if (strcmp (entry->name, "jit") == 0)
      into->jit = as_switch (self, value_of (entry));
    else if (strcmp (entry->name, "regions") == 0)
      read_regions (self, value_of (entry), into);
    else if (entry->value != version)
      refuse_key (self, entry);
}

const char *
profile_read (arena *memory, const char *path, profile *into)
{
  reader self = { .memory = memory };
  const char *text;
  const document_node *root = document_load (memory, path, &text, &self.error);
  *into = (profile){ .jit = true };
  if (root)
    read_root (&self, root, into);
  select_place place = self.error.place;
  if (!self.error.cause)
    return NULL;
  return place.line ? arena_printf (memory, "%s:%u:%u: %s", path, place.line,
                                    place.column, self.error.cause)
                    : arena_printf (memory, "%s: %s", path, self.error.cause);
}
