noinst_LTLIBRARIES += libir.la
libir_la_SOURCES = \
  runtime/ir/binary.c \
  runtime/ir/binary.h \
  runtime/ir/build.c \
  runtime/ir/build.h \
  runtime/ir/constant.c \
  runtime/ir/flags.def \
  runtime/ir/ir.c \
  runtime/ir/ir.h \
  runtime/ir/map.c \
  runtime/ir/ops.def \
  runtime/ir/parse.c \
  runtime/ir/print.c \
  runtime/ir/structure.c \
  runtime/ir/structure.h \
  runtime/ir/syntax.c \
  runtime/ir/syntax.h \
  runtime/ir/text.h \
  runtime/ir/type.h \
  runtime/ir/variable.c \
  runtime/ir/variable.h \
  runtime/ir/verify.c \
  runtime/ir/verify.h \
  runtime/support/arena.c \
  runtime/support/arena.h
