/* Writing JSON strings.
   SPDX-License-Identifier: MIT  */

#include "lib/json.h"

#include <stdint.h>

/* The length of the printable character beyond ASCII at TEXT, or 0.  */
static int
wide_character_length (const unsigned char *text)
{
  static const uint32_t least[] = { [2] = 0xa0, [3] = 0x800, [4] = 0x10000 };
  if (*text < 0xc0 || *text >= 0xf8)
    return 0;
  int length = *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
  uint32_t code = *text & 0x7fu >> length;
  for (int i = 1; i < length; i++)
    {
      if ((text[i] & 0xc0) != 0x80)
        return 0;
      code = code << 6 | (text[i] & 0x3f);
    }
  if ((code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff)
    return 0;
  return code >= least[length] && code <= 0x10ffff ? length : 0;
}

/* Returns how many bytes of TEXT it took.  */
static int
write_character (FILE *out, const unsigned char *text)
{
  int length = wide_character_length (text);
  if (length)
    fwrite (text, 1, (size_t)length, out);
  else if (*text == '"' || *text == '\\')
    fprintf (out, "\\%c", *text);
  else if (*text < ' ' || *text > '~')
    fprintf (out, "\\u%04x", *text < 0x80 ? *text : 0xfffd);
  else
    fputc (*text, out);
  return length ? length : 1;
}

void
json_write_string (FILE *out, const char *text)
{
  if (!text)
    {
      fputs ("null", out);
      return;
    }
  fputc ('"', out);
  while (*text)
    text += write_character (out, (const unsigned char *)text);
  fputc ('"', out);
}
