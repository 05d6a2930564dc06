/* GCC's types, constants and locations in the kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "passes/outline/types.h"

#include <builtins.h>
#include <file-prefix-map.h>

namespace davit
{
namespace
{

/* An element with more scalars than this is moved as plain integers.  */
const unsigned max_pieces = 64;
const unsigned max_name_depth = 8;

ir_type
integer_type (tree type)
{
  if (TREE_CODE (type) == BOOLEAN_TYPE && TYPE_PRECISION (type) == 1
      && TYPE_UNSIGNED (type))
    return IR_BOOL;
  HOST_WIDE_INT bytes = int_size_in_bytes (type);
  return bytes > 0 && bytes <= 16 && pow2p_hwi (bytes)
             ? ir_int_type (bytes * BITS_PER_UNIT)
             : ir_type (IR_VOID);
}

ir_type
float_type (tree type)
{
  const real_format *format = REAL_MODE_FORMAT (TYPE_MODE (type));
  if (format->b != 2 || !format->has_inf)
    return IR_VOID;
  for (ir_type scalar = IR_VOID; scalar < IR_SCALAR_COUNT; scalar++)
    if (ir_is_float (scalar) && int (ir_info (scalar)->digits) == format->p)
      return scalar;
  return IR_VOID;
}

/* Layouts.  */

void add_pieces (arena *, memory_layout &, tree type, int64_t offset);

void
add_repeated (arena *memory, memory_layout &layout, tree type, int64_t offset)
{
  int64_t end = offset + int_size_in_bytes (type);
  int64_t step = int_size_in_bytes (TREE_TYPE (type));
  for (; step > 0 && offset < end && layout.pieces.count <= max_pieces;
       offset += step)
    add_pieces (memory, layout, TREE_TYPE (type), offset);
}

void
add_fields (arena *memory, memory_layout &layout, tree type, int64_t offset)
{
  int64_t done = offset;
  for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
    {
      if (TREE_CODE (field) != FIELD_DECL)
        continue;
      int64_t size = int_size_in_bytes (TREE_TYPE (field));
      if (DECL_BIT_FIELD_TYPE (field) || size <= 0)
        continue;
      int64_t start = offset + int_byte_position (field);
      memory_cover (memory, &layout, done, start);
      add_pieces (memory, layout, TREE_TYPE (field), start);
      done = start + size;
    }
  memory_cover (memory, &layout, done, offset + int_size_in_bytes (type));
}

void
add_pieces (arena *memory, memory_layout &layout, tree type, int64_t offset)
{
  int64_t size = int_size_in_bytes (type);
  ir_type scalar = scalar_type (type);
  if (size > int64_t (max_pieces * sizeof (int64_t)))
    memory_cover (memory, &layout, 0, (max_pieces + 1) * sizeof (int64_t));
  else if (TREE_CODE (type) == RECORD_TYPE)
    add_fields (memory, layout, type, offset);
  else if (TREE_CODE (type) == ARRAY_TYPE || component_type (type) != type)
    add_repeated (memory, layout, type, offset);
  /* A long double is copied with its unused bytes.  */
  else if (scalar == IR_VOID || scalar == IR_BOOL || scalar == IR_FLONG)
    memory_cover (memory, &layout, offset, offset + size);
  else
    VEC_PUSH (memory, layout.pieces, memory_piece{ offset, scalar });
}

/* Names.  */

const char *
declared_name (tree decl)
{
  return DECL_NAME (decl) && !DECL_ARTIFICIAL (decl)
             ? IDENTIFIER_POINTER (DECL_NAME (decl))
             : "";
}

std::string trace_name (tree operand, unsigned depth);

/* A temporary is named after what it copies, offsets or loads.  */
std::string
trace_ssa_name (tree name, unsigned depth)
{
  if (SSA_NAME_VAR (name) && *declared_name (SSA_NAME_VAR (name)))
    return declared_name (SSA_NAME_VAR (name));
  gassign *definition = safe_dyn_cast<gassign *> (SSA_NAME_DEF_STMT (name));
  if (!definition || !POINTER_TYPE_P (TREE_TYPE (name)))
    return "";
  return trace_name (gimple_assign_rhs1 (definition), depth + 1);
}

std::string
trace_member_name (tree reference, unsigned depth)
{
  tree whole = TREE_OPERAND (reference, 0);
  std::string base = trace_name (whole, depth + 1);
  const char *member = declared_name (TREE_OPERAND (reference, 1));
  if (base.empty () || !*member)
    return base + member;
  return base + (TREE_CODE (whole) == MEM_REF ? "->" : ".") + member;
}

