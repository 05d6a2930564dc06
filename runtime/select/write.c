/* Writing a selection file, in the form that torchgen reads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <ctype.h>
#include <yaml.h>

#include "select/document.h"

typedef struct writer
{
  arena *memory;
  yaml_emitter_t emitter;
  yaml_event_t event;
  bool failed;
} writer;

/* Writes the event, if one was MADE.  */
static void
emit (writer *self, bool made)
{
  if (made && self->failed)
    yaml_event_delete (&self->event);
  else if (!made || !yaml_emitter_emit (&self->emitter, &self->event))
    self->failed = true;
}

static void
write_scalar (writer *self, const char *text, yaml_scalar_style_t style)
{
  emit (self, yaml_scalar_event_initialize (&self->event, NULL, NULL,
                                            (yaml_char_t *)text, -1, true,
                                            true, style));
}

/* libyaml quotes what would not parse.  This quotes what would parse as
   something else: YAML's numbers and dates start with no letter.  */
static void
write_string (writer *self, const char *text)
{
  bool is_plain = (isalpha ((unsigned char)*text) || *text == '_')
                  && document_plain_kind (text) == NODE_STRING;
  write_scalar (self, text,
                is_plain ? YAML_PLAIN_SCALAR_STYLE
                         : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
}

static void
write_boolean (writer *self, const char *key, bool value)
{
  write_string (self, key);
  write_scalar (self, value ? "true" : "false", YAML_PLAIN_SCALAR_STYLE);
}

/* Starts a map under KEY, or at the top if that is null.  */
static void
start_map (writer *self, const char *key)
{
  if (key)
    write_string (self, key);
  emit (self, yaml_mapping_start_event_initialize (
                  &self->event, NULL, NULL, true, YAML_BLOCK_MAPPING_STYLE));
}

static void
end_map (writer *self)
{
  emit (self, yaml_mapping_end_event_initialize (&self->event));
}

static void
write_set (writer *self, const char *key, const select_set *set)
{
  name_map sorted = name_map_sorted (self->memory, set);
  write_string (self, key);
  emit (self, yaml_sequence_start_event_initialize (
                  &self->event, NULL, NULL, true, YAML_BLOCK_SEQUENCE_STYLE));
  VEC_FOR_EACH (item, sorted.entries)
    write_string (self, item->name);
  emit (self, yaml_sequence_end_event_initialize (&self->event));
}

static void
write_debug_info (writer *self, const select_set *debug_info)
{
  if (debug_info->entries.count)
    write_set (self, "debug_info", debug_info);
}

static void
write_named_lists (writer *self, const char *key, const name_map *lists)
{
  name_map sorted = name_map_sorted (self->memory, lists);
  start_map (self, key);
  VEC_FOR_EACH (list, sorted.entries)
    write_set (self, list->name, &((select_list *)list->value)->items);
  end_map (self);
}

static void
write_operators (writer *self, const name_map *operators)
{
  name_map sorted = name_map_sorted (self->memory, operators);
  start_map (self, "operators");
  VEC_FOR_EACH (listed, sorted.entries)
    {
      const select_entry *entry = listed->value;
      start_map (self, entry->name);
      write_debug_info (self, &entry->debug_info);
      write_boolean (self, "include_all_overloads", entry->has_all_overloads);
      write_boolean (self, "is_root_operator", entry->is_root);
      write_boolean (self, "is_used_for_training", entry->is_for_training);
      end_map (self);
    }
  end_map (self);
}

static void
write_sections (writer *self, const selection *written)
{
  start_map (self, NULL);
  write_set (self, "build_features", &written->features);
  write_set (self, "custom_classes", &written->classes);
  write_debug_info (self, &written->debug_info);
  write_named_lists (self, "et_kernel_metadata", &written->keys);
  write_boolean (self, "include_all_non_op_selectives",
                 written->has_all_non_operators);
  write_boolean (self, "include_all_operators", written->has_all_operators);
  write_named_lists (self, "kernel_metadata", &written->dtypes);
  write_operators (self, &written->operators);
  end_map (self);
}

bool
selection_write (const selection *written, FILE *stream)
{
  writer self = { .memory = written->memory };
  yaml_emitter_initialize (&self.emitter);
  yaml_emitter_set_output_file (&self.emitter, stream);
  yaml_emitter_set_unicode (&self.emitter, true);
  yaml_emitter_set_width (&self.emitter, -1);

  emit (&self,
        yaml_stream_start_event_initialize (&self.event, YAML_UTF8_ENCODING));
  emit (&self, yaml_document_start_event_initialize (&self.event, NULL, NULL,
                                                     NULL, true));
  write_sections (&self, written);
  emit (&self, yaml_document_end_event_initialize (&self.event, true));
  emit (&self, yaml_stream_end_event_initialize (&self.event));
  yaml_emitter_delete (&self.emitter);
  return !self.failed;
}
