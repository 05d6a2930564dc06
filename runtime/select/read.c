/* Reading a selection file, in each of the forms that people have.
   SPDX-License-Identifier: GPL-3.0-or-later

   Only the first error is kept, and a node of the wrong kind is read as an
   empty one, so nothing here has to stop early.  */

#include <string.h>

#include "select/document.h"
#include "select/dtypes.h"

typedef struct reader
{
  selection *result;
  select_error *error;
} reader;

#define FAIL(self, node, ...)                                                 \
  document_fail ((self)->result->memory, (self)->error, (node)->place,        \
                 __VA_ARGS__)

/* Values.  */

static bool
is_empty (const document_node *node)
{
  return node->kind == NODE_NULL
         || (node->kind >= NODE_LIST && !node->items.count
             && !node->pairs.entries.count);
}

/* Reports that VALUE, which stands under WHERE, is not what is WANTED.  */
static void
fail_kind (reader *self, const document_node *value, const char *where,
           const char *wanted)
{
  static const char *const kinds[] = {
    [NODE_NULL] = "no value",     [NODE_BOOLEAN] = "the boolean",
    [NODE_NUMBER] = "the number", [NODE_STRING] = "the string",
    [NODE_LIST] = "a list",       [NODE_MAP] = "a map",
  };
  if (value->kind == NODE_NULL || value->kind >= NODE_LIST)
    FAIL (self, value, "expected %s in '%s', but found %s", wanted, where,
          kinds[value->kind]);
  else
    FAIL (self, value, "expected %s in '%s', but found %s '%s'", wanted, where,
          kinds[value->kind],
          select_is_name (value->text) ? value->text : "...");
}

/* PAIR's value, which should be a list or a map, as KIND says.  */
static const document_node *
collection (reader *self, const document_pair *pair, node_kind kind)
{
  if (pair->value->kind != kind && !is_empty (pair->value))
    fail_kind (self, pair->value, pair->key->text,
               kind == NODE_LIST ? "a list" : "a map");
  return pair->value;
}

static bool
read_boolean (reader *self, const document_pair *pair)
{
  if (pair->value->kind != NODE_BOOLEAN)
    fail_kind (self, pair->value, pair->key->text, "true or false");
  return document_is_true (pair->value);
}

static const char *
read_name (reader *self, const document_node *node, const char *where)
{
  if (node->kind != NODE_STRING)
    fail_kind (self, node, where, "a name");
  else if (!select_is_name (node->text))
    FAIL (self, node,
          "a name in '%s' is empty, or has a control character or a space at "
          "an end",
          where);
  return node->text;
}

static void
read_names (reader *self, const document_pair *pair, select_set *into)
{
  const document_node *list = collection (self, pair, NODE_LIST);
  VEC_FOR_EACH (item, list->items)
    selection_add_item (self->result, into,
                        read_name (self, *item, pair->key->text),
                        (*item)->place);
}

static void
read_remarks (reader *self, const document_pair *pair, select_set *into)
{
  const document_node *list = collection (self, pair, NODE_LIST);
  VEC_FOR_EACH (item, list->items)
    if ((*item)->kind >= NODE_LIST)
      fail_kind (self, *item, pair->key->text, "a string");
    else
      selection_add_item (self->result, into, (*item)->text, (*item)->place);
}

static void
read_named_lists (reader *self, const document_pair *section, name_map *into)
{
  const document_node *map = collection (self, section, NODE_MAP);
  VEC_FOR_EACH (entry, map->pairs.entries)
    {
      const document_pair *pair = entry->value;
      const char *name = read_name (self, pair->key, section->key->text);
      read_names (
          self, pair,
          &selection_add_list (self->result, into, name, pair->key->place)
               ->items);
    }
}

/* Keys.  */

/* The index of PAIR's key among the COUNT in KNOWN, or COUNT.  */
static size_t
find_key (reader *self, const document_pair *pair, const char *const *known,
          size_t count)
{
  const char *key = pair->key->text;
  for (size_t i = 0; i < count; i++)
    if (strcmp (known[i], key) == 0)
      return i;

  name_map names = { 0 };
  for (size_t i = 0; i < count; i++)
    name_map_add (self->result->memory, &names, known[i]);
  const char *nearest = name_map_nearest (&names, key);
  if (nearest)
    FAIL (self, pair->key, "unknown key '%s'; did you mean '%s'?", key,
          nearest);
  else if (strstr (key, "::"))
    FAIL (self, pair->key,
          "unknown key '%s'; an operator goes one level under 'operators'",
          key);
  else
    FAIL (self, pair->key, "unknown key '%s'", key);
  return count;
}

/* Operators.  */

enum field
{
  FIELD_IS_ROOT,
  FIELD_IS_FOR_TRAINING,
  FIELD_ALL_OVERLOADS,
  FIELD_DEBUG_INFO,
  FIELD_NAME,
  FIELD_COUNT
};

