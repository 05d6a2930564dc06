/* The declarations and statements of a PTX module.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ptx/reader.h"

#include <stdlib.h>
#include <string.h>

enum
{
  MAX_PARAMETERS = 256,
  MAX_VARIABLE_BYTES = 512 << 10
};

static const char *const special_names[SPECIAL_COUNT]
    = { "%tid.x",   "%tid.y",    "%tid.z",       "%ntid.x",
        "%ntid.y",  "%ntid.z",   "%ctaid.x",     "%ctaid.y",
        "%ctaid.z", "%nctaid.x", "%nctaid.y",    "%nctaid.z",
        "%laneid",  "%warpid",   "%lanemask_lt", "%dynamic_smem_size" };

static enum type
read_type (struct reader *reader)
{
  enum type type
      = reader->token[0] == '.' ? type_named (reader->token + 1) : TYPE_NONE;
  if (!type)
    reject (reader, "expected a type before '%s'", reader->token);
  advance (reader);
  return type;
}

static struct symbol *
read_register (struct reader *reader, enum type type)
{
  const char *name = read_name (reader);
  bool is_range = accept (reader, "<");
  struct symbol *symbol
      = declare (reader, name, is_range ? SYMBOL_RANGE : SYMBOL_REGISTER);
  symbol->type = type;
  symbol->number = is_range ? read_integer (reader) : new_register (reader);
  if (is_range)
    {
      symbol->members = module_allocate (
          reader->module, symbol->number * sizeof *symbol->members);
      expect (reader, ">");
    }
  return symbol;
}

/* Reads what follows the space in a declaration, up to any initialiser.  */
static struct symbol *
read_variable (struct reader *reader, enum space space)
{
  struct variable *variable
      = module_allocate (reader->module, sizeof *variable);
  size_t alignment = accept (reader, ".align") ? read_integer (reader) : 0;
  enum type type = read_type (reader);
  if (accept (reader, ".ptr"))
    {
      accept (reader, ".global");
      if (accept (reader, ".align"))
        read_integer (reader);
    }
  variable->space = space;
  variable->size = type_bits (type) / 8;
  variable->alignment = alignment ? alignment : variable->size;
  variable->name = read_name (reader);
  for (; accept (reader, "["); expect (reader, "]"))
    if (looking_at (reader, "]"))
      variable->is_dynamic = true;
    else
      variable->size *= read_integer (reader);
  if (!variable->size || (alignment & (alignment - 1))
      || (variable->is_dynamic && space != SPACE_SHARED))
    reject (reader, "%s has a bad size or alignment", variable->name);

  struct symbol *symbol = declare (reader, variable->name, SYMBOL_VARIABLE);
  symbol->type = type;
  symbol->variable = variable;
  return symbol;
}

/* Gives VARIABLE an address that is no better aligned than it asks.  That of a
   parameter is generic, since a function's is really in local memory.  */
static void
number_variable (struct reader *reader, struct variable *variable,
                 bool is_parameter)
{
  struct module *module = reader->module;
  enum space space = variable->space;
  size_t number = ++module->variable_count[space];
  if (variable->size > MAX_VARIABLE_BYTES)
    reject (reader, "%s is too large", variable->name);
  module->variables[space] = reallocate (
      module->variables[space], (number + 1) * sizeof (struct variable *));
  module->variables[space][number] = variable;
  variable->address = (number << VARIABLE_SHIFT) + variable->alignment;
  if (is_parameter)
    variable->address |= (uint64_t)space << SPACE_SHIFT;
}

static void
read_initialiser (struct reader *reader, const struct symbol *symbol)
{
  const struct allocation *memory = symbol->variable->allocation;
  size_t size = type_bits (symbol->type) / 8, offset = 0;
  bool is_list = accept (reader, "{");
  do
    {
      uint64_t value = read_literal (reader, symbol->type);
      if (offset == memory->size)
        reject (reader, "%s has too many initialisers", symbol->name);
      memcpy (memory->bytes + offset, &value, size);
      offset += size;
    }
  while (is_list && accept (reader, ","));
  if (is_list)
    expect (reader, "}");
}

