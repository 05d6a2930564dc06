/* Translating references to memory.
   SPDX-License-Identifier: GPL-3.0-or-later

     s->m[i].x     ptradd (ptradd (ptradd s, 16), mul nsw (sext i), 12), 4

   A helper's variable is a `local', and so is one whose scope is inside a loop
   of the region.  The address of any other is an input.  */

#include "passes/outline/translation.h"

#include <gimple-fold.h>

#include "passes/outline/lifetime.h"

namespace davit
{
namespace
{

/* Searching a larger table for its range would slow the compiler down.  */
const unsigned max_table_size = 1 << 16;

/* Variables.  */

/* The block that VARIABLE lives and dies with, or null if it outlives the
   region.  */
ir_block *
scope_of (activation &body, tree variable)
{
  if (!auto_var_in_fn_p (variable, body.fun->decl))
    return nullptr;
  auto inside = body.loop_bodies.find (owning_loop (body.fun, variable));
  if (inside != body.loop_bodies.end ())
    return inside->second;
  return body.caller ? body.home : nullptr;
}

ir_node *
variable_address (activation &body, tree variable)
{
  if (VAR_P (variable) && DECL_HARD_REGISTER (variable))
    return refuse (body, DAVIT_REASON_ASM, "a register variable")[0];
  ir_node *&address = body.addresses[variable];
  if (address)
    return address;
  const char *name = source_name (body.job.fn->arena, variable);
  ir_block *scope = scope_of (body, variable);
  if (!scope)
    return address = address_input (body, variable);
  address = temporary (body, scope, TREE_TYPE (variable), name).address;
  require_alignment (body, address, DECL_ALIGN_UNIT (variable));
  return address;
}

/* Addresses.  */

/* OPERAND times the constant or GIMPLE value FACTOR, as an i64.  */
ir_node *
scaled (activation &body, ir_node *operand, ir_node *factor)
{
  ir_node *product = ir_binary (body.b, IR_MUL, operand, factor);
  product->flags |= IR_NSW;
  return product;
}

/* A size or an offset: the constant BYTES, or if it varies, COUNT units of
   UNIT bytes.  */
ir_node *
byte_count (activation &body, tree bytes, tree count, unsigned unit)
{
  if (count)
    return scaled (body, scalar_as (body, ssizetype, count),
                   ir_i64 (body.b, unit));
  if (bytes && TREE_CODE (bytes) == INTEGER_CST)
    return scalar_as (body, ssizetype, bytes);
  return refuse (body, DAVIT_REASON_TYPE, "an object of unknown size")[0];
}

/* The elements of ARRAY, or zero if it may have more than its type says.  */
int64_t
declared_length (tree array)
{
  tree domain = TYPE_DOMAIN (TREE_TYPE (array));
  tree last = domain ? TYPE_MAX_VALUE (domain) : NULL_TREE;
  bool is_closed = TREE_CODE (array) == COMPONENT_REF
                       ? DECL_CHAIN (TREE_OPERAND (array, 1)) != NULL_TREE
                       : TREE_CODE (array) == ARRAY_REF || VAR_P (array);
  return is_closed && last && tree_fits_shwi_p (last)
                 && tree_to_shwi (last) > 0 && tree_to_shwi (last) < INT32_MAX
             ? tree_to_shwi (last) + 1
             : 0;
}

ir_node *
element_offset (activation &body, tree reference)
{
  tree element = TREE_TYPE (TREE_TYPE (TREE_OPERAND (reference, 0)));
  ir_node *index = scalar_as (body, ssizetype, TREE_OPERAND (reference, 1));
  if (!integer_zerop (array_ref_low_bound (reference)))
    return refuse (body, DAVIT_REASON_TYPE, "an array that starts above 0")[0];
  int64_t length = declared_length (TREE_OPERAND (reference, 0));
  if (body.job.is_judging && length && index->type == IR_I64)
    index = assume_range (body.b, index, 0, length);
  return scaled (body, index,
                 byte_count (body, TYPE_SIZE_UNIT (element),
                             TREE_OPERAND (reference, 3),
                             TYPE_ALIGN_UNIT (element)));
}

/* The offset of the byte in which FIELD starts.  REFERENCE is to it, or to a
   bit-field that it represents.  */
ir_node *
field_offset (activation &body, tree reference, tree field)
{
  ir_node *start = byte_count (body, DECL_FIELD_OFFSET (field),
                               TREE_OPERAND (reference, 2),
                               DECL_OFFSET_ALIGN (field) / BITS_PER_UNIT);
  return ir_binary_imm (body.b, IR_ADD, start,
                        tree_to_uhwi (DECL_FIELD_BIT_OFFSET (field))
                            / BITS_PER_UNIT);
}

/* The offset of REFERENCE within its first operand.  */
ir_node *
component_offset (activation &body, tree reference)
{
  switch (TREE_CODE (reference))
    {
    case ARRAY_REF:
      return element_offset (body, reference);
    case COMPONENT_REF:
      return field_offset (body, reference, TREE_OPERAND (reference, 1));
    case IMAGPART_EXPR:
      return ir_i64 (body.b, int_size_in_bytes (TREE_TYPE (reference)));
    case BIT_FIELD_REF:
      return ir_i64 (body.b, tree_to_shwi (TREE_OPERAND (reference, 2))
                                 / BITS_PER_UNIT);
    case REALPART_EXPR:
    case VIEW_CONVERT_EXPR:
      return ir_i64 (body.b, 0);
    default:
      return refuse (body, DAVIT_REASON_OPERATION, "this access")[0];
    }
}

void store_components (activation &, memory_place, const components &value);

/* A register that is read as something else goes through memory.  */
ir_node *
spilled_address (activation &body, tree operand)
{
  memory_place copy
      = temporary (body, body.b->block, TREE_TYPE (operand), nullptr);
  if (VECTOR_BOOLEAN_TYPE_P (TREE_TYPE (operand))
      && vector_element_bits (TREE_TYPE (operand)) < BITS_PER_UNIT)
    refuse (body, DAVIT_REASON_TYPE, "a packed mask");
  store_components (body, copy, value_of (body, operand));
  return copy.address;
}

ir_node *
reference_address (activation &body, tree reference)
{
  if (reverse_storage_order_for_component_p (reference))
    refuse (body, DAVIT_REASON_TYPE, "the reversed byte order");
  if (!ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (reference))))
    refuse (body, DAVIT_REASON_TYPE, "the address space");
  if (handled_component_p (reference))
    {
      ir_node *base = reference_address (body, TREE_OPERAND (reference, 0));
      return ir_binary (body.b, IR_PTRADD, base,
                        component_offset (body, reference));
    }
  switch (TREE_CODE (reference))
    {
    case MEM_REF:
      return ir_binary_imm (body.b, IR_PTRADD,
                            scalar_of (body, TREE_OPERAND (reference, 0)),
                            int_cst_value (TREE_OPERAND (reference, 1)));
    case VAR_DECL:
    case PARM_DECL:
    case RESULT_DECL:
      return variable_address (body, reference);
    case FUNCTION_DECL:
    case STRING_CST:
      return address_input (body, reference);
    case LABEL_DECL:
      return refuse (body, DAVIT_REASON_JUMP, "the address of a label")[0];
    default:
      return is_gimple_val (reference)
                 ? spilled_address (body, reference)
                 : refuse (body, DAVIT_REASON_OPERATION, "this access")[0];
    }
}

