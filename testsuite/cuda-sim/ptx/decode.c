/* Decodes one instruction, and checks it against the tables of forms.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ptx/reader.h"

#include <ctype.h>
#include <fenv.h>
#include <stdio.h>
#include <string.h>

static const struct suffix
{
  const char *name;
  enum modifier modifier;
  int value;
} suffixes[] = {
  { "rn", ROUND, FE_TONEAREST },
  { "rz", ROUND, FE_TOWARDZERO },
  { "rm", ROUND, FE_DOWNWARD },
  { "rp", ROUND, FE_UPWARD },
  { "rni", ROUND_WHOLE, FE_TONEAREST },
  { "rzi", ROUND_WHOLE, FE_TOWARDZERO },
  { "rmi", ROUND_WHOLE, FE_DOWNWARD },
  { "rpi", ROUND_WHOLE, FE_UPWARD },
  { "ftz", FTZ, 0 },
  { "sat", SAT, 0 },
  { "cc", CARRY_OUT, 0 },
  { "global", SPACE, SPACE_GLOBAL },
  { "const", SPACE, SPACE_GLOBAL },
  { "shared", SPACE, SPACE_SHARED },
  { "local", SPACE, SPACE_LOCAL },
  { "param", SPACE, SPACE_GENERIC },
  { "v2", VECTOR, 2 },
  { "v4", VECTOR, 4 },
  { "nc", NONCOHERENT, 0 },
  { "volatile", ORDERED, 0 },
  { "relaxed", ORDERED, 0 },
  { "acquire", ORDERED, true },
  { "release", ORDERED, true },
  { "acq_rel", ORDERED, true },
  { "sc", ORDERED, 0 },
  { "cta", ORDERED, 0 },
  { "gl", ORDERED, 0 },
  { "gpu", ORDERED, 0 },
  { "sys", ORDERED, 0 },
  { "ca", HINT, 0 },
  { "cg", HINT, 0 },
  { "cs", HINT, 0 },
  { "lu", HINT, 0 },
  { "cv", HINT, 0 },
  { "wb", HINT, 0 },
  { "wt", HINT, 0 },
  { "eq", COMPARE, EQUAL },
  { "ne", COMPARE, LESS | GREATER },
  { "lt", COMPARE, LESS },
  { "le", COMPARE, LESS | EQUAL },
  { "gt", COMPARE, GREATER },
  { "ge", COMPARE, GREATER | EQUAL },
  { "lo", COMPARE, LESS },
  { "ls", COMPARE, LESS | EQUAL },
  { "hi", COMPARE, GREATER },
  { "hs", COMPARE, GREATER | EQUAL },
  { "equ", COMPARE, UNORDERED | EQUAL },
  { "neu", COMPARE, UNORDERED | LESS | GREATER },
  { "ltu", COMPARE, UNORDERED | LESS },
  { "leu", COMPARE, UNORDERED | LESS | EQUAL },
  { "gtu", COMPARE, UNORDERED | GREATER },
  { "geu", COMPARE, UNORDERED | GREATER | EQUAL },
  { "num", COMPARE, LESS | EQUAL | GREATER },
  { "nan", COMPARE, UNORDERED },
};

/* An instruction that is being read, and the registers that it names.  */
struct draft
{
  struct instruction instruction;
  char name[64]; /* Without types and modifiers.  */
  struct symbol *results[4], *sources[MOST_SOURCES];
};

void
emit (struct reader *reader, const struct instruction *instruction)
{
  struct module *module = reader->module;
  if (module->code_count == reader->code_room)
    {
      reader->code_room = 2 * reader->code_room + 64;
      module->code = reallocate (module->code,
                                 reader->code_room * sizeof *module->code);
    }
  module->code[module->code_count++] = *instruction;
}

/* Mnemonics.  */

