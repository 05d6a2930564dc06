/* The tokens of PTX.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ptx/machine.h"
#include "ptx/reader.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define X(name, spelling, bits) spelling,
static const char *const type_names[] = { "", TYPES (X) };
#undef X

enum type
type_named (const char *name)
{
  for (size_t type = 1; type < LENGTH (type_names); type++)
    if (strcmp (type_names[type], name) == 0)
      return type;
  return TYPE_NONE;
}

const char *
type_name (enum type type)
{
  return type_names[type];
}

const char *
module_line (const struct module *module, int line)
{
  static char copy[160];
  const char *text = module->text;
  for (; line > 1 && *text; text++)
    line -= *text == '\n';
  text += strspn (text, " \t");
  snprintf (copy, sizeof copy, "%.*s", (int)strcspn (text, "\n"), text);
  return copy;
}

void
reject (const struct reader *reader, const char *format, ...)
{
  char message[400];
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (message, sizeof message, format, arguments);
  va_end (arguments);
  violation ("bad PTX: %s\n  line %d: %s", message, reader->token_line,
             module_line (reader->module, reader->token_line));
}

/* The length of the space or comment at TEXT.  */
static size_t
blank_length (const struct reader *reader, const char *text)
{
  if (text[0] == '/' && text[1] == '/')
    return strcspn (text, "\n");
  if (text[0] != '/' || text[1] != '*')
    return isspace ((unsigned char)*text) != 0;
  const char *end = strstr (text + 2, "*/");
  if (!end)
    reject (reader, "a comment does not end");
  return end + 2 - text;
}

static bool
is_word_character (char c)
{
  return isalnum ((unsigned char)c) || c == '_' || c == '$' || c == '%';
}

/* A mnemonic or number includes its dots, but a directive ends at one.  */
static size_t
token_length (const char *text)
{
  if (*text == '"')
    return strcspn (text + 1, "\"") + 1 + (strchr (text + 1, '"') != NULL);
  if (!is_word_character (*text) && *text != '.')
    return *text != 0;
  size_t length = 1;
  for (;; length++)
    if (text[length] == ':' && text[length + 1] == ':')
      length++;
    else if (!is_word_character (text[length])
             && (text[length] != '.' || *text == '.'))
      return length;
}

void
advance (struct reader *reader)
{
  reader->token_line = reader->line;
  for (size_t length; (length = blank_length (reader, reader->cursor));)
    while (length--)
      reader->line += *reader->cursor++ == '\n';
  size_t length = token_length (reader->cursor);
  if (length >= sizeof reader->token)
    reject (reader, "a token is too long");
  memcpy (reader->token, reader->cursor, length);
  reader->token[length] = 0;
  reader->cursor += length;
}

bool
looking_at (const struct reader *reader, const char *token)
{
  return strcmp (reader->token, token) == 0;
}

bool
accept (struct reader *reader, const char *token)
{
  if (!looking_at (reader, token))
    return false;
  advance (reader);
  return true;
}

void
expect (struct reader *reader, const char *token)
{
  if (!accept (reader, token))
    reject (reader, "expected '%s' before '%s'", token, reader->token);
}

void
skip_line (struct reader *reader)
{
  reader->cursor += strcspn (reader->cursor, "\n");
  advance (reader);
}

bool
at_number (const struct reader *reader)
{
  return isdigit ((unsigned char)reader->token[0]) || looking_at (reader, "-");
}

const char *
read_name (struct reader *reader)
{
  if (!is_word_character (reader->token[0]) || at_number (reader))
    reject (reader, "expected a name before '%s'", reader->token);
  size_t size = strlen (reader->token) + 1;
  char *name = module_allocate (reader->module, size);
  memcpy (name, reader->token, size);
  advance (reader);
  return name;
}

int64_t
read_integer (struct reader *reader)
{
  bool is_negative = accept (reader, "-");
  char *end;
  uint64_t value = strtoull (reader->token, &end, 0);
  if (end == reader->token || (*end && strcmp (end, "U") != 0))
    reject (reader, "expected an integer, not '%s'", reader->token);
  advance (reader);
  return is_negative ? -value : value;
}

/* Reads 0f3F800000 or 0d3FF0000000000000, whose type is WRITTEN.  */
static uint64_t
read_exact_real (struct reader *reader, enum type written, enum type type)
{
  char *end;
  uint64_t bits = strtoull (reader->token + 2, &end, 16);
  if (*end || end - reader->token != 2 + type_bits (written) / 4)
    reject (reader, "'%s' has the wrong digits", reader->token);
  if (type_in (type, F32 | F64) && type != written)
    bits = real_to_bits (type, real_from_bits (written, bits));
  else if (type_bits (type) != type_bits (written) || type_in (type, INTEGERS))
    reject (reader, "'%s' is not a .%s", reader->token, type_name (type));
  advance (reader);
  return bits;
}

uint64_t
read_literal (struct reader *reader, enum type type)
{
  const char *token = reader->token;
  if (token[0] == '0' && tolower (token[1]) == 'f')
    return read_exact_real (reader, TYPE_F32, type);
  if (token[0] == '0' && tolower (token[1]) == 'd')
    return read_exact_real (reader, TYPE_F64, type);
  if (type == TYPE_PRED)
    return read_integer (reader) != 0;
  if (!type_in (type, REALS))
    return read_integer (reader) & low_bits (type_bits (type));

  double sign = accept (reader, "-") ? -1 : 1;
  char *end;
  double value = strtod (token, &end);
  if (*end || !strchr (token, '.') || type == TYPE_F16)
    reject (reader, "'%s' is not a .%s", token, type_name (type));
  advance (reader);
  return real_to_bits (type, sign * value);
}