/* Bit-fields.  */

bool
is_bit_field (tree reference)
{
  if (TREE_CODE (reference) == COMPONENT_REF)
    return DECL_BIT_FIELD (TREE_OPERAND (reference, 1));
  return TREE_CODE (reference) == BIT_FIELD_REF
         && INTEGRAL_TYPE_P (TREE_TYPE (reference))
         && (tree_to_uhwi (TREE_OPERAND (reference, 2)) % BITS_PER_UNIT
             || !type_has_mode_precision_p (TREE_TYPE (reference)));
}

/* Widens FIELD to all the bytes that C lets a store to MEMBER write, if they
   make one word, so that its neighbours are reached in the same way.  */
void
widen_to_word (activation &body, bit_field &field, tree member)
{
  tree word = DECL_BIT_FIELD_REPRESENTATIVE (member);
  if (!word || TREE_CODE (DECL_FIELD_OFFSET (member)) != INTEGER_CST
      || TREE_CODE (DECL_FIELD_OFFSET (word)) != INTEGER_CST)
    return;
  HOST_WIDE_INT bytes = tree_to_shwi (DECL_SIZE_UNIT (word));
  if (!pow2p_hwi (bytes) || bytes > 8)
    return;
  field.first = int_bit_position (member) - int_bit_position (word);
  field.bytes = bytes;
  field.place = memory_offset (body.b, field.place,
                               -int64_t (field.first / BITS_PER_UNIT));
}

