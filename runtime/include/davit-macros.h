/* Davit: what the macros of the other headers are made of.  Nothing here is
   for use.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_MACROS_H
#define DAVIT_MACROS_H

#ifndef DAVIT_H
#error "include <davit.h> instead"
#endif

#define DAVIT_INLINE_ static __inline__ __attribute__ ((__unused__))

/* A file that is built without the plugin may be linked with some that are. */
#if DAVIT_HAS_PLUGIN || defined DAVIT_BUILDING_LIBRARY_
#define DAVIT_IF_LINKED_
#elif defined __GNUC__ && defined __ELF__
#define DAVIT_IF_LINKED_ __attribute__ ((__weak__))
#endif

#ifdef DAVIT_IF_LINKED_
#define DAVIT_CALL_IF_LINKED_(function, arguments, otherwise)                 \
  (function ? function arguments : otherwise)
#else
#define DAVIT_CALL_IF_LINKED_(function, arguments, otherwise) (otherwise)
#endif

#define DAVIT_LIST_(...) __VA_ARGS__
#define DAVIT_FIRST_(first, ...) first
#define DAVIT_COMMA_() ,
#define DAVIT_NOTHING_()
#define DAVIT_LENGTH_(array) ((int)(sizeof (array) / sizeof *(array)))

/* These expand their arguments first.  */
#define DAVIT_APPLY_(macro, ...) macro (__VA_ARGS__)
#define DAVIT_QUOTE_(text) DAVIT_QUOTE_AS_IS_ (text)
#define DAVIT_QUOTE_AS_IS_(text) #text

#define DAVIT_HERE_ __FILE__ ":" DAVIT_QUOTE_ (__LINE__)

/* YES if the integer VALUE is a constant expression, else NO.  Only then is
   VALUE * 0 a null pointer, which takes the other operand's type.  */
#define DAVIT_IF_CONSTANT_(value, yes, no)                                    \
  __builtin_choose_expr(                                                      \
      __builtin_types_compatible_p (                                          \
          __typeof__ (1 ? (void *)((long)(value)*0) : (int *)1), int *),      \
      yes, no)

/* _Static_assert as a void expression.  */
#define DAVIT_REQUIRE_(condition, text)                                       \
  (void)__extension__ sizeof (struct {                                        \
    _Static_assert(condition, "davit: " text);                                \
    char davit_member_;                                                       \
  })

/* DAVIT_EACH_ (ACTION, BETWEEN, FIRST, ARGUMENT...) is ACTION (NUMBER,
   ARGUMENT) for each argument after FIRST, with BETWEEN () between them.  The
   numbers count down to 2.  */
#define DAVIT_EACH_(action, between, ...)                                     \
  DAVIT_EACH_OF_ (DAVIT_COUNT_ (__VA_ARGS__)) (action, between, __VA_ARGS__)
#define DAVIT_EACH_OF_(count) DAVIT_EACH_NAME_ (count)
#define DAVIT_EACH_NAME_(count) DAVIT_EACH_##count##_

#define DAVIT_COUNT_(...)                                                     \
  DAVIT_34TH_ (__VA_ARGS__, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22,   \
               21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, \
               4, 3, 2, 1, )
#define DAVIT_34TH_(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13,   \
                    a14, a15, a16, a17, a18, a19, a20, a21, a22, a23, a24,    \
                    a25, a26, a27, a28, a29, a30, a31, a32, a33, it, ...)     \
  it

/* clang-format off */
#define DAVIT_EACH_1_(f, s, x)
#define DAVIT_EACH_2_(f, s, x, a) f (2, a)
#define DAVIT_EACH_3_(f, s, x, a, ...) f (3, a) s () DAVIT_EACH_2_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_4_(f, s, x, a, ...) f (4, a) s () DAVIT_EACH_3_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_5_(f, s, x, a, ...) f (5, a) s () DAVIT_EACH_4_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_6_(f, s, x, a, ...) f (6, a) s () DAVIT_EACH_5_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_7_(f, s, x, a, ...) f (7, a) s () DAVIT_EACH_6_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_8_(f, s, x, a, ...) f (8, a) s () DAVIT_EACH_7_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_9_(f, s, x, a, ...) f (9, a) s () DAVIT_EACH_8_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_10_(f, s, x, a, ...) f (10, a) s () DAVIT_EACH_9_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_11_(f, s, x, a, ...) f (11, a) s () DAVIT_EACH_10_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_12_(f, s, x, a, ...) f (12, a) s () DAVIT_EACH_11_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_13_(f, s, x, a, ...) f (13, a) s () DAVIT_EACH_12_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_14_(f, s, x, a, ...) f (14, a) s () DAVIT_EACH_13_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_15_(f, s, x, a, ...) f (15, a) s () DAVIT_EACH_14_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_16_(f, s, x, a, ...) f (16, a) s () DAVIT_EACH_15_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_17_(f, s, x, a, ...) f (17, a) s () DAVIT_EACH_16_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_18_(f, s, x, a, ...) f (18, a) s () DAVIT_EACH_17_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_19_(f, s, x, a, ...) f (19, a) s () DAVIT_EACH_18_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_20_(f, s, x, a, ...) f (20, a) s () DAVIT_EACH_19_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_21_(f, s, x, a, ...) f (21, a) s () DAVIT_EACH_20_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_22_(f, s, x, a, ...) f (22, a) s () DAVIT_EACH_21_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_23_(f, s, x, a, ...) f (23, a) s () DAVIT_EACH_22_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_24_(f, s, x, a, ...) f (24, a) s () DAVIT_EACH_23_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_25_(f, s, x, a, ...) f (25, a) s () DAVIT_EACH_24_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_26_(f, s, x, a, ...) f (26, a) s () DAVIT_EACH_25_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_27_(f, s, x, a, ...) f (27, a) s () DAVIT_EACH_26_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_28_(f, s, x, a, ...) f (28, a) s () DAVIT_EACH_27_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_29_(f, s, x, a, ...) f (29, a) s () DAVIT_EACH_28_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_30_(f, s, x, a, ...) f (30, a) s () DAVIT_EACH_29_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_31_(f, s, x, a, ...) f (31, a) s () DAVIT_EACH_30_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_32_(f, s, x, a, ...) f (32, a) s () DAVIT_EACH_31_ (f, s, x, __VA_ARGS__)
#define DAVIT_EACH_33_(f, s, x, a, ...) f (33, a) s () DAVIT_EACH_32_ (f, s, x, __VA_ARGS__)
/* clang-format on */

#endif
