/* The registers of an entry, and the names of its values.
   SPDX-License-Identifier: GPL-3.0-or-later

   ptxas allocates the real registers, and drops the moves that it can.  */

#include <inttypes.h>
#include <stdarg.h>

#include "codegen/ptx/emit.h"

static const struct
{
  const char *prefix, *type;
} classes[REGISTER_CLASSES] = {
  [REGISTER_PREDICATE] = { "p", "pred" }, [REGISTER_HALF] = { "h", "b16" },
  [REGISTER_WORD] = { "r", "b32" },       [REGISTER_LONG] = { "rd", "b64" },
  [REGISTER_FLOAT] = { "f", "f32" },      [REGISTER_DOUBLE] = { "fd", "f64" },
};

static register_class
class_of (ir_type type)
{
  static const register_class of[IR_SCALAR_COUNT]
      = { [IR_BOOL] = REGISTER_PREDICATE, [IR_I8] = REGISTER_WORD,
          [IR_I16] = REGISTER_WORD,       [IR_I32] = REGISTER_WORD,
          [IR_I64] = REGISTER_LONG,       [IR_PTR] = REGISTER_LONG,
          [IR_F16] = REGISTER_HALF,       [IR_F32] = REGISTER_FLOAT,
          [IR_F64] = REGISTER_DOUBLE };
  return of[part_type (type)];
}

void
put (entry_writer *w, const char *format, ...)
{
  char line[256];
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (line, sizeof line, format, arguments);
  va_end (arguments);
  VEC_PUSH (w->arena, w->code, arena_printf (w->arena, "  %s;", line));
}

const char *
register_type (ir_type type)
{
  return classes[class_of (type)].type;
}

const char *
new_register (entry_writer *w, ir_type type)
{
  register_class kind = class_of (type);
  return arena_printf (w->arena, "%%%s%u", classes[kind].prefix,
                       w->registers[kind]++);
}

void
declare_registers (entry_writer *w, text_lines *lines)
{
  for (unsigned i = 0; i < REGISTER_CLASSES; i++)
    if (w->registers[i])
      VEC_PUSH (w->arena, *lines,
                arena_printf (w->arena, "  .reg .%s %%%s<%u>;",
                              classes[i].type, classes[i].prefix,
                              w->registers[i]));
}

#define PUT_AT_START(w, ...)                                                  \
  VEC_PUSH ((w)->arena, (w)->prologue, arena_printf ((w)->arena, __VA_ARGS__))

/* Only some instructions take a constant predicate, half or address, so those
   get a register.  */
static const char *
constant_name (entry_writer *w, ir_type type, uint64_t bits)
{
  if (type == IR_F32)
    return arena_printf (w->arena, "0f%08" PRIX32, (uint32_t)bits);
  if (type == IR_F64)
    return arena_printf (w->arena, "0d%016" PRIX64, bits);
  if (ir_is_int (type))
    return bits == 1ull << 63
               ? "0x8000000000000000"
               : arena_printf (w->arena, "%" PRId64, (int64_t)bits);
  const char *name = new_register (w, type);
  if (type == IR_BOOL)
    PUT_AT_START (w, "  setp.ne.u32 %s, %u, 0;", name, (unsigned)bits);
  else
    PUT_AT_START (w, "  mov.%s %s, 0x%" PRIx64 ";", register_type (type), name,
                  (uint64_t)ir_unsigned (type, bits));
  return name;
}

/* Each part has 4 or 8 bytes in the parameter.  */
static const char *
captured_name (entry_writer *w, ir_node *value, unsigned part)
{
  ir_type type = part_type (value->type);
  unsigned bytes = ir_bits (type) == 64 ? 8 : 4;
  unsigned offset = (w->parameter_bytes + bytes - 1) / bytes * bytes;
  w->parameter_bytes = offset + bytes;
  VEC_PUSH (w->arena, w->captures, (capture){ value, part, offset });

  ir_type stored = type == IR_BOOL ? IR_I32 : type;
  const char *name = new_register (w, stored);
  PUT_AT_START (w, "  ld.param.%s %s, [values+%u];", register_type (stored),
                name, offset);
  if (type != IR_BOOL)
    return name;
  const char *predicate = new_register (w, IR_BOOL);
  PUT_AT_START (w, "  setp.ne.u32 %s, %s, 0;", predicate, name);
  return predicate;
}

static const char *
new_name (entry_writer *w, ir_node *value, unsigned part)
{
  if (value->op == IR_CONST || value->op == IR_UNDEF)
    return constant_name (w, part_type (value->type),
                          (uint64_t)(value->type == IR_I128
                                         ? value->imm >> 64 * part
                                         : value->imm));
  return ir_is_inside (value, w->launch) ? new_register (w, value->type)
                                         : captured_name (w, value, part);
}

static const char **
names_of (entry_writer *w, const ir_node *value)
{
  const char **names = ir_map_get (&w->names, value);
  if (!names)
    {
      names = ARENA_ARRAY (w->arena, const char *, part_count (value->type));
      ir_map_put (&w->names, value, names);
    }
  return names;
}

const char *
part_name (entry_writer *w, ir_node *value, unsigned index)
{
  const char **names = names_of (w, value);
  if (!names[index])
    names[index] = new_name (w, value, index);
  return names[index];
}

void
share_registers (entry_writer *w, ir_node *value, ir_node *other)
{
  ir_map_put (&w->names, value, names_of (w, other));
}

/* The register of a carried value is written again while copies of it may
   still be needed.  */
void
copy_part (entry_writer *w, ir_node *value, unsigned index, ir_node *source,
           unsigned from)
{
  const char *name = part_name (w, source, from);
  if (*name == '%' && source->op != IR_ARG)
    names_of (w, value)[index] = name;
  else
    put (w, "mov.%s %s, %s", register_type (value->type),
         part_name (w, value, index), name);
}