static bool
apply_suffix (struct draft *draft, const char *word)
{
  struct instruction *in = &draft->instruction;
  const struct suffix *suffix = suffixes, *end = suffixes + LENGTH (suffixes);
  while (suffix < end && strcmp (suffix->name, word) != 0)
    suffix++;
  if (suffix == end
      || (suffix->modifier == COMPARE && strncmp (draft->name, "set", 3) != 0))
    return false;
  in->modifiers |= suffix->modifier;
  if (suffix->modifier & (ROUND | ROUND_WHOLE))
    in->rounding = suffix->value;
  else if (suffix->modifier == SPACE)
    in->space = suffix->value;
  else if (suffix->modifier == VECTOR)
    in->elements = suffix->value;
  else if (suffix->modifier == COMPARE)
    in->outcomes = suffix->value;
  else if (suffix->modifier == ORDERED)
    in->synchronises |= suffix->value;
  return true;
}

static void
split_mnemonic (struct draft *draft, const char *mnemonic)
{
  struct instruction *in = &draft->instruction;
  char copy[sizeof draft->name], *rest, *end = draft->name;
  snprintf (copy, sizeof copy, "%s", mnemonic);
  in->space = SPACE_GENERIC;
  end = stpcpy (end, strtok_r (copy, ".", &rest));
  for (const char *word; (word = strtok_r (NULL, ".", &rest));)
    if (type_named (word))
      *(in->type ? &in->second_type : &in->type) = type_named (word);
    else if (!apply_suffix (draft, word))
      end = stpcpy (stpcpy (end, "."), word);
}

static bool
form_fits (const struct form *form, const struct draft *draft)
{
  const struct instruction *in = &draft->instruction;
  return type_in (in->type, form->types)
         && strcmp (form->name, draft->name) == 0
         && !(in->modifiers & ~form->modifiers)
         && !(form->modifiers & COMPARE & ~in->modifiers)
         && (!(form->modifiers & MUST_ROUND) || (in->modifiers & ROUND))
         && !in->second_type == !strpbrk (form->operands, "sy");
}

static const struct form *
find_form (const struct draft *draft)
{
  const struct form *tables[]
      = { integer_forms, real_forms, access_forms, control_forms };
  for (size_t i = 0; i < LENGTH (tables); i++)
    for (const struct form *form = tables[i]; form->name; form++)
      if (form_fits (form, draft))
        return form;
  return NULL;
}

/* Whether a conversion says how it rounds just if it may have to.  */
static bool
conversion_is_sound (const struct instruction *in)
{
  unsigned rounding = in->modifiers & (ROUND | ROUND_WHOLE);
  int to = type_bits (in->type), from = type_bits (in->second_type);
  if (!type_in (in->second_type, REALS))
    return type_in (in->second_type, NUMBERS)
           && rounding == (type_in (in->type, REALS) ? ROUND : 0);
  if (!type_in (in->type, REALS))
    return rounding == ROUND_WHOLE;
  return to == from ? rounding != ROUND : rounding == (to < from ? ROUND : 0);
}

/* The rules that the tables cannot state.  */
static bool
modifiers_are_sound (const struct draft *draft)
{
  const struct instruction *in = &draft->instruction;
  if (strcmp (draft->name, "cvt") == 0)
    return conversion_is_sound (in);
  if ((in->modifiers & COMPARE) && !type_in (in->type, REALS))
    return !(in->outcomes & UNORDERED)
           && (!type_in (in->type, BITS) || in->outcomes == EQUAL
               || in->outcomes == (LESS | GREATER));
  return in->elements * type_bits (in->type) <= 128
         && (!(in->modifiers & NONCOHERENT) || in->space == SPACE_GLOBAL);
}

/* Operands.  */

static bool
register_fits (enum type declared, enum type wanted, bool may_be_wider)
{
  int has = type_bits (declared), needs = type_bits (wanted);
  if (declared == TYPE_PRED || wanted == TYPE_PRED)
    return declared == wanted;
  if (type_in (declared, B8 | BITS) || type_in (wanted, B8 | BITS))
    return has == needs || (may_be_wider && has > needs);
  if (type_in (declared, REALS) || type_in (wanted, REALS))
    return declared == wanted;
  return has == needs || (may_be_wider && has > needs);
}

static struct symbol *
read_symbol (struct reader *reader)
{
  const char *name = read_name (reader);
  struct symbol *symbol = look_up (reader, name);
  if (!symbol)
    reject (reader, "%s is not declared", name);
  if (symbol->variable)
    note_use (reader, symbol->variable, NULL);
  return symbol;
}