static void
read_global (struct reader *reader)
{
  struct symbol *symbol = read_variable (reader, SPACE_GLOBAL);
  struct variable *variable = symbol->variable;
  variable->allocation
      = memory_allocate (MEMORY_DEVICE, reader->device, variable->size);
  if (!variable->allocation)
    reject (reader, "the device has no room for %s", variable->name);
  memset (variable->allocation->bytes, 0, variable->size);
  variable->address = variable->allocation->address;
  variable->next = reader->module->globals;
  reader->module->globals = variable;
  if (accept (reader, "="))
    read_initialiser (reader, symbol);
}

static bool
accept_declaration (struct reader *reader)
{
  if (accept (reader, ".reg"))
    {
      enum type type = read_type (reader);
      do
        read_register (reader, type);
      while (accept (reader, ","));
    }
  else if (accept (reader, ".global") || accept (reader, ".const"))
    read_global (reader);
  else if (accept (reader, ".shared"))
    number_variable (reader, read_variable (reader, SPACE_SHARED)->variable,
                     false);
  else if (looking_at (reader, ".local") || looking_at (reader, ".param"))
    {
      bool is_parameter = looking_at (reader, ".param");
      advance (reader);
      number_variable (reader, read_variable (reader, SPACE_LOCAL)->variable,
                       is_parameter);
    }
  else if (accept (reader, ".pragma"))
    advance (reader);
  else
    return false;
  expect (reader, ";");
  return true;
}

static void
read_instruction_or_label (struct reader *reader)
{
  struct instruction guarded = { .line = reader->line, .elements = 1 };
  guarded.is_guarded = accept (reader, "@");
  if (guarded.is_guarded)
    guarded.guard = read_source (reader, TYPE_PRED);
  const char *word = read_name (reader);
  if (guarded.is_guarded || !accept (reader, ":"))
    {
      decode (reader, word, &guarded);
      expect (reader, ";");
      return;
    }
  declare (reader, word, SYMBOL_LABEL)->number = reader->module->code_count;
  reader->stretch++;
}

static void
read_block (struct reader *reader)
{
  expect (reader, "{");
  open_scope (reader);
  while (!looking_at (reader, "}"))
    if (looking_at (reader, "{"))
      read_block (reader);
    else if (looking_at (reader, ".loc"))
      skip_line (reader);
    else if (!accept_declaration (reader))
      read_instruction_or_label (reader);
  close_scope (reader);
  advance (reader);
}

static void
place_kernel_parameter (struct reader *reader, struct variable *variable)
{
  size_t *end = &reader->function->parameter_bytes;
  variable->offset = (*end + variable->alignment - 1) & -variable->alignment;
  *end = variable->offset + variable->size;
  if (*end > MAX_PARAMETER_BYTES)
    reject (reader, "the parameters have %zu bytes", *end);
}

static struct symbol *
read_parameter (struct reader *reader)
{
  bool is_kernel = reader->function->is_kernel;
  if (!is_kernel && accept (reader, ".reg"))
    return read_register (reader, read_type (reader));
  expect (reader, ".param");
  struct symbol *symbol
      = read_variable (reader, is_kernel ? SPACE_PARAM : SPACE_LOCAL);
  number_variable (reader, symbol->variable, true);
  if (is_kernel)
    place_kernel_parameter (reader, symbol->variable);
  return symbol;
}

/* Adds any list in brackets to the COUNT SYMBOLS, and returns their count.  */
static int
read_parameters (struct reader *reader, struct symbol **symbols, int count)
{
  if (!accept (reader, "(") || accept (reader, ")"))
    return count;
  do
    if (count == MAX_PARAMETERS)
      reject (reader, "too many parameters");
    else
      symbols[count++] = read_parameter (reader);
  while (accept (reader, ","));
  expect (reader, ")");
  return count;
}

static unsigned
read_extents (struct reader *reader)
{
  unsigned product = read_integer (reader);
  while (accept (reader, ","))
    product *= read_integer (reader);
  return product;
}

static void
read_tuning (struct reader *reader, struct function *function)
{
  for (;;)
    if (accept (reader, ".maxntid"))
      function->max_threads = read_extents (reader);
    else if (accept (reader, ".reqntid"))
      function->max_threads = function->required_threads
          = read_extents (reader);
    else if (accept (reader, ".minnctapersm") || accept (reader, ".maxnreg"))
      read_integer (reader);
    else if (!accept (reader, ".noreturn"))
      break;
  if (function->max_threads > MAX_THREADS)
    reject (reader, "a block of %u threads", function->max_threads);
}

/* Calls may have been decoded with the places that an EARLIER declaration gave
   to the parameters, so the new SYMBOLS take those.  */