bit_field
locate_bit_field (activation &body, tree reference)
{
  bool is_member = TREE_CODE (reference) == COMPONENT_REF;
  tree member = TREE_OPERAND (reference, 1);
  bit_field field = { address_of (body, reference), 0, 0, 0 };
  field.width = tree_to_uhwi (is_member ? DECL_SIZE (member) : member);
  field.first = tree_to_uhwi (is_member ? DECL_FIELD_BIT_OFFSET (member)
                                        : TREE_OPERAND (reference, 2))
                % BITS_PER_UNIT;
  field.bytes = CEIL (field.first + field.width, BITS_PER_UNIT);
  if (is_member)
    widen_to_word (body, field, member);
  if (field.bytes <= 16)
    return field;
  refuse (body, DAVIT_REASON_TYPE, "a bit-field of more than 16 bytes");
  return { field.place, 1, 0, 1 };
}

/* Constant tables.  */

struct bounds
{
  widest_int lower, upper;
};

/* Widens KNOWN to the integers of TYPE in the initialiser VALUE.  Returns
   false if it holds anything else.  */
bool
cover_initialiser (tree value, tree type, bounds &known, unsigned &budget)
{
  auto cover = [&] (const widest_int &number) {
    known = { wi::smin (known.lower, number), wi::smax (known.upper, number) };
  };
  if (budget-- == 0)
    return false;
  if (TREE_CODE (value) == INTEGER_CST)
    {
      cover (wi::sext (wi::to_widest (value), TYPE_PRECISION (type)));
      return true;
    }
  if (TREE_CODE (value) == STRING_CST && TYPE_PRECISION (type) == CHAR_BIT)
    {
      for (int i = 0; i < TREE_STRING_LENGTH (value); i++)
        cover (wi::sext (widest_int (int (TREE_STRING_POINTER (value)[i])),
                         CHAR_BIT));
      return true;
    }
  if (TREE_CODE (value) != CONSTRUCTOR)
    return false;
  unsigned i;
  tree element;
  FOR_EACH_CONSTRUCTOR_VALUE (CONSTRUCTOR_ELTS (value), i, element)
    if (!cover_initialiser (element, type, known, budget))
      return false;
  return true;
}

/* The initialiser of the constant array that REFERENCE is an element of.  */
tree
table_initialiser (tree reference)
{
  if (TREE_CODE (reference) != ARRAY_REF)
    return NULL_TREE;
  while (TREE_CODE (reference) == ARRAY_REF)
    reference = TREE_OPERAND (reference, 0);
  if (!VAR_P (reference) || !is_global_var (reference)
      || !TREE_READONLY (reference))
    return NULL_TREE;
  tree initialiser = ctor_for_folding (reference);
  return initialiser == error_mark_node ? NULL_TREE : initialiser;
}

/* VALUE, loaded from REFERENCE, with its range if that is in a table.  */
ir_node *
assume_table_range (activation &body, tree reference, ir_node *value)
{
  tree type = TREE_TYPE (reference), table = table_initialiser (reference);
  bounds known = { 0, 0 }; /* What the initialiser leaves out is zero.  */
  unsigned budget = max_table_size;
  if (!table || !ir_is_int (value->type) || ir_bits (value->type) > 64
      || !cover_initialiser (table, type, known, budget))
    return value;
  return assume_range (body.b, value, known.lower.to_shwi (),
                       known.upper.to_shwi ());
}

