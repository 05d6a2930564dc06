/* A YAML file as a tree, with its aliases and merge keys resolved.
   SPDX-License-Identifier: GPL-3.0-or-later

   libyaml's own loader has no limits, and leaves scalars and merge keys
   unresolved, so the tree is built from its events.  */

#include "select/document.h"

#include <errno.h>
#include <stdarg.h>
#include <yaml.h>

enum
{
  MEBIBYTE = 1 << 20,
  MOST_FILE_MEBIBYTES = 32,
  MOST_EXPANDED_MEBIBYTES = 128,
  BYTES_PER_NODE = 64, /* What a node counts for, beside its text.  */
  MOST_DEPTH = 32,
  LONGEST_CAUSE = 500
};

typedef struct loader
{
  arena *memory;
  const char *file;
  select_error *error;
  VEC (unsigned char) bytes;
  yaml_parser_t parser;
  yaml_event_t event; /* The next one to be used.  */
  name_map anchors;
  size_t expanded;
} loader;

#define FAIL(self, ...)                                                       \
  document_fail ((self)->memory, (self)->error, __VA_ARGS__)

void
document_fail (arena *memory, select_error *error, select_place place,
               const char *format, ...)
{
  if (error->cause)
    return;
  char cause[LONGEST_CAUSE];
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (cause, sizeof cause, format, arguments);
  va_end (arguments);
  *error = (select_error){ place, arena_strdup (memory, cause) };
}

/* Scalars.  */

static const char *const null_words[] = { "", "~", "null", "Null", "NULL", 0 };
static const char *const true_words[]
    = { "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON", 0 };
static const char *const false_words[]
    = { "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF", 0 };

static bool
is_among (const char *text, const char *const *words)
{
  for (; *words; words++)
    if (**words == *text && strcmp (*words, text) == 0)
      return true;
  return false;
}

static bool
is_number (const char *text)
{
  if (!strchr ("+-.0123456789", *text))
    return false;
  char *end;
  strtod (text, &end);
  return !*end;
}

node_kind
document_plain_kind (const char *text)
{
  bool is_short = strlen (text) <= strlen ("false");
  if (is_short && is_among (text, null_words))
    return NODE_NULL;
  if (is_short
      && (is_among (text, true_words) || is_among (text, false_words)))
    return NODE_BOOLEAN;
  return is_number (text) ? NODE_NUMBER : NODE_STRING;
}

bool
document_is_true (const document_node *boolean)
{
  return is_among (boolean->text, true_words);
}

/* Bytes and events.  */

static bool
read_bytes (loader *self)
{
  select_place nowhere = { self->file, 0, 0 };
  FILE *stream = fopen (self->file, "rbe");
  while (stream && !feof (stream) && !ferror (stream) && !self->error->cause)
    {
      unsigned count = self->bytes.count;
      self->bytes.items
          = arena_reserve (self->memory, self->bytes.items,
                           &self->bytes.capacity, count + BUFSIZ, 1);
      self->bytes.count
          += fread (self->bytes.items + count, 1, BUFSIZ, stream);
      if (self->bytes.count > MOST_FILE_MEBIBYTES * MEBIBYTE)
        FAIL (self, nowhere, "the file is larger than the limit of %d MiB",
              MOST_FILE_MEBIBYTES);
    }
  if (!stream || ferror (stream))
    FAIL (self, nowhere, "cannot read the selection: %s", strerror (errno));
  if (stream)
    fclose (stream);
  return !self->error->cause;
}

static void
start_parser (loader *self)
{
  yaml_parser_initialize (&self->parser);
  yaml_parser_set_input_string (&self->parser, self->bytes.items,
                                self->bytes.count);
}

static select_place
place_of_mark (const loader *self, yaml_mark_t mark)
{
  return (select_place){ self->file, mark.line + 1, mark.column + 1 };
}

static select_place
place_of_byte (const loader *self, size_t offset)
{
  select_place place = { self->file, 1, 1 };
  for (size_t i = 0; i < offset && i < self->bytes.count; i++)
    if (self->bytes.items[i] == '\n')
      place = (select_place){ self->file, place.line + 1, 1 };
    else
      place.column++;
  return place;
}

static void
fail_as_parser (loader *self)
{
  const yaml_parser_t *parser = &self->parser;
  select_place place = place_of_mark (self, parser->problem_mark);
  if (parser->error == YAML_READER_ERROR)
    FAIL (self, place_of_byte (self, parser->problem_offset),
          "%s; save the file as UTF-8 text", parser->problem);
  else if (parser->error == YAML_SCANNER_ERROR
           && parser->buffer.pointer < parser->buffer.last
           && *parser->buffer.pointer == '\t')
    FAIL (self, place, "found a tab; YAML is indented with spaces");
  else if (parser->context)
    FAIL (self, place, "%s %s at line %zu", parser->problem, parser->context,
          parser->context_mark.line + 1);
  else
    FAIL (self, place, "%s",
          parser->problem ? parser->problem : "out of memory");
}