static struct operand
checked_register (struct reader *reader, const struct symbol *symbol,
                  enum type type, bool may_be_wider)
{
  if (symbol->kind != SYMBOL_REGISTER
      || !register_fits (symbol->type, type, may_be_wider))
    reject (reader, "%s is not a register for a .%s", symbol->name,
            type_name (type));
  if (symbol->number >= 0 && symbol->number < SPECIAL_COUNT)
    reader->module->specials |= 1U << symbol->number;
  return register_operand (symbol);
}

static int64_t
read_offset (struct reader *reader)
{
  return accept (reader, "+") ? read_integer (reader) : 0;
}

/* Sets *NAMED to the symbol, if the operand has one.  */
static struct operand
read_value (struct reader *reader, enum type type, bool may_be_wider,
            struct symbol **named)
{
  if (at_number (reader))
    return constant_operand (reader, read_literal (reader, type));
  if (accept (reader, "WARP_SZ"))
    return constant_operand (reader, WARP_SIZE);
  bool negated = type == TYPE_PRED && accept (reader, "!");
  *named = read_symbol (reader);
  if ((*named)->variable)
    return constant_operand (
        reader, ((*named)->variable->address + read_offset (reader))
                    & low_bits (type_bits (type)));
  struct operand operand
      = checked_register (reader, *named, type, may_be_wider);
  operand.negated = negated;
  return operand;
}

struct operand
read_source (struct reader *reader, enum type type)
{
  struct symbol *named;
  return read_value (reader, type, false, &named);
}

static void
add_source (struct reader *reader, struct draft *draft, enum type type,
            bool may_be_wider)
{
  int i = draft->instruction.source_count++;
  draft->instruction.sources[i]
      = read_value (reader, type, may_be_wider, &draft->sources[i]);
}

static void
add_result (struct reader *reader, struct draft *draft, enum type type,
            bool may_be_wider)
{
  int i = draft->instruction.result_count++;
  struct operand *result = &draft->instruction.results[i];
  if (accept (reader, "_"))
    {
      *result = (struct operand){ .number = new_register (reader),
                                  .bits = type_bits (type) };
      return;
    }
  draft->results[i] = read_symbol (reader);
  *result = checked_register (reader, draft->results[i], type, may_be_wider);
  if (result->number >= 0 && result->number < SPECIAL_COUNT)
    reject (reader, "%s cannot be set", result->name);
}

static void
add_vector (struct reader *reader, struct draft *draft, bool is_result,
            int count, enum type type, bool may_be_wider)
{
  bool has_braces = accept (reader, "{");
  if (count > 1 && !has_braces)
    reject (reader, "expected a vector");
  for (int i = 0; i < count; i++)
    {
      if (i)
        expect (reader, ",");
      (is_result ? add_result : add_source) (reader, draft, type,
                                             may_be_wider);
    }
  if (has_braces)
    expect (reader, "}");
}

static void
add_address (struct reader *reader, struct draft *draft)
{
  struct instruction *in = &draft->instruction;
  expect (reader, "[");
  struct symbol *base = read_symbol (reader);
  struct variable *variable = base->variable;
  bool is_short = in->space == SPACE_SHARED && type_bits (base->type) == 32;
  if (variable && in->space != SPACE_GENERIC && in->space != variable->space)
    reject (reader, "%s is in another space", base->name);
  in->sources[in->source_count++]
      = variable ? constant_operand (
            reader, variable->address
                        | (in->space == SPACE_GENERIC
                               ? (uint64_t)variable->space << SPACE_SHIFT
                               : 0))
                 : checked_register (reader, base,
                                     is_short ? TYPE_U32 : TYPE_U64, false);
  in->offset = read_offset (reader);
  if (in->offset != (int32_t)in->offset)
    reject (reader, "an offset has more than 32 bits");
  expect (reader, "]");
}

static enum type
operand_type (const struct instruction *in, int letter)
{
  switch (tolower (letter))
    {
    case 'w':
      return in->type + 1;
    case 's':
    case 'y':
      return in->second_type;
    case 'u':
      return TYPE_U32;
    case 'p':
      return TYPE_PRED;
    default:
      return in->type;
    }
}

