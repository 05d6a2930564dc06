/* What x86's instructions on XMM registers do.
   SPDX-License-Identifier: GPL-3.0-or-later

   Their names are regular: an optional `v', a stem, and mostly `s' or `p' for
   one element or all, with `s' or `d' for their type.  */

#include <string.h>

#include "math/lift/machine.h"

enum
{
  /* Rounding to nearest, with every trap masked.  Variants run only so.  */
  USUAL_MXCSR = 0x1f80
};

/* One instruction, with its operands read.  */
typedef struct operation
{
  machine *m;
  graph *g;
  const instruction *at;
  const char *name;
  unsigned code; /* From the table below.  */
  ir_type type;
  unsigned elements;
  unsigned sources; /* How many operands come before any immediate.  */
  unsigned immediate;
  contents left, right;
  contents result; /* It starts as LEFT.  */
} operation;

static term *
left_at (const operation *o, unsigned index)
{
  return get_element (o->g, &o->left, o->type, index);
}

static term *
right_at (const operation *o, unsigned index)
{
  return get_element (o->g, &o->right, o->type, index);
}

static bool
finish (operation *o)
{
  return write_operand (o->m, o->at, 0, &o->result);
}

static void
clear_from (operation *o, unsigned first_word)
{
  for (unsigned i = first_word; i < XMM_WORDS; i++)
    set_element (&o->result, IR_I32, i, term_constant (o->g, IR_I32, 0));
}

/* Moves.  */

/* CODE words, and then zeros.  */
static bool
move (operation *o)
{
  o->result = o->right;
  clear_from (o, o->code);
  return finish (o);
}

static bool
move_scalar (operation *o)
{
  const ZydisDecodedOperand *operands = o->at->operands;
  o->code = ir_bits (o->type) / 32;
  if (operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY
      || operands[1].type == ZYDIS_OPERAND_TYPE_MEMORY)
    return move (o);
  memcpy (o->result.words, o->right.words, o->code * sizeof (word));
  return finish (o);
}

/* Each hexadecimal digit of CODE picks a word of LEFT and RIGHT, laid end to
   end.  */
static bool
pick_words (operation *o)
{
  for (unsigned i = 0; i < XMM_WORDS; i++)
    {
      unsigned pick = o->code >> 4 * (XMM_WORDS - 1 - i) & 7;
      o->result.words[i]
          = (pick < XMM_WORDS ? &o->left : &o->right)->words[pick % XMM_WORDS];
    }
  return finish (o);
}

/* Between memory and the half number CODE of a register.  */
static bool
move_half (operation *o)
{
  if (o->at->operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY)
    o->code = o->code ? 0x6767 : 0x4545;
  else
    o->code = o->code ? 0x0145 : 0x4523;
  return pick_words (o);
}

static bool
shuffle (operation *o)
{
  unsigned picks = o->immediate;
  if (o->type == IR_F64)
    o->code = (picks & 1 ? 0x2300 : 0x0100) | (picks & 2 ? 0x67 : 0x45);
  else
    o->code = (picks & 3) << 12 | (picks >> 2 & 3) << 8 | (picks >> 4 & 3) << 4
              | picks >> 6 | 0x44;
  return pick_words (o);
}

static bool
store_mxcsr (operation *o)
{
  return write_integer (o->m, o->at, 0,
                        term_constant (o->g, IR_I32, USUAL_MXCSR));
}

/* Bits.  */

static bool
has_equal_sources (const operation *o)
{
  const ZydisDecodedOperand *last = &o->at->operands[o->sources - 1];
  return last->type == ZYDIS_OPERAND_TYPE_REGISTER
         && last->reg.value == last[-1].reg.value;
}

/* Does CODE on element INDEX of the integer TYPE.  IR_SUB stands for `andn'.
 */
static term *
combine_bits (const operation *o, ir_type type, unsigned index)
{
  term *left = get_element (o->g, &o->left, type, index);
  term *right = get_element (o->g, &o->right, type, index);
  return o->code == IR_SUB
             ? term_binary (o->g, IR_AND, term_not (o->g, left), right)
             : term_binary (o->g, (ir_op)o->code, left, right);
}

/* The name's type says little, so each half keeps the type that it has.  */
static bool
bitwise (operation *o)
{
  for (unsigned half = 0; half < 2; half++)
    {
      term *wide = is_wide_element (&o->left, half)
                           || is_wide_element (&o->right, half)
                       ? combine_bits (o, IR_I64, half)
                       : NULL;
      set_element (&o->result, IR_I64, half, wide);
      for (unsigned i = 2 * half; !wide && i < 2 * half + 2; i++)
        set_element (&o->result, IR_I32, i, combine_bits (o, IR_I32, i));
    }
  if (o->code == IR_XOR && has_equal_sources (o))
    clear_from (o, 0);
  return finish (o);
}