static void
advance (loader *self)
{
  yaml_event_delete (&self->event);
  if (!yaml_parser_parse (&self->parser, &self->event))
    fail_as_parser (self);
}

static bool
is_before (const loader *self, yaml_event_type_t end)
{
  return !self->error->cause && self->event.type != end;
}

/* Nodes.  */

static document_node *
new_node (loader *self, node_kind kind, yaml_mark_t mark)
{
  document_node *node = ARENA_NEW (self->memory, document_node);
  node->kind = kind;
  node->place = place_of_mark (self, mark);
  node->text = "";
  return node;
}

static void
count_bytes (loader *self, size_t bytes, select_place place)
{
  self->expanded += bytes;
  if (self->expanded > (size_t)MOST_EXPANDED_MEBIBYTES * MEBIBYTE)
    FAIL (self, place,
          "with its aliases expanded, the file passes the limit of %d MiB",
          MOST_EXPANDED_MEBIBYTES);
}

static const document_node *parse_node (loader *, unsigned depth);

static void
parse_scalar (loader *self, document_node *node)
{
  const char *tag = (const char *)self->event.data.scalar.tag;
  bool is_plain = self->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
  node->text = arena_strdup (self->memory,
                             (const char *)self->event.data.scalar.value);
  if (tag ? strcmp (tag, YAML_STR_TAG) != 0 : is_plain)
    node->kind = document_plain_kind (node->text);
  else
    node->kind = NODE_STRING;
  if (strlen (node->text) != self->event.data.scalar.length)
    FAIL (self, node->place, "a string holds a zero byte");
  count_bytes (self, self->event.data.scalar.length, node->place);
}

static void
parse_list (loader *self, document_node *list, unsigned depth)
{
  list->kind = NODE_LIST;
  advance (self);
  while (is_before (self, YAML_SEQUENCE_END_EVENT))
    VEC_PUSH (self->memory, list->items, parse_node (self, depth + 1));
}

static void
add_pair (loader *self, document_node *map, document_pair added)
{
  document_pair *pair = name_map_ensure (self->memory, &map->pairs,
                                         added.key->text, sizeof *pair);
  if (added.key->kind >= NODE_LIST)
    FAIL (self, added.key->place, "a key must be a name");
  else if (pair->key)
    FAIL (self, added.key->place, "'%s' was already given at line %u",
          added.key->text, pair->key->place.line);
  *pair = added;
}

/* Gives MAP the pairs of SOURCE whose keys it lacks.  */
static void
inherit (loader *self, document_node *map, const document_node *source)
{
  if (source->kind != NODE_MAP)
    FAIL (self, source->place, "'<<' takes a map, or a list of maps");
  VEC_FOR_EACH (entry, source->pairs.entries)
    if (!name_map_get (&map->pairs, entry->name))
      name_map_add (self->memory, &map->pairs, entry->name)->value
          = entry->value;
}

static bool
is_at_merge_key (const loader *self)
{
  return self->event.type == YAML_SCALAR_EVENT
         && self->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE
         && strcmp ((const char *)self->event.data.scalar.value, "<<") == 0;
}

static void
parse_map (loader *self, document_node *map, unsigned depth)
{
  VEC (const document_node *) sources = { 0 };
  map->kind = NODE_MAP;
  advance (self);
  while (is_before (self, YAML_MAPPING_END_EVENT))
    {
      bool merges = is_at_merge_key (self);
      const document_node *key = parse_node (self, depth + 1);
      const document_node *value = parse_node (self, depth + 1);
      if (!merges)
        add_pair (self, map, (document_pair){ key, value });
      else if (value->kind != NODE_LIST)
        VEC_PUSH (self->memory, sources, value);
      else
        VEC_FOR_EACH (item, value->items)
          VEC_PUSH (self->memory, sources, *item);
    }
  VEC_FOR_EACH (source, sources)
    inherit (self, map, *source);
}

static const document_node *
parse_alias (loader *self)
{
  const char *anchor = (const char *)self->event.data.alias.anchor;
  select_place place = place_of_mark (self, self->event.start_mark);
  const document_node *node = name_map_get (&self->anchors, anchor);
  if (!node)
    {
      FAIL (self, place, "'*%s' names no anchor that ends before it", anchor);
      node = new_node (self, NODE_NULL, self->event.start_mark);
    }
  count_bytes (self, node->expanded, place);
  advance (self);
  return node;
}

static const char *
copy_anchor (loader *self)
{
  const yaml_event_t *event = &self->event;
  const yaml_char_t *anchor = NULL;
  if (event->type == YAML_SCALAR_EVENT)
    anchor = event->data.scalar.anchor;
  else if (event->type == YAML_SEQUENCE_START_EVENT)
    anchor = event->data.sequence_start.anchor;
  else if (event->type == YAML_MAPPING_START_EVENT)
    anchor = event->data.mapping_start.anchor;
  return anchor ? arena_strdup (self->memory, (const char *)anchor) : NULL;
}