static void
reuse_parameters (struct reader *reader, const struct function *earlier,
                  struct symbol **symbols, int count)
{
  if (earlier->is_defined || earlier->parameter_count != count)
    reject (reader, "%s is declared twice", earlier->name);
  for (int i = 0; i < count; i++)
    {
      symbols[i]->variable = earlier->parameters[i].variable;
      symbols[i]->number = earlier->parameters[i].operand.number;
    }
}

/* Reads up to the body of FRESH.  Returns it, or its earlier declaration.  */
static struct function *
read_signature (struct reader *reader, struct function *fresh)
{
  struct symbol *symbols[MAX_PARAMETERS];
  fresh->result_count = read_parameters (reader, symbols, 0);
  fresh->name = read_name (reader);
  int count = read_parameters (reader, symbols, fresh->result_count);
  struct symbol *earlier = look_up (reader, fresh->name);
  if (earlier && earlier->function)
    {
      reuse_parameters (reader, earlier->function, symbols, count);
      return earlier->function;
    }
  fresh->parameter_count = count;
  fresh->parameters
      = module_allocate (reader->module, count * sizeof *fresh->parameters);
  for (int i = 0; i < count; i++)
    fresh->parameters[i] = (struct parameter){ symbols[i]->variable,
                                               register_operand (symbols[i]),
                                               symbols[i]->type };
  fresh->return_register = new_register (reader);
  return fresh;
}

static void
read_body (struct reader *reader, struct function *function)
{
  function->is_defined = true;
  function->entry = reader->module->code_count;
  reader->stretch++;
  read_block (reader);
  emit (reader, &(struct instruction){ .run = function->is_kernel ? run_exit
                                                                  : run_return,
                                       .function = function,
                                       .line = reader->token_line });
}

static void
read_function (struct reader *reader, bool is_kernel)
{
  struct module *module = reader->module;
  struct function *fresh = module_allocate (module, sizeof *fresh);
  *fresh = (struct function){ .module = module,
                              .is_kernel = is_kernel,
                              .register_count = SPECIAL_COUNT,
                              .max_threads = MAX_THREADS,
                              .next = module->functions };
  reader->function = fresh;
  open_scope (reader);
  struct function *function = reader->function
      = read_signature (reader, fresh);
  read_tuning (reader, function);
  if (!accept (reader, ";"))
    read_body (reader, function);
  close_scope (reader);
  reader->function = NULL;
  if (function == fresh)
    declare (reader, fresh->name, SYMBOL_FUNCTION)->function
        = module->functions = fresh;
}

static void
read_header (struct reader *reader)
{
  expect (reader, ".version");
  advance (reader);
  expect (reader, ".target");
  reader->architecture
      = (int)strtol (reader->token + strlen ("sm_"), NULL, 10);
  do
    read_name (reader);
  while (accept (reader, ","));
  expect (reader, ".address_size");
  expect (reader, "64");
}

static void
read_top_level (struct reader *reader)
{
  if (looking_at (reader, ".file"))
    skip_line (reader);
  else if (accept (reader, ".entry"))
    read_function (reader, true);
  else if (accept (reader, ".func"))
    read_function (reader, false);
  else if (!accept (reader, ".visible") && !accept (reader, ".extern")
           && !accept (reader, ".weak") && !accept_declaration (reader))
    reject (reader, "unexpected '%s'", reader->token);
}

struct module *
module_parse (const char *text, int device)
{
  struct module *module = allocate (sizeof *module);
  size_t size = strlen (text) + 1;
  module->text = memcpy (module_allocate (module, size), text, size);
  for (size_t i = 0; i < size; i++)
    if (text[i] & 0x80)
      violation ("bad PTX: byte %zu is not ASCII", i);

  struct reader reader = {
    .module = module, .device = device, .cursor = module->text, .line = 1
  };
  for (int i = 0; i < SPECIAL_COUNT; i++)
    {
      struct symbol *symbol
          = declare (&reader, special_names[i], SYMBOL_REGISTER);
      symbol->type = TYPE_U32;
      symbol->number = i;
    }
  advance (&reader);
  read_header (&reader);
  while (reader.token[0])
    read_top_level (&reader);
  for (struct function *f = module->functions; f; f = f->next)
    if (f->is_kernel && kernel_shared_bytes (f) > MAX_STATIC_SHARED)
      violation ("bad PTX: %s has too much shared memory", f->name);
  return module;
}
