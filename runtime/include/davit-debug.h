/* Davit: printing and asserting in kernels.
   SPDX-License-Identifier: MIT

   Include <davit.h>, which includes this.  Unlike printf, these do not keep a
   loop from threads or from the GPU.  */

#ifndef DAVIT_DEBUG_H
#define DAVIT_DEBUG_H

#ifndef DAVIT_H
#error "include <davit.h> instead"
#endif

/* davit_print (FORMAT, VALUE...) writes a line to the standard output, after
   the place in the source and the program's id.  FORMAT is as for printf, with
   at most 8 values and no `*' or `%n'.  The line may be written when the
   kernel ends, so the kernel must not change a string that it prints.  Lines
   from different iterations come in any order.  */
#define davit_print(...)                                                      \
  (DAVIT_CHECK_FORMAT_ (__VA_ARGS__),                                         \
   davit_print_ (DAVIT_HERE_, DAVIT_IDS_, DAVIT_PACK_ALL_ (__VA_ARGS__)))

/* davit_assert (CONDITION [, "TEXT"]) ends the process unless CONDITION holds,
   and says where, and in which program.  NDEBUG does not turn it off.  */
#define davit_assert(...) DAVIT_ASSERT_ (#__VA_ARGS__, __VA_ARGS__, )

/* The same for values that follow from constants and from the kernel's
   davit_constexpr parameters alone; with any other, the plugin gives an error.
   They act at compile time where the values are known then.  Otherwise they
   act when they are reached, and davit_static_print does so once for each set
   of values.  */