/* Uses up the events of one node.  After an error it returns a null node.  */
static const document_node *
parse_node (loader *self, unsigned depth)
{
  if (self->event.type == YAML_ALIAS_EVENT)
    return parse_alias (self);

  document_node *node = new_node (self, NODE_NULL, self->event.start_mark);
  const char *anchor = copy_anchor (self);
  size_t expanded_before = self->expanded;
  count_bytes (self, BYTES_PER_NODE, node->place);
  if (depth > MOST_DEPTH)
    FAIL (self, node->place, "nesting passes the limit of %d levels",
          MOST_DEPTH);
  else if (self->event.type == YAML_SCALAR_EVENT)
    parse_scalar (self, node);
  else if (self->event.type == YAML_SEQUENCE_START_EVENT)
    parse_list (self, node, depth);
  else if (self->event.type == YAML_MAPPING_START_EVENT)
    parse_map (self, node, depth);
  advance (self);

  node->expanded = self->expanded - expanded_before;
  if (anchor)
    name_map_add (self->memory, &self->anchors, anchor)->value = node;
  return node;
}

/* One name on each line.  To YAML that is one long scalar, or several where
   comments come between, so it is read from the scanner's tokens.  */

static void
add_line (loader *self, document_node *list, const char *text, size_t length,
          yaml_mark_t mark)
{
  document_node *name = new_node (self, NODE_STRING, mark);
  name->text = memcpy (arena_alloc (self->memory, length + 1), text, length);
  count_bytes (self, BYTES_PER_NODE + length, name->place);
  VEC_PUSH (self->memory, list->items, name);
}

/* The scanner has turned each single line break into a space, and dropped one
   from each longer run.  */
static void
add_lines (loader *self, document_node *list, const yaml_token_t *token)
{
  const char *text = (const char *)token->data.scalar.value;
  yaml_mark_t mark = token->start_mark;
  while (!self->error->cause)
    {
      size_t length = strcspn (text, " \t\n");
      add_line (self, list, text, length, mark);
      text += length;
      if (!*text)
        break;
      mark.line += 1 + strspn (text, "\n");
      text += strspn (text, " \t\n");
    }
  if (mark.line != token->end_mark.line)
    FAIL (self, place_of_mark (self, token->start_mark),
          "expected one name on each line, a list, or 'key: value' pairs");
}

static const document_node *
scan_lines (loader *self)
{
  document_node *list = new_node (self, NODE_LIST, self->event.start_mark);
  yaml_parser_delete (&self->parser);
  start_parser (self);
  for (bool more = true; more && !self->error->cause;)
    {
      yaml_token_t token;
      if (!yaml_parser_scan (&self->parser, &token))
        fail_as_parser (self);
      else if (token.type == YAML_SCALAR_TOKEN)
        add_lines (self, list, &token);
      else if (token.type != YAML_STREAM_START_TOKEN
               && token.type != YAML_STREAM_END_TOKEN
               && token.type != YAML_DOCUMENT_START_TOKEN
               && token.type != YAML_DOCUMENT_END_TOKEN)
        FAIL (self, place_of_mark (self, token.start_mark),
              "expected a name, as on the lines before");
      more = token.type != YAML_STREAM_END_TOKEN;
      yaml_token_delete (&token);
    }
  return list;
}

static const document_node *
parse_stream (loader *self)
{
  advance (self);
  advance (self);
  if (self->event.type != YAML_DOCUMENT_START_EVENT)
    return new_node (self, NODE_NULL, (yaml_mark_t){ 0 });
  advance (self);
  if (self->event.type == YAML_SCALAR_EVENT
      && document_plain_kind ((const char *)self->event.data.scalar.value)
             == NODE_STRING)
    return scan_lines (self);

  const document_node *root = parse_node (self, 1);
  advance (self);
  if (is_before (self, YAML_STREAM_END_EVENT))
    FAIL (self, place_of_mark (self, self->event.start_mark),
          "a second document starts here; give each its own file");
  return root;
}

const document_node *
document_load (arena *memory, const char *file, const char **text,
               select_error *error)
{
  loader self = { .memory = memory, .file = file, .error = error };
  *text = "";
  if (!read_bytes (&self))
    return NULL;
  *text
      = arena_printf (memory, "%.*s", (int)self.bytes.count, self.bytes.items);
  *text += strncmp (*text, u8"\ufeff", 3) == 0 ? 3 : 0;
  start_parser (&self);
  const document_node *root = parse_stream (&self);
  yaml_event_delete (&self.event);
  yaml_parser_delete (&self.parser);
  return error->cause ? NULL : root;
}
