noinst_LTLIBRARIES += libcpu.la
libcpu_la_LIBADD = $(GCCJIT_LIBS)
libcpu_la_SOURCES = \
  runtime/jit/cpu/addresses.c \
  runtime/jit/cpu/cpu.h \
  runtime/jit/cpu/emit-control.c \
  runtime/jit/cpu/emit-operation.c \
  runtime/jit/cpu/emit-value.c \
  runtime/jit/cpu/emit.c \
  runtime/jit/cpu/emit.h \
  runtime/jit/cpu/expand-float.c \
  runtime/jit/cpu/expand-integer.c \
  runtime/jit/cpu/expand-memory.c \
  runtime/jit/cpu/expand.c \
  runtime/jit/cpu/expand.h \
  runtime/jit/cpu/fields.c \
  runtime/jit/cpu/host.c \
  runtime/jit/cpu/make.c \
  runtime/jit/cpu/make.h \
  runtime/jit/cpu/masks.c \
  runtime/jit/cpu/masks.h \
  runtime/jit/cpu/neon.c \
  runtime/jit/cpu/passes.def \
  runtime/jit/cpu/rewrite.c \
  runtime/jit/cpu/rewrite.h \
  runtime/jit/cpu/schedule.c \
  runtime/jit/cpu/select.c \
  runtime/jit/cpu/select.h \
  runtime/jit/cpu/split.c \
  runtime/jit/cpu/target.c \
  runtime/jit/cpu/target.h \
  runtime/jit/cpu/tasks.c \
  runtime/jit/cpu/x86-mask.c \
  runtime/jit/cpu/x86-memory.c \
  runtime/jit/cpu/x86-move.c \
  runtime/jit/cpu/x86-narrow.c \
  runtime/jit/cpu/x86-shuffle.c \
  runtime/jit/cpu/x86-sums.c \
  runtime/jit/cpu/x86-tables.c \
  runtime/jit/cpu/x86.c \
  runtime/jit/cpu/x86.h
