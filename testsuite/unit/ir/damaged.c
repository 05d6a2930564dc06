/* Both readers survive damage, and what they accept is whole.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <string.h>

#include "ir/binary.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "unit.h"

static const char sample[]
    = "function f at \"a.c\":1:1 {\n"
      "  %p = input object ptr slot=2 bytes=400\n"
      "  %s = for %i = 0 to 100 step 4 with %t = f32 0.5 at \"a.c\":2:3 {\n"
      "    %q = ptradd ptr %p, %i\n"
      "    %x = load f32 %q\n"
      "    %c = flt f32 %x, undef\n"
      "    %y = if %c { yield %x } else {\n"
      "      %e = call libm f32 %p, %t name=\"expf\"\n"
      "      yield %e }\n"
      "    yield true, %y\n"
      "  }\n"
      "  output %s slot=3\n"
      "}\n";

static bool
same_image (ir_image a, ir_image b)
{
  return a.size == b.size && memcmp (a.bytes, b.bytes, a.size) == 0;
}

/* Returns whether the SIZE BYTES are accepted.  */
static bool
decodes (const unsigned char *bytes, size_t size)
{
  arena *memory = arena_new ();
  unsigned char *exact = memcpy (malloc (size + !size), bytes, size);
  const char *cause = NULL;
  ir_function *fn = ir_decode (memory, (ir_image){ exact, size }, &cause);
  UNIT_ASSERT (!fn != !cause);
  if (fn)
    {
      ir_image image = ir_encode (fn);
      ir_function *again = ir_decode (memory, image, &cause);
      UNIT_ASSERT (again && same_image (image, ir_encode (again)));
    }
  free (exact);
  arena_free (memory);
  return fn;
}

static void
damage_image (ir_image image)
{
  UNIT_ASSERT (decodes (image.bytes, image.size));
  unsigned char *copy = malloc (image.size);
  for (size_t at = 0; at < image.size; at++)
    {
      UNIT_ASSERT (!decodes (image.bytes, at));
      memcpy (copy, image.bytes, image.size);
      for (unsigned byte = 0; byte < 256; byte += byte < 80 ? 1 : 7)
        {
          copy[at] = (unsigned char)byte;
          bool accepted = decodes (copy, image.size);
          /* The magic number and the version.  */
          UNIT_ASSERT (at > 4 || accepted == (byte == image.bytes[at]));
        }
    }
  free (copy);
}

static void
damage_text (void)
{
  for (size_t at = 0; at + 1 < sizeof sample; at++)
    for (const char *c = "%\"\\{},=-0x\n";; c++)
      {
        arena *memory = arena_new ();
        char *text = arena_strdup (memory, sample);
        text[at] = *c;
        const char *cause = NULL;
        ir_function *fn = ir_parse (memory, text, &cause);
        UNIT_ASSERT (!fn != !cause);
        if (fn && !ir_verify (fn))
          UNIT_ASSERT (ir_decode (memory, ir_encode (fn), &cause));
        arena_free (memory);
        if (!*c)
          break;
      }
}

int
main (void)
{
  arena *memory = arena_new ();
  const char *cause;
  ir_function *fn = ir_parse (memory, sample, &cause);
  UNIT_ASSERT_THAT (fn, "%s", cause);
  damage_image (ir_encode (fn));
  damage_text ();
  arena_free (memory);
}
