noinst_LTLIBRARIES += libmath.la
libmath_la_LIBADD = $(ZYDIS_LIBS) -lm
libmath_la_SOURCES = \
  runtime/compiler/math/bfloat.c \
  runtime/compiler/math/bfloat.h \
  runtime/compiler/math/build.h \
  runtime/compiler/math/exact.c \
  runtime/compiler/math/exp.c \
  runtime/compiler/math/lift/emit.c \
  runtime/compiler/math/lift/evaluate.c \
  runtime/compiler/math/lift/functions.def \
  runtime/compiler/math/lift/integer.c \
  runtime/compiler/math/lift/machine.c \
  runtime/compiler/math/lift/machine.h \
  runtime/compiler/math/lift/meld.c \
  runtime/compiler/math/lift/meld.h \
  runtime/compiler/math/lift/paths.c \
  runtime/compiler/math/lift/paths.h \
  runtime/compiler/math/lift/routine.c \
  runtime/compiler/math/lift/routine.h \
  runtime/compiler/math/lift/rows.c \
  runtime/compiler/math/lift/rows.h \
  runtime/compiler/math/lift/sse.c \
  runtime/compiler/math/lift/term.c \
  runtime/compiler/math/lift/term.h \
  runtime/compiler/math/math.c \
  runtime/compiler/math/math.def \
  runtime/compiler/math/math.h \
  runtime/compiler/math/tables.def \
  runtime/compiler/math/trig.c
