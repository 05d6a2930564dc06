/* Writing the description that an object holds of a region.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "outline/describe.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "abi/links.h"
#include "ir/build.h"

typedef struct writer
{
  arena *arena;
  VEC (unsigned char) bytes;
} writer;

/* Adds SIZE bytes, from DATA or else zeros, and returns their offset.  */
static uint32_t
put (writer *out, const void *data, size_t size)
{
  uint32_t offset = out->bytes.count;
  for (size_t i = 0; i < size; i++)
    VEC_PUSH (out->arena, out->bytes,
              data ? ((const unsigned char *)data)[i] : 0);
  return offset;
}

static uint32_t
put_string (writer *out, const char *text)
{
  text = text ? text : "";
  return put (out, text, strlen (text) + 1);
}

static void
align (writer *out)
{
  put (out, NULL, -out->bytes.count % sizeof (uint64_t));
}

static struct davit_slot_info
describe_slot (writer *out, const frame_entry *entry)
{
  return (struct davit_slot_info){
    .kind = entry->kind,
    .value_class = entry->type == IR_PTR       ? DAVIT_VALUE_POINTER
                   : ir_is_float (entry->type) ? DAVIT_VALUE_FLOAT
                                               : DAVIT_VALUE_INTEGER,
    .bytes = (uint8_t)ir_bytes (entry->type),
    .checkpoint = (uint8_t)entry->checkpoint,
    .roles = entry->roles,
    .name = put_string (out, entry->name),
    .lower = entry->lower,
    .upper = entry->upper,
  };
}

static uint32_t
put_slots (writer *out, const region_frame *frame)
{
  VEC (struct davit_slot_info) infos = { 0 };
  VEC_FOR_EACH (entry, frame->slots)
    VEC_PUSH (out->arena, infos, describe_slot (out, entry));
  align (out);
  return put (out, infos.items, infos.count * sizeof *infos.items);
}

static void
forget_locations (ir_nodes nodes)
{
  VEC_FOR_EACH (node, nodes)
    (*node)->location = (ir_location){ 0 };
}

/* Moving the code within its file, or the file itself, keeps the hash.  */
static void
put_bare_ir (writer *out, ir_function *fn)
{
  ir_map map = { .arena = fn->arena };
  ir_function *bare = ir_clone_function (fn, &map);
  bare->location = (ir_location){ 0 };
  IR_FOR_EACH_NESTED (node, bare->body)
    {
      node->location = bare->location;
      forget_locations (node->results);
      forget_locations (node->block->args);
    }

  ir_image image = ir_encode (bare);
  put (out, image.bytes, image.size);
}

static void
store_hash (const writer *hashed, uint8_t hash[DAVIT_HASH_BYTES])
{
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash (
      &canonical, XXH3_128bits (hashed->bytes.items, hashed->bytes.count));
  memcpy (hash, canonical.digest, DAVIT_HASH_BYTES);
}

static void
hash_region (ir_function *fn, const region_frame *frame,
             uint8_t hash[DAVIT_HASH_BYTES])
{
  writer hashed = { .arena = fn->arena };
  put_bare_ir (&hashed, fn);
  VEC_FOR_EACH (entry, frame->slots)
    put (&hashed, (unsigned char[]){ entry->kind, (unsigned char)entry->type },
         2);
  store_hash (&hashed, hash);
}

static bool
uses_float (const ir_function *fn, bool is_relaxed)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    {
      /* Lanes divide by way of floats.  */
      if (ir_is_float (node->type)
          || (!is_relaxed && ir_traits (node) & IR_TRAPS
              && ir_ops[node->op].shape == IR_SHAPE_INT_BINARY))
        return true;
      VEC_FOR_EACH (operand, node->operands)
        if (ir_is_float ((*operand)->type))
          return true;
    }
  return false;
}

ir_image
describe_region (ir_function *fn, const region_frame *frame, unsigned flags)
{
  struct davit_region_info info = {
    .magic = DAVIT_REGION_MAGIC,
    .version = DAVIT_REGION_VERSION,
    .flags = flags
             | (uses_float (fn, flags & DAVIT_REGION_RELAXED)
                    ? DAVIT_REGION_USES_FLOAT
                    : 0)
             | (frame->work_guessed ? DAVIT_REGION_WORK_GUESSED : 0)
             | (frame->checkpoint_count ? DAVIT_REGION_RESUMABLE : 0)
             | (frame->is_indirect ? DAVIT_REGION_INDIRECT : 0),
    .checkpoint_count = (uint8_t)frame->checkpoint_count,
    .links_slot = (uint16_t)frame->links_slot,
    .line = fn->location.line,
    .slot_count = frame->slots.count,
  };
  hash_region (fn, frame, info.hash);

  writer out = { .arena = fn->arena };
  ir_image image = ir_encode (fn);
  put (&out, NULL, sizeof info);
  info.kernel = put_string (&out, fn->name);
  info.file = put_string (&out, fn->location.file);
  info.slots = put_slots (&out, frame);
  info.ir = put (&out, image.bytes, image.size);
  info.ir_size = (uint32_t)image.size;
  align (&out);
  info.size = out.bytes.count;
  memcpy (out.bytes.items, &info, sizeof info);
  return (ir_image){ out.bytes.items, out.bytes.count };
}

ir_image
describe_function (ir_function *fn, struct davit_function_info head)
{
  writer out = { .arena = fn->arena };
  ir_image image = ir_encode (fn);
  put (&out, NULL, sizeof head);
  put (&out, image.bytes, image.size);
  align (&out);
  head.version = DAVIT_REGION_VERSION;
  if (uses_float (fn, head.flags & DAVIT_REGION_RELAXED))
    head.flags |= DAVIT_REGION_USES_FLOAT;
  writer hashed = { .arena = fn->arena };
  put (&hashed, &head, sizeof head);
  put_bare_ir (&hashed, fn);
  store_hash (&hashed, head.hash);
  head.size = out.bytes.count;
  head.ir_size = (uint32_t)image.size;
  memcpy (out.bytes.items, &head, sizeof head);
  return (ir_image){ out.bytes.items, out.bytes.count };
}
