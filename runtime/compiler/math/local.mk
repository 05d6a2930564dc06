noinst_LTLIBRARIES += libmath.la
libmath_la_SOURCES = \
  runtime/compiler/math/build.h \
  runtime/compiler/math/exact.c \
  runtime/compiler/math/exp.c \
  runtime/compiler/math/math.c \
  runtime/compiler/math/math.def \
  runtime/compiler/math/math.h \
  runtime/compiler/math/tables.def \
  runtime/compiler/math/trig.c
