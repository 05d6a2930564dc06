noinst_LTLIBRARIES += libptx.la
libptx_la_SOURCES = \
  runtime/jit/ptx/addresses.c \
  runtime/jit/ptx/emit-operation.c \
  runtime/jit/ptx/emit-value.c \
  runtime/jit/ptx/emit.c \
  runtime/jit/ptx/emit.h \
  runtime/jit/ptx/expand-memory.c \
  runtime/jit/ptx/expand-vector.c \
  runtime/jit/ptx/expand-wide.c \
  runtime/jit/ptx/expand.c \
  runtime/jit/ptx/expand.h \
  runtime/jit/ptx/floats.c \
  runtime/jit/ptx/hoist.c \
  runtime/jit/ptx/launch.c \
  runtime/jit/ptx/launch.h \
  runtime/jit/ptx/loops.c \
  runtime/jit/ptx/math-build.h \
  runtime/jit/ptx/math-exact.c \
  runtime/jit/ptx/math-exp.c \
  runtime/jit/ptx/math-tables.def \
  runtime/jit/ptx/math-trig.c \
  runtime/jit/ptx/math.c \
  runtime/jit/ptx/math.def \
  runtime/jit/ptx/math.h \
  runtime/jit/ptx/narrow.c \
  runtime/jit/ptx/passes.def \
  runtime/jit/ptx/prepare.c \
  runtime/jit/ptx/ptx.h \
  runtime/jit/ptx/registers.c \
  runtime/jit/ptx/schedule.c \
  runtime/jit/ptx/spaces.c \
  runtime/jit/ptx/spaces.h \
  runtime/jit/ptx/unroll.c