/* The mask is the last operand, or else a hidden one.  */
static bool
blend (operation *o)
{
  unsigned last = o->at->decoded.operand_count - 1;
  contents mask = read_operand (o->m, o->at, last);
  o->left = read_operand (o->m, o->at, last - 2);
  o->right = read_operand (o->m, o->at, last - 1);
  for (unsigned i = 0; i < o->elements; i++)
    {
      term *sign
          = get_element (o->g, &mask, ir_int_type (ir_bits (o->type)), i);
      set_element (&o->result, o->type, i,
                   term_select (o->g, term_binary_imm (o->g, IR_SLT, sign, 0),
                                right_at (o, i), left_at (o, i)));
    }
  return finish (o);
}

/* Arithmetic.  */

static term *
compared (const operation *o, term *left, term *right)
{
  static const ir_op ops[] = { IR_FEQ, IR_FLT, IR_FLE, IR_FUNORD };
  term *test = term_binary (o->g, ops[o->immediate % 4], left, right);
  if (o->immediate >= 8)
    return NULL;
  return term_convert (o->g, IR_SEXT, ir_int_type (ir_bits (o->type)),
                       o->immediate & 4 ? term_not (o->g, test) : test);
}

static term *
arithmetic_at (const operation *o, term *left, term *right)
{
  static const ir_op roundings[] = { IR_RINT, IR_FLOOR, IR_CEIL, IR_FTRUNC };
  graph *g = o->g;
  switch (o->code)
    {
    case IR_SQRT:
      return term_unary (g, IR_SQRT, right);
    case IR_RINT:
      return term_unary (g, roundings[o->immediate & 4 ? 0 : o->immediate % 4],
                         right);
    case IR_FMIN:
      return term_select (g, term_binary (g, IR_FLT, left, right), left,
                          right);
    case IR_FMAX:
      return term_select (g, term_binary (g, IR_FLT, right, left), left,
                          right);
    case IR_FEQ:
      return compared (o, left, right);
    default:
      return term_binary (g, (ir_op)o->code, left, right);
    }
}

static bool
arithmetic (operation *o)
{
  for (unsigned i = 0; i < o->elements; i++)
    set_element (&o->result, o->type, i,
                 arithmetic_at (o, left_at (o, i), right_at (o, i)));
  return finish (o);
}

/* The three digits of the name are the operands: two factors and an addend. */
static bool
fuse (operation *o)
{
  const char *digits = strpbrk (o->name, "123");
  contents parts[3];
  for (unsigned i = 0; i < 3; i++)
    parts[i] = read_operand (o->m, o->at, (unsigned)(digits[i] - '1'));
  o->result = read_operand (o->m, o->at, 0);
  for (unsigned i = 0; i < o->elements; i++)
    set_element (&o->result, o->type, i,
                 term_fma (o->g, o->code,
                           get_element (o->g, &parts[0], o->type, i),
                           get_element (o->g, &parts[1], o->type, i),
                           get_element (o->g, &parts[2], o->type, i)));
  return finish (o);
}

static bool
set_conditions (operation *o)
{
  graph *g = o->g;
  term *left = left_at (o, 0), *right = right_at (o, 0);
  term **conditions = o->m->conditions;
  memset (conditions, 0, sizeof o->m->conditions);
  conditions[IF_PARITY] = term_binary (g, IR_FUNORD, left, right);
  conditions[IF_EQUAL] = term_binary (g, IR_OR, conditions[IF_PARITY],
                                      term_binary (g, IR_FEQ, left, right));
  conditions[IF_BELOW] = term_not (g, term_binary (g, IR_FLE, right, left));
  conditions[IF_BELOW_OR_EQUAL]
      = term_not (g, term_binary (g, IR_FLT, right, left));
  return true;
}

/* Conversions.  */

static bool
from_integer (operation *o)
{
  set_element (&o->result, o->type, 0,
               term_convert (o->g, IR_SITOF, o->type,
                             read_integer (o->m, o->at, o->sources - 1)));
  return finish (o);
}

/* CODE is the float's type.  */
static bool
to_integer (operation *o)
{
  term *value = get_element (o->g, &o->right, o->code, 0);
  if (strncmp (o->name, "cvtt", 4) != 0)
    value = term_unary (o->g, IR_RINT, value);
  return write_integer (o->m, o->at, 0,
                        term_convert (o->g, IR_FTOSI,
                                      ir_int_type (o->at->operands[0].size),
                                      value));
}

static bool
change_precision (operation *o)
{
  ir_type from = o->type == IR_F32 ? IR_F64 : IR_F32;
  if (o->elements > 1)
    clear_from (o, 2);
  for (unsigned i = 0; i < o->elements && i < 2; i++)
    set_element (&o->result, o->type, i,
                 term_convert (o->g, IR_FCONVERT, o->type,
                               get_element (o->g, &o->right, from, i)));
  return finish (o);
}

