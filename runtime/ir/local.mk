noinst_LTLIBRARIES += libir.la
libir_la_SOURCES = \
  runtime/ir/build.c \
  runtime/ir/build.h \
  runtime/ir/constant.c \
  runtime/ir/flags.def \
  runtime/ir/ir.c \
  runtime/ir/ir.h \
  runtime/ir/map.c \
  runtime/ir/ops.def \
  runtime/ir/type.h \
  runtime/support/arena.c \
  runtime/support/arena.h