/* The value of REFERENCE if it is a fixed part of a constant; or null.  */
tree
known_contents (tree reference)
{
  tree base = get_base_address (reference);
  if (!base || !VAR_P (base) || !is_global_var (base) || !TREE_READONLY (base))
    return NULL_TREE;
  tree value = fold_const_aggregate_ref (reference);
  return value && CONSTANT_CLASS_P (value)
                 && useless_type_conversion_p (TREE_TYPE (reference),
                                               TREE_TYPE (value))
             ? value
             : NULL_TREE;
}

/* Loads and stores.  */

/* A bool is a byte in memory.  */
ir_type
stored_type (ir_type type)
{
  return type == IR_BOOL ? ir_type (IR_I8) : type;
}

void
store_components (activation &body, memory_place place,
                  const components &value)
{
  for (size_t i = 0; i < value.size (); i++)
    {
      ir_type type = stored_type (value[i]->type);
      memory_store (body.b, memory_offset (body.b, place, i * ir_bytes (type)),
                    ir_resize (body.b, IR_ZEXT, type, value[i]));
    }
}

ir_node *
from_stored (activation &body, ir_node *stored, tree type)
{
  return scalar_type (type) == IR_BOOL
             ? ir_binary_imm (body.b, IR_NE, stored, 0)
             : normalise (body, stored, type);
}

components
load_components (activation &body, memory_place place, tree type)
{
  ir_type stored = stored_type (checked_type (body, type));
  components value (component_count (type));
  for (size_t i = 0; i < value.size (); i++)
    value[i] = from_stored (
        body,
        memory_load (body.b, stored,
                     memory_offset (body.b, place, i * ir_bytes (stored))),
        component_type (type));
  return value;
}

/* The part of a register that REFERENCE picks, if that is whole components; or
   nothing.  */
components
pick_components (activation &body, tree reference)
{
  tree type = TREE_TYPE (reference), whole = TREE_OPERAND (reference, 0);
  ir_type from = scalar_type (TREE_TYPE (whole)), to = scalar_type (type);
  if (!is_gimple_val (whole) || TREE_CODE (reference) == ARRAY_REF
      || from == IR_VOID || ir_bits (from) != ir_bits (to)
      || VECTOR_BOOLEAN_TYPE_P (TREE_TYPE (whole)) || is_bit_field (reference))
    return {};
  unsigned first_bit = TREE_CODE (reference) == BIT_FIELD_REF
                           ? tree_to_uhwi (TREE_OPERAND (reference, 2))
                       : TREE_CODE (reference) == IMAGPART_EXPR ? ir_bits (to)
                                                                : 0;
  if (first_bit % ir_bits (to))
    return {};

  components all = value_of (body, whole), value;
  for (unsigned i = 0; i < component_count (type); i++)
    {
      ir_node *component = all[first_bit / ir_bits (to) + i];
      value.push_back (normalise (
          body,
          from == to ? component
                     : ir_convert (body.b, IR_BITCAST, to, component),
          component_type (type)));
    }
  return value;
}

/* Aggregates.  */

ir_node *
size_of (activation &body, tree type)
{
  return byte_count (body, TYPE_SIZE_UNIT (type), NULL_TREE, 0);
}

/* An array that a string sets may be longer than the string.  */
void
copy_string (activation &body, memory_place to, tree type, tree string)
{
  ir_builder *b = body.b;
  memory_layout element = element_layout (b->fn->arena, type);
  int64_t size = int_size_in_bytes (type);
  int64_t given = std::min<int64_t> (size, TREE_STRING_LENGTH (string));
  memory_copy (b, to, address_of (body, string), ir_i64 (b, given), element);
  memory_fill (b, memory_offset (b, to, given), ir_const (b->fn, IR_I8, 0),
               ir_i64 (b, size - given), element);
}

} // namespace