static void
add_operand (struct reader *reader, struct draft *draft, char letter,
             int count)
{
  const struct instruction *in = &draft->instruction;
  bool may_be_wider = strchr ("Xxy", letter);
  if (letter == 'm')
    add_address (reader, draft);
  else if (letter == 'l')
    note_jump (reader, read_name (reader));
  else
    add_vector (reader, draft, isupper (letter),
                may_be_wider ? in->elements : count, operand_type (in, letter),
                may_be_wider);
}

static void
add_operands (struct reader *reader, struct draft *draft, const char *letters)
{
  for (const char *letter = letters; *letter; letter++)
    if (*letter == '|')
      {
        if (accept (reader, "|"))
          add_result (reader, draft, TYPE_PRED, false);
      }
    else if (*letter != '?')
      {
        if (letter != letters)
          expect (reader, ",");
        int count = isdigit (*letter) ? *letter++ - '0' : 1;
        add_operand (reader, draft, *letter, count);
      }
    else if (looking_at (reader, ";"))
      return;
}

/* A move may join or split a vector, whose length only its commas tell.  */
static void
add_move_operands (struct reader *reader, struct draft *draft)
{
  struct instruction *in = &draft->instruction;
  for (int side = 0; side < 2; side++)
    {
      if (side)
        expect (reader, ",");
      int count = 1;
      if (looking_at (reader, "{"))
        for (const char *c = reader->cursor; *c && *c != '}'; c++)
          count += *c == ',';
      enum type type = in->type - count / 2;
      if (count > 1)
        {
          if (!type_in (in->type, BITS) || count == 3 || count > 4
              || type < TYPE_B8)
            reject (reader, "a .%s has no %d parts", type_name (in->type),
                    count);
          in->run = side ? run_pack : run_unpack;
        }
      add_vector (reader, draft, !side, count, type, false);
    }
}

/* Calls.  */

/* Makes *MOVE pass the next operand to or from PARAMETER.  */
static void
read_argument (struct reader *reader, const struct parameter *parameter,
               bool is_result, struct instruction *move)
{
  if (parameter->variable)
    {
      struct variable *given = read_symbol (reader)->variable;
      if (!given || given->size != parameter->variable->size)
        reject (reader, "an argument does not fit its parameter");
      note_use (reader, parameter->variable, NULL);
      move->run = run_copy_parameter;
      move->offset = given->size;
      move->source_count = 2;
      move->sources[is_result] = constant_operand (reader, given->address);
      move->sources[!is_result]
          = constant_operand (reader, parameter->variable->address);
      return;
    }
  struct operand given = read_source (reader, parameter->type);
  if (is_result && given.constant)
    reject (reader, "a result needs a register");
  move->run = run_move;
  move->type = parameter->type;
  move->copies = true;
  move->source_count = move->result_count = 1;
  move->sources[0] = is_result ? parameter->operand : given;
  move->results[0] = is_result ? given : parameter->operand;
}

static void
pass_arguments (struct reader *reader, const struct instruction *guarded,
                const struct parameter *parameters, int count, bool is_result)
{
  expect (reader, "(");
  for (int i = 0; i < count; i++)
    {
      struct instruction move = *guarded;
      if (i)
        expect (reader, ",");
      read_argument (reader, &parameters[i], is_result, &move);
      emit (reader, &move);
    }
  expect (reader, ")");
}

struct position
{
  const char *cursor;
  int line;
};

/* Goes back to the one-character token that was current at POSITION.  */
static void
return_to (struct reader *reader, struct position position)
{
  reader->cursor = position.cursor - 1;
  reader->line = position.line;
  advance (reader);
}

/* A call becomes moves to the parameters, a jump, and moves from the results.
   The results are written first, so they are skipped and read last.  */