std::string
trace_name (tree operand, unsigned depth)
{
  if (depth > max_name_depth)
    return "";
  if (DECL_P (operand))
    return declared_name (operand);
  if (TREE_CODE (operand) == SSA_NAME)
    return trace_ssa_name (operand, depth);
  if (TREE_CODE (operand) == COMPONENT_REF)
    return trace_member_name (operand, depth);
  if (handled_component_p (operand) || TREE_CODE (operand) == MEM_REF
      || TREE_CODE (operand) == ADDR_EXPR)
    return trace_name (TREE_OPERAND (operand, 0), depth + 1);
  return "";
}

} // namespace

unsigned
component_count (tree type)
{
  unsigned HOST_WIDE_INT count = 1;
  if (VECTOR_TYPE_P (type) && TYPE_VECTOR_SUBPARTS (type).is_constant (&count))
    return count;
  return TREE_CODE (type) == COMPLEX_TYPE ? 2 : 1;
}

tree
component_type (tree type)
{
  bool has_components = TREE_CODE (type) == COMPLEX_TYPE
                        || (VECTOR_TYPE_P (type)
                            && TYPE_VECTOR_SUBPARTS (type).is_constant ());
  return has_components ? TREE_TYPE (type) : type;
}

tree
component_of (tree whole, unsigned index)
{
  tree type = component_type (TREE_TYPE (whole));
  if (TREE_CODE (TREE_TYPE (whole)) == COMPLEX_TYPE)
    return fold_build1 (index ? IMAGPART_EXPR : REALPART_EXPR, type, whole);
  if (!VECTOR_TYPE_P (TREE_TYPE (whole)))
    return whole;
  unsigned bits = vector_element_bits (TREE_TYPE (whole));
  return build3 (BIT_FIELD_REF, type, whole, bitsize_int (bits),
                 bitsize_int (index * bits));
}

tree
join_components (tree type, const std::vector<tree> &parts)
{
  if (TREE_CODE (type) == COMPLEX_TYPE)
    return build2 (COMPLEX_EXPR, type, parts[0], parts[1]);
  if (!VECTOR_TYPE_P (type))
    return parts[0];
  vec<constructor_elt, va_gc> *elements = nullptr;
  for (tree part : parts)
    CONSTRUCTOR_APPEND_ELT (elements, NULL_TREE, part);
  return build_constructor (type, elements);
}

ir_type
scalar_type (tree type)
{
  type = component_type (type);
  if (INTEGRAL_TYPE_P (type))
    return integer_type (type);
  if (SCALAR_FLOAT_TYPE_P (type))
    return float_type (type);
  if (POINTER_TYPE_P (type)
      && ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (type))))
    return IR_PTR;
  return IR_VOID;
}

tree
tree_type (ir_type type)
{
  switch (type)
    {
    case IR_BOOL:
      return boolean_type_node;
    case IR_PTR:
      return ptr_type_node;
    case IR_F16:
      return float16_type_node;
    case IR_F32:
      return float_type_node;
    case IR_F64:
      return double_type_node;
    case IR_FLONG:
      return long_double_type_node;
    default:
      return build_nonstandard_integer_type (ir_bits (type), true);
    }
}

ir_op
extension_of (tree type)
{
  return TYPE_UNSIGNED (component_type (type)) ? IR_ZEXT : IR_SEXT;
}

ir_node *
scalar_constant (ir_function *fn, tree value)
{
  ir_uint bits = 0;
  if (TREE_CODE (value) == REAL_CST)
    native_encode_expr (value, reinterpret_cast<unsigned char *> (&bits),
                        sizeof bits);
  else
    for (int i = 1; i >= 0; i--)
      bits = bits << 64 | uint64_t (wi::to_widest (value).elt (i));
  return ir_const (fn, scalar_type (TREE_TYPE (value)), ir_int (bits));
}

tree
raw_access (tree pointer, int64_t offset, tree type)
{
  tree any = build_pointer_type_for_mode (char_type_node, ptr_mode, true);
  if (get_pointer_alignment (pointer) < TYPE_ALIGN (type)
      || offset % TYPE_ALIGN_UNIT (type))
    type = build_aligned_type (type, BITS_PER_UNIT);
  return build2 (MEM_REF, type, pointer, build_int_cst (any, offset));
}

memory_layout
element_layout (arena *memory, tree type)
{
  type = strip_array_types (type);
  memory_layout layout = {};
  if (!COMPLETE_TYPE_P (type) || int_size_in_bytes (type) <= 0)
    return layout;
  layout.size = int_size_in_bytes (type);
  add_pieces (memory, layout, type, 0);
  return layout.pieces.count <= max_pieces ? layout : memory_layout{};
}

ir_location
source_location (arena *memory, location_t location)
{
  expanded_location place = expand_location (location);
  if (!place.file || place.line <= 0)
    return {};
  return { arena_strdup (memory, remap_macro_filename (place.file)),
           unsigned (place.line), unsigned (place.column) };
}

const char *
source_name (arena *memory, tree operand)
{
  std::string name = trace_name (operand, 0);
  return name.empty () ? nullptr : arena_strdup (memory, name.c_str ());
}

} // namespace davit
