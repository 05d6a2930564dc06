noinst_LTLIBRARIES += libscalar.la
libscalar_la_SOURCES = \
  runtime/compiler/scalar/count.c \
  runtime/compiler/scalar/count.h \
  runtime/compiler/scalar/dead-stores.c \
  runtime/compiler/scalar/dead.c \
  runtime/compiler/scalar/divide.c \
  runtime/compiler/scalar/exits.c \
  runtime/compiler/scalar/float-status.c \
  runtime/compiler/scalar/float-status.h \
  runtime/compiler/scalar/hoist.c \
  runtime/compiler/scalar/index-bits.c \
  runtime/compiler/scalar/induction.c \
  runtime/compiler/scalar/induction.h \
  runtime/compiler/scalar/narrow.c \
  runtime/compiler/scalar/narrow.h \
  runtime/compiler/scalar/opt.h \
  runtime/compiler/scalar/promote.c \
  runtime/compiler/scalar/resume.c \
  runtime/compiler/scalar/resume.h \
  runtime/compiler/scalar/simplify-arithmetic.c \
  runtime/compiler/scalar/simplify-branches.c \
  runtime/compiler/scalar/simplify-control.c \
  runtime/compiler/scalar/simplify-convert.c \
  runtime/compiler/scalar/simplify-logic.c \
  runtime/compiler/scalar/simplify-memory.c \
  runtime/compiler/scalar/simplify-vector.c \
  runtime/compiler/scalar/simplify.c \
  runtime/compiler/scalar/simplify.h \
  runtime/compiler/scalar/speculate.c \
  runtime/compiler/scalar/speculate.h \
  runtime/compiler/scalar/steering.c \
  runtime/compiler/scalar/steering.h \
  runtime/compiler/scalar/strips.c \
  runtime/compiler/scalar/strips.h \
  runtime/compiler/scalar/trip-count.c \
  runtime/compiler/scalar/trip-count.h \
  runtime/compiler/scalar/unroll.c
