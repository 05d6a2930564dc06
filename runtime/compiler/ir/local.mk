noinst_LTLIBRARIES += libir.la
libir_la_SOURCES = \
  runtime/compiler/ir/binary.c \
  runtime/compiler/ir/binary.h \
  runtime/compiler/ir/build.c \
  runtime/compiler/ir/build.h \
  runtime/compiler/ir/constant.c \
  runtime/compiler/ir/flags.def \
  runtime/compiler/ir/ir.c \
  runtime/compiler/ir/ir.h \
  runtime/compiler/ir/make.c \
  runtime/compiler/ir/make.h \
  runtime/compiler/ir/map.c \
  runtime/compiler/ir/ops.def \
  runtime/compiler/ir/parse.c \
  runtime/compiler/ir/print.c \
  runtime/compiler/ir/service.c \
  runtime/compiler/ir/service.h \
  runtime/compiler/ir/structure.c \
  runtime/compiler/ir/structure.h \
  runtime/compiler/ir/syntax.c \
  runtime/compiler/ir/syntax.h \
  runtime/compiler/ir/text.h \
  runtime/compiler/ir/type.h \
  runtime/compiler/ir/types.def \
  runtime/compiler/ir/variable.c \
  runtime/compiler/ir/variable.h \
  runtime/compiler/ir/verify.c \
  runtime/compiler/ir/verify.h \
  runtime/support/arena.c \
  runtime/support/arena.h