static void
decode_call (struct reader *reader, const struct instruction *guarded)
{
  struct position results = { reader->cursor, reader->line };
  bool has_results = looking_at (reader, "(");
  if (has_results)
    {
      while (reader->token[0] && !accept (reader, ")"))
        advance (reader);
      expect (reader, ",");
    }
  struct function *callee = read_symbol (reader)->function;
  if (!callee || callee->is_kernel || has_results != !!callee->result_count)
    reject (reader, "a call does not fit a function");
  note_use (reader, NULL, callee);
  int count = callee->parameter_count - callee->result_count;
  if (accept (reader, ",") || count)
    pass_arguments (reader, guarded, callee->parameters + callee->result_count,
                    count, false);

  struct instruction call = *guarded;
  call.run = run_call;
  call.function = callee;
  emit (reader, &call);
  reader->stretch++;
  if (!has_results || !looking_at (reader, ";"))
    return;
  struct position end = { reader->cursor, reader->line };
  return_to (reader, results);
  pass_arguments (reader, guarded, callee->parameters, callee->result_count,
                  true);
  return_to (reader, end);
}

/* Fusion.  The assembler may fuse a multiplication and an addition that do not
   say how they round.  Here they always are, if no label lies between.  */

static bool
is_loose (const struct draft *draft, const char *name)
{
  const struct instruction *in = &draft->instruction;
  return type_in (in->type, REALS) && !in->modifiers
         && strcmp (draft->name, name) == 0;
}

static void
keep_factors (struct reader *reader, const struct draft *draft)
{
  struct symbol *product = draft->results[0];
  for (int i = 0; i < 2; i++)
    {
      struct instruction move = draft->instruction;
      move.run = run_move;
      move.source_count = 1;
      move.sources[0] = move.sources[i];
      move.results[0].number = new_register (reader);
      product->factors[i] = move.results[0];
      emit (reader, &move);
    }
  product->product_stretch = reader->stretch;
}

static void
fuse (const struct reader *reader, struct draft *draft, bool subtracts)
{
  struct instruction *in = &draft->instruction;
  for (int i = 0; i < 2; i++)
    {
      const struct symbol *product = draft->sources[i];
      if (!product || product->product_stretch != reader->stretch)
        continue;
      in->run = !subtracts ? run_fma : i == 0 ? run_fms : run_fnma;
      in->sources[2] = in->sources[1 - i];
      in->sources[0] = product->factors[0];
      in->sources[1] = product->factors[1];
      in->source_count = 3;
      return;
    }
}

static void
follow_products (struct reader *reader, struct draft *draft)
{
  if (is_loose (draft, "add") || is_loose (draft, "sub"))
    fuse (reader, draft, is_loose (draft, "sub"));
  for (int i = 0; i < draft->instruction.result_count; i++)
    if (draft->results[i])
      draft->results[i]->product_stretch = 0;
  if (is_loose (draft, "mul") && !draft->instruction.is_guarded
      && draft->results[0])
    keep_factors (reader, draft);
}

void
decode (struct reader *reader, const char *mnemonic,
        const struct instruction *guarded)
{
  if (strcmp (mnemonic, "call") == 0 || strcmp (mnemonic, "call.uni") == 0)
    {
      decode_call (reader, guarded);
      return;
    }
  struct draft draft = { .instruction = *guarded };
  struct instruction *in = &draft.instruction;
  const char *fragments = matrix_form (mnemonic, in);
  if (fragments)
    {
      if (reader->architecture < 80)
        reject (reader, "%s needs sm_80", mnemonic);
      add_operands (reader, &draft, fragments);
      follow_products (reader, &draft);
      emit (reader, in);
      return;
    }
  split_mnemonic (&draft, mnemonic);
  const struct form *form = find_form (&draft);
  if (!form || !modifiers_are_sound (&draft))
    reject (reader, "%s is wrong, or unknown to the simulator", mnemonic);
  in->run = form->run;
  in->modifiers |= form->modifiers & COLLECTIVE;
  in->function = reader->function;
  if (in->run == run_move)
    add_move_operands (reader, &draft);
  else
    add_operands (reader, &draft, form->operands);

  in->copies = in->run == run_move || in->run == run_select;
  if (in->run == run_return && reader->function->is_kernel)
    in->run = run_exit;
  if (strncmp (draft.name, "bar", 3) == 0 && !(in->modifiers & COLLECTIVE))
    reader->function->has_barrier = true;
  follow_products (reader, &draft);
  emit (reader, in);
}