static const char *const field_keys[FIELD_COUNT] = {
  [FIELD_IS_ROOT] = "is_root_operator",
  [FIELD_IS_FOR_TRAINING] = "is_used_for_training",
  [FIELD_ALL_OVERLOADS] = "include_all_overloads",
  [FIELD_DEBUG_INFO] = "debug_info",
  [FIELD_NAME] = "name",
};

static select_entry
default_entry (reader *self, const document_node *name, const char *where)
{
  return (select_entry){ .name = read_name (self, name, where),
                         .place = name->place,
                         .is_root = true,
                         .is_for_training = true,
                         .has_all_overloads = true };
}

static void
read_field (reader *self, const document_pair *pair, select_entry *entry)
{
  switch ((enum field)find_key (self, pair, field_keys, FIELD_COUNT))
    {
    case FIELD_IS_ROOT:
      entry->is_root = read_boolean (self, pair);
      break;
    case FIELD_IS_FOR_TRAINING:
      entry->is_for_training = read_boolean (self, pair);
      break;
    case FIELD_ALL_OVERLOADS:
      entry->has_all_overloads = read_boolean (self, pair);
      break;
    case FIELD_DEBUG_INFO:
      read_remarks (self, pair, &entry->debug_info);
      break;
    case FIELD_NAME:
      if (strcmp (read_name (self, pair->value, "name"), entry->name) != 0)
        FAIL (self, pair->value, "the name '%s' differs from its key '%s'",
              pair->value->text, entry->name);
      break;
    case FIELD_COUNT:
      break;
    }
}

static void
read_operators (reader *self, const document_pair *section)
{
  const document_node *map = collection (self, section, NODE_MAP);
  VEC_FOR_EACH (listed, map->pairs.entries)
    {
      const document_pair *pair = listed->value;
      const document_node *fields = collection (self, pair, NODE_MAP);
      select_entry entry = default_entry (self, pair->key, section->key->text);
      VEC_FOR_EACH (field, fields->pairs.entries)
        read_field (self, field->value, &entry);
      selection_add_entry (self->result, &entry);
    }
}

static void
add_traced (reader *self, const document_node *name, const char *where,
            bool is_root)
{
  select_entry entry = default_entry (self, name, where);
  entry.is_root = is_root;
  entry.has_all_overloads = false;
  selection_add_entry (self->result, &entry);
}

/* A traced model lists exact names, or maps them to how often they ran.  */
static void
read_traced (reader *self, const document_pair *section, bool are_roots)
{
  const document_node *names = section->value;
  const char *where = section->key->text;
  if (names->kind != NODE_MAP)
    collection (self, section, NODE_LIST);
  VEC_FOR_EACH (name, names->items)
    add_traced (self, *name, where, are_roots);
  VEC_FOR_EACH (counted, names->pairs.entries)
    {
      const document_pair *pair = counted->value;
      add_traced (self, pair->key, where, are_roots);
      if (pair->value->kind != NODE_NUMBER && pair->value->kind != NODE_NULL)
        fail_kind (self, pair->value, pair->key->text, "a count");
    }
}

static void
read_kernel_keys (reader *self, const document_pair *section)
{
  read_named_lists (self, section, &self->result->keys);
  VEC_FOR_EACH (listed, self->result->keys.entries)
    VEC_FOR_EACH (key, ((select_list *)listed->value)->items.entries)
      if (select_is_dtype (key->name))
        document_fail (
            self->result->memory, self->error, *(select_place *)key->value,
            "'%s' is not a kernel key such as \"v1/6;0,1\"", key->name);
}

/* The file.  */

enum section
{
  SECTION_ALL_OPERATORS,
  SECTION_ALL_NON_OPERATORS,
  SECTION_ALL_DTYPES,
  SECTION_OPERATORS,
  SECTION_ROOTS,
  SECTION_TRACED,
  SECTION_DTYPES,
  SECTION_KEYS,
  SECTION_CLASSES,
  SECTION_FEATURES,
  SECTION_DEBUG_INFO,
  SECTION_MODEL,
  SECTION_COUNT
};

static const char *const section_keys[SECTION_COUNT] = {
  [SECTION_ALL_OPERATORS] = "include_all_operators",
  [SECTION_ALL_NON_OPERATORS] = "include_all_non_op_selectives",
  [SECTION_ALL_DTYPES] = "include_all_kernel_dtypes",
  [SECTION_OPERATORS] = "operators",
  [SECTION_ROOTS] = "root_operators",
  [SECTION_TRACED] = "traced_operators",
  [SECTION_DTYPES] = "kernel_metadata",
  [SECTION_KEYS] = "et_kernel_metadata",
  [SECTION_CLASSES] = "custom_classes",
  [SECTION_FEATURES] = "build_features",
  [SECTION_DEBUG_INFO] = "debug_info",
  [SECTION_MODEL] = "model",
};