/* In a name, `*' stands for the two letters at its end, and `#' for the three
   digits of an FMA.  */
static const struct form
{
  const char *name;
  bool (*execute) (operation *);
  unsigned code;
} forms[] = {
  { "movss", move_scalar, 0 },
  { "movsd", move_scalar, 0 },
  { "movd", move, 1 },
  { "movq", move, 2 },
  { "mova*", move, 4 },
  { "movu*", move, 4 },
  { "movdqa", move, 4 },
  { "movdqu", move, 4 },
  { "movddup", pick_words, 0x4545 },
  { "movshdup", pick_words, 0x5577 },
  { "movsldup", pick_words, 0x4466 },
  { "movhlps", pick_words, 0x6723 },
  { "movlhps", pick_words, 0x0145 },
  { "movl*", move_half, 0 },
  { "movh*", move_half, 1 },
  { "unpcklpd", pick_words, 0x0145 },
  { "unpckhpd", pick_words, 0x2367 },
  { "unpcklps", pick_words, 0x0415 },
  { "unpckhps", pick_words, 0x2637 },
  { "shuf*", shuffle, 0 },
  { "stmxcsr", store_mxcsr, 0 },
  { "and*", bitwise, IR_AND },
  { "andn*", bitwise, IR_SUB },
  { "or*", bitwise, IR_OR },
  { "xor*", bitwise, IR_XOR },
  { "pand", bitwise, IR_AND },
  { "pandn", bitwise, IR_SUB },
  { "por", bitwise, IR_OR },
  { "pxor", bitwise, IR_XOR },
  { "blendv*", blend, 0 },
  { "add*", arithmetic, IR_FADD },
  { "sub*", arithmetic, IR_FSUB },
  { "mul*", arithmetic, IR_FMUL },
  { "div*", arithmetic, IR_FDIV },
  { "sqrt*", arithmetic, IR_SQRT },
  { "round*", arithmetic, IR_RINT },
  { "min*", arithmetic, IR_FMIN },
  { "max*", arithmetic, IR_FMAX },
  { "cmp*", arithmetic, IR_FEQ },
  { "fmadd#*", fuse, 0 },
  { "fmsub#*", fuse, NEGATED_ADDEND },
  { "fnmadd#*", fuse, NEGATED_PRODUCT },
  { "fnmsub#*", fuse, NEGATED_PRODUCT | NEGATED_ADDEND },
  { "comi*", set_conditions, 0 },
  { "ucomi*", set_conditions, 0 },
  { "cvtsi2*", from_integer, 0 },
  { "cvtss2si", to_integer, IR_F32 },
  { "cvtsd2si", to_integer, IR_F64 },
  { "cvttss2si", to_integer, IR_F32 },
  { "cvttsd2si", to_integer, IR_F64 },
  { "cvtss2sd", change_precision, 0 },
  { "cvtsd2ss", change_precision, 0 },
  { "cvtps2pd", change_precision, 0 },
  { "cvtpd2ps", change_precision, 0 },
};

static bool
has_form (const char *name, const char *pattern)
{
  if (*pattern == '*')
    return strlen (name) == 2 && strchr ("sp", name[0])
           && strchr ("sd", name[1]);
  if (*pattern == '#')
    return strspn (name, "123") == 3 && has_form (name + 3, pattern + 1);
  return *name == *pattern && (!*name || has_form (name + 1, pattern + 1));
}

static operation
read_operation (machine *m, const instruction *at, const char *name)
{
  const char *suffix = name + strlen (name) - 2;
  operation o = { m,
                  m->graph,
                  at,
                  name,
                  .type = IR_F32,
                  .elements = 1,
                  .sources = at->decoded.operand_count_visible };
  if (suffix[1] == 'd')
    o.type = IR_F64;
  if (suffix[0] == 'p')
    o.elements = XMM_WORDS * 32 / ir_bits (o.type);
  if (at->operands[o.sources - 1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
    o.immediate = (uint8_t)at->operands[--o.sources].imm.value.u;
  o.result = o.left = read_operand (m, at, o.sources > 2);
  o.right = read_operand (m, at, o.sources - 1);
  return o;
}

bool
execute_sse (machine *m, const instruction *at)
{
  const ZydisDecodedInstruction *decoded = &at->decoded;
  const char *name = ZydisMnemonicGetString (decoded->mnemonic);
  bool is_vex = decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_VEX;
  /* Two instructions on strings share their names, and show no operands.  */
  if (!decoded->operand_count_visible
      || (!is_vex && decoded->encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY)
      || decoded->avx.vector_length > 128)
    return false;
  name += is_vex && *name == 'v';
  for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
    if (has_form (name, forms[i].name))
      {
        operation o = read_operation (m, at, name);
        o.code = forms[i].code;
        return forms[i].execute (&o);
      }
  return false;
}