memory_place
temporary (activation &body, ir_block *block, tree type, const char *name)
{
  ir_node *bytes = size_of (body, type);
  return { ir_local_in (body.job.fn, block, bytes->imm, name), name };
}

/* Copies of a local may lie end to end, from an address that is aligned to
   IR_LOCAL_ALIGNMENT.  */
void
require_alignment (activation &body, ir_node *local, unsigned bytes)
{
  const ir_node *size = ir_operand (local, 0);
  if (bytes > IR_LOCAL_ALIGNMENT
      || (size->op == IR_CONST ? size->imm % bytes != 0
                               : bytes > sizeof (int64_t)))
    body.job.aligned_locals.emplace_back (local, bytes);
}

void
align_locals (translation &job)
{
  for (const auto &wanted : job.aligned_locals)
    {
      ir_node *local = wanted.first;
      if (local->block && object_find_use (job.fn, local).escapes)
        object_align (job.fn, local, wanted.second);
    }
}

ir_node *
assume_range (ir_builder *b, ir_node *value, int64_t lower, int64_t upper)
{
  ir_node *operands[] = { value, ir_const (b->fn, value->type, lower),
                          ir_const (b->fn, value->type, upper) };
  return ir_emit (b, IR_ASSUME, value->type, ARRAY_SIZE (operands), operands);
}

memory_place
address_of (activation &body, tree reference)
{
  return { reference_address (body, reference),
           source_name (body.job.fn->arena, reference) };
}

components
load_reference (activation &body, tree reference)
{
  tree type = TREE_TYPE (reference);
  if (tree constant = known_contents (reference))
    return value_of (body, constant);
  if (handled_component_p (reference))
    {
      components value = pick_components (body, reference);
      if (!value.empty ())
        return value;
    }
  if (is_bit_field (reference))
    return { from_stored (
        body,
        bit_field_load (body.b, locate_bit_field (body, reference),
                        extension_of (type),
                        stored_type (checked_type (body, type))),
        type) };
  components value
      = load_components (body, address_of (body, reference), type);
  value[0] = assume_table_range (body, reference, value[0]);
  return value;
}

void
store_reference (activation &body, tree reference, const components &value)
{
  if (is_bit_field (reference))
    bit_field_store (body.b, locate_bit_field (body, reference), value[0]);
  else
    store_components (body, address_of (body, reference), value);
}

void
copy_aggregate (activation &body, memory_place to, tree type, tree source)
{
  ir_builder *b = body.b;
  ir_node *bytes = nullptr;
  if (TREE_CODE (source) == WITH_SIZE_EXPR)
    {
      bytes = scalar_as (body, sizetype, TREE_OPERAND (source, 1));
      source = TREE_OPERAND (source, 0);
    }
  else
    bytes = size_of (body, type);

  /* GCC makes an array of bytes of what memcpy is given.  */
  bool is_bytes = TREE_CODE (source) == MEM_REF
                  && TREE_CODE (type) == ARRAY_TYPE
                  && TREE_TYPE (type) == unsigned_char_type_node
                  && TREE_CODE (TREE_OPERAND (source, 0)) == ADDR_EXPR
                  && integer_zerop (TREE_OPERAND (source, 1));
  tree parts = is_bytes
                   ? TREE_TYPE (TREE_OPERAND (TREE_OPERAND (source, 0), 0))
                   : type;
  memory_layout element = element_layout (b->fn->arena, parts);
  if (TREE_CODE (source) == CONSTRUCTOR)
    memory_fill (b, to, ir_const (b->fn, IR_I8, 0), bytes, element);
  else if (TREE_CODE (source) == STRING_CST)
    copy_string (body, to, type, source);
  else
    memory_copy (b, to, address_of (body, source), bytes, element);
}

void
copy_from_temporary (activation &body, tree target, memory_place from)
{
  tree type = TREE_TYPE (target);
  memory_place to = address_of (body, target);
  memory_copy (body.b, to, from, size_of (body, type),
               element_layout (body.job.fn->arena, type));
}

} // namespace davit