static void
read_section (reader *self, const document_pair *pair)
{
  selection *result = self->result;
  enum section section = find_key (self, pair, section_keys, SECTION_COUNT);
  switch (section)
    {
    case SECTION_ALL_OPERATORS:
      result->has_all_operators = read_boolean (self, pair);
      break;
    case SECTION_ALL_NON_OPERATORS:
    case SECTION_ALL_DTYPES: /* Its former name.  */
      result->has_all_non_operators |= read_boolean (self, pair);
      break;
    case SECTION_OPERATORS:
      read_operators (self, pair);
      break;
    case SECTION_ROOTS:
    case SECTION_TRACED:
      read_traced (self, pair, section == SECTION_ROOTS);
      break;
    case SECTION_DTYPES:
      read_named_lists (self, pair, &result->dtypes);
      break;
    case SECTION_KEYS:
      read_kernel_keys (self, pair);
      break;
    case SECTION_CLASSES:
      read_names (self, pair, &result->classes);
      break;
    case SECTION_FEATURES:
      read_names (self, pair, &result->features);
      break;
    case SECTION_DEBUG_INFO:
      read_remarks (self, pair, &result->debug_info);
      break;
    case SECTION_MODEL:
      collection (self, pair, NODE_MAP);
      break;
    case SECTION_COUNT:
      break;
    }
}

/* Whether a bare NAME is rather a slip, such as `key:value' or `a,b', that
   would select nothing without a word.  */
static bool
is_slip (const char *name)
{
  for (const char *c = name; *c; c++)
    if (c[0] == ':' && c[1] == ':')
      c++;
    else if (strchr (":,;= `~", *c))
      return true;
  return false;
}

static void
read_bare_list (reader *self, const document_node *list)
{
  self->result->was_list = self->result->has_all_non_operators = true;
  VEC_FOR_EACH (name, list->items)
    {
      select_entry entry = default_entry (self, *name, "operators");
      if (is_slip (entry.name))
        FAIL (self, *name,
              "expected one operator's name, or 'key: value', but found '%s'",
              entry.name);
      selection_add_entry (self->result, &entry);
    }
}

static selection *
read_root (arena *memory, const document_node *root, select_error *error)
{
  reader self = { selection_new (memory), error };
  self.result->file = root->place.file;
  if (is_empty (root))
    FAIL (&self, root,
          "the selection is empty; write 'operators: {}' to select nothing, "
          "or 'include_all_operators: true' to select everything");
  else if (root->kind == NODE_LIST)
    read_bare_list (&self, root);
  else if (root->kind != NODE_MAP)
    FAIL (&self, root, "expected names, or 'key: value' pairs");
  VEC_FOR_EACH (section, root->pairs.entries)
    read_section (&self, section->value);
  selection_imply_dtypes (self.result);
  return self.result;
}

/* What a paste from a web page leaves is hard to see, and the error that it
   leads to is about something else.  */

/* Whether the odd SPACE in LINE stands where YAML needs a plain one.  */
static bool
is_separator (const char *line, const char *space)
{
  if (memchr (line, '#', space - line))
    return false;
  return line + strspn (line, " ") == space || strchr (":-", space[-1]);
}

static void
blame_paste (const char *text, select_error *error)
{
  const char *space = select_find_odd_space (text);
  select_place place = { error->place.file, 1, 1 };
  for (const char *line = text, *end; *line; line = end + !!*end, place.line++)
    {
      end = strchrnul (line, '\n');
      bool is_at_error = place.line == error->place.line;
      const char *start = line + (is_at_error ? strspn (line, " ") : 0);
      if (strncmp (start, "```", 3) == 0 || strncmp (start, "~~~", 3) == 0)
        {
          *error = (select_error){ place, "found a Markdown fence; remove "
                                          "that line, and its partner" };
          return;
        }
      if (!space || space >= end)
        continue;
      if (is_at_error
          || (place.line < error->place.line && is_separator (line, space)))
        {
          for (const char *c = line; c < space; c++)
            place.column += (*c & 0xc0) != 0x80;
          *error
              = (select_error){ place, "found a no-break or zero-width space; "
                                       "type a plain one, or none" };
          return;
        }
      space = select_find_odd_space (end);
    }
}

selection *
selection_read (arena *memory, const char *file, select_error *error)
{
  *error = (select_error){ 0 };
  const char *text;
  const document_node *root
      = document_load (memory, arena_strdup (memory, file), &text, error);
  selection *result = root ? read_root (memory, root, error) : NULL;
  if (!error->cause)
    return result;
  blame_paste (text, error);
  return NULL;
}