#define davit_static_assert(...)                                              \
  DAVIT_STATIC_ASSERT_ (#__VA_ARGS__, __VA_ARGS__, )
#define davit_static_print(...)                                               \
  do                                                                          \
    {                                                                         \
      static struct davit_printed_ *davit_history_;                           \
      DAVIT_CHECK_FORMAT_ (__VA_ARGS__);                                      \
      __builtin_choose_expr(                                                  \
          DAVIT_HAS_PLUGIN DAVIT_EACH_ (DAVIT_AND_KNOWN_, DAVIT_NOTHING_, ,   \
                                        __VA_ARGS__),                         \
          davit_print_known_ (__VA_ARGS__),                                   \
          davit_print_once_ (DAVIT_HERE_, &davit_history_,                    \
                             DAVIT_PACK_ALL_ (__VA_ARGS__)));                 \
    }                                                                         \
  while (0)

/* The rest is how these work.  A GPU can leave a call for the host to make if
   it has only integers and pointers, so each value travels as 64 bits.  */

enum
{
  DAVIT_MAX_PRINTED_ = 8,
  DAVIT_MAX_LINE_ = 1024
};

#define DAVIT_ASSERT_(text, condition, ...)                                   \
  ((condition)                                                                \
       ? (void)0                                                              \
       : davit_stop_ (DAVIT_HERE_, DAVIT_IDS_, "assertion failed: " text))

#define DAVIT_STATIC_ASSERT_(text, condition, ...)                            \
  davit_static_assert_ (DAVIT_HERE_, !!(condition),                           \
                        "static assertion failed: " text)

#define DAVIT_CHECK_FORMAT_(...)                                              \
  (DAVIT_REQUIRE_ (DAVIT_COUNT_ (__VA_ARGS__) <= 1 + DAVIT_MAX_PRINTED_,      \
                   "at most 8 values can be printed"),                        \
   (void)sizeof (printf (__VA_ARGS__)))

#define DAVIT_AND_KNOWN_(number, value) &&__builtin_constant_p (value)

#define DAVIT_PACK_ALL_(...)                                                  \
  DAVIT_PACK_EIGHT_ (__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, )
#define DAVIT_PACK_EIGHT_(format, a, b, c, d, e, f, g, h, ...)                \
  format, DAVIT_PACK_ (a), DAVIT_PACK_ (b), DAVIT_PACK_ (c), DAVIT_PACK_ (d), \
      DAVIT_PACK_ (e), DAVIT_PACK_ (f), DAVIT_PACK_ (g), DAVIT_PACK_ (h)
#define DAVIT_IF_FLOAT_(value, yes, no)                                       \
  __builtin_choose_expr(__builtin_classify_type (value)                       \
                            == __builtin_classify_type (1.0),                 \
                        yes, no)
#define DAVIT_PACK_(value)                                                    \
  DAVIT_IF_FLOAT_ (                                                           \
      value, davit_pack_float_ ((double)DAVIT_IF_FLOAT_ (value, value, 0)),   \
      (uint64_t)(value))

union davit_packed_
{
  uint64_t bits;
  double number;
  const char *text;
};

DAVIT_INLINE_ uint64_t
davit_pack_float_ (double number)
{
  union davit_packed_ value;
  value.number = number;
  return value.bits;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

/* Writes BITS as the one CONVERSION, such as "%5ld", asks.  */
DAVIT_INLINE_ void
davit_convert_ (char *into, size_t room, const char *conversion, uint64_t bits)
{
  union davit_packed_ value;
  value.bits = bits;
  if (__builtin_strchr (conversion, 'L'))
    __builtin_snprintf (into, room, conversion, (long double)value.number);
  else if (__builtin_strpbrk (conversion, "aAeEfFgG"))
    __builtin_snprintf (into, room, conversion, value.number);
  else if (__builtin_strpbrk (conversion, "sp"))
    __builtin_snprintf (into, room, conversion, value.text);
  else if (__builtin_strpbrk (conversion, "ljzt"))
    __builtin_snprintf (into, room, conversion, bits);
  else
    __builtin_snprintf (into, room, conversion, (unsigned)bits);
}

#pragma GCC diagnostic pop

/* Fills LINE, of DAVIT_MAX_LINE_ bytes, but leaves out a final newline.  */
DAVIT_INLINE_ void
davit_format_ (char *line, const char *format, const uint64_t *values)
{
  size_t used = 0, count = 0;
  while (*format && used + 1 < DAVIT_MAX_LINE_)
    {
      char conversion[32] = "";
      size_t last = 1 + __builtin_strspn (format + 1, "-+ #0123456789.hljztL");
      if (*format == '%' && count < DAVIT_MAX_PRINTED_ && format[last]
          && last + 1 < sizeof conversion
          && __builtin_strchr ("aAcdeEfFgGiopsuxX", format[last]))
        {
          __builtin_memcpy (conversion, format, last + 1);
          davit_convert_ (line + used, DAVIT_MAX_LINE_ - used, conversion,
                          values[count++]);
          used += __builtin_strlen (line + used);
          format += last + 1;
        }
      else
        {
          line[used++] = *format;
          format += format[0] == '%' && format[1] == '%' ? 2 : 1;
        }
    }
  line[used && line[used - 1] == '\n' ? used - 1 : used] = '\0';
}

DAVIT_INLINE_ void
davit_print_ (const char *where, int64_t x, int64_t y, int64_t z,
              const char *format, uint64_t a, uint64_t b, uint64_t c,
              uint64_t d, uint64_t e, uint64_t f, uint64_t g, uint64_t h)
{
  const uint64_t values[] = { a, b, c, d, e, f, g, h };
  struct davit_label_ label = davit_label_program_ (x, y, z);
  char line[DAVIT_MAX_LINE_];
  davit_format_ (line, format, values);
  printf ("%s: %s%s\n", where, label.text, line);
}

struct davit_printed_
{
  uint64_t values[DAVIT_MAX_PRINTED_];
  struct davit_printed_ *next;
};

/* Adds VALUES to *HISTORY.  Returns whether they were not there yet.  */
DAVIT_INLINE_ int
davit_remember_ (struct davit_printed_ **history, const uint64_t *values)
{
  struct davit_printed_ *first = __atomic_load_n (history, __ATOMIC_ACQUIRE);
  struct davit_printed_ *fresh = 0, *old;
  do
    {
      for (old = first; old; old = old->next)
        if (__builtin_memcmp (old->values, values, sizeof old->values) == 0)
          {
            __builtin_free (fresh);
            return 0;
          }
      if (!fresh)
        fresh = (struct davit_printed_ *)__builtin_malloc (sizeof *fresh);
      if (!fresh)
        return 1;
      __builtin_memcpy (fresh->values, values, sizeof fresh->values);
      fresh->next = first;
    }
  while (!__atomic_compare_exchange_n (history, &first, fresh, 0,
                                       __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
  return 1;
}

DAVIT_INLINE_ void
davit_print_once_ (const char *where, struct davit_printed_ **history,
                   const char *format, uint64_t a, uint64_t b, uint64_t c,
                   uint64_t d, uint64_t e, uint64_t f, uint64_t g, uint64_t h)
{
  const uint64_t values[] = { a, b, c, d, e, f, g, h };
  if (davit_remember_ (history, values))
    davit_print_ (where, -1, -1, -1, format, a, b, c, d, e, f, g, h);
}

/* The plugin prints what each call of this asks for, and removes the call.  */
void davit_print_known_ (const char *format, ...)
    __attribute__ ((__leaf__, __nothrow__));

DAVIT_INLINE_ void
davit_static_assert_ (const char *where, int holds, const char *text)
{
  if (!holds)
    davit_stop_ (where, -1, -1, -1, text);
}

#endif
