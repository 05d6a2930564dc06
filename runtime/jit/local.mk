noinst_LTLIBRARIES += libjit.la
libjit_la_LIBADD = $(ISL_LIBS)
libjit_la_SOURCES = \
  runtime/jit/cleanup.c \
  runtime/jit/compile.c \
  runtime/jit/compile.h \
  runtime/jit/enabled.c \
  runtime/jit/nest/apply.c \
  runtime/jit/nest/borders.c \
  runtime/jit/nest/bounds.c \
  runtime/jit/nest/bounds.h \
  runtime/jit/nest/choices.c \
  runtime/jit/nest/cost.c \
  runtime/jit/nest/cost.h \
  runtime/jit/nest/dependence.c \
  runtime/jit/nest/dependence.h \
  runtime/jit/nest/diagonal.c \
  runtime/jit/nest/diagonal.h \
  runtime/jit/nest/distribute.c \
  runtime/jit/nest/domain.c \
  runtime/jit/nest/domain.h \
  runtime/jit/nest/extremes.c \
  runtime/jit/nest/fuse.c \
  runtime/jit/nest/fuse.h \
  runtime/jit/nest/guards.h \
  runtime/jit/nest/inspect.c \
  runtime/jit/nest/interchange.c \
  runtime/jit/nest/jam.c \
  runtime/jit/nest/lanes.c \
  runtime/jit/nest/lanes.h \
  runtime/jit/nest/locals.c \
  runtime/jit/nest/locals.h \
  runtime/jit/nest/masks.c \
  runtime/jit/nest/memories.c \
  runtime/jit/nest/nest.c \
  runtime/jit/nest/nest.h \
  runtime/jit/nest/optimise.c \
  runtime/jit/nest/optimise.h \
  runtime/jit/nest/overlap.c \
  runtime/jit/nest/pack.c \
  runtime/jit/nest/pieces.c \
  runtime/jit/nest/pieces.h \
  runtime/jit/nest/plan.c \
  runtime/jit/nest/plan.h \
  runtime/jit/nest/poly.c \
  runtime/jit/nest/poly.h \
  runtime/jit/nest/private.c \
  runtime/jit/nest/private.h \
  runtime/jit/nest/reduction.c \
  runtime/jit/nest/reduction.h \
  runtime/jit/nest/registers.c \
  runtime/jit/nest/restructure.h \
  runtime/jit/nest/rotation.c \
  runtime/jit/nest/sift.c \
  runtime/jit/nest/sift.h \
  runtime/jit/nest/slice.c \
  runtime/jit/nest/slice.h \
  runtime/jit/nest/split.c \
  runtime/jit/nest/stage.c \
  runtime/jit/nest/stage.h \
  runtime/jit/nest/subscripts.c \
  runtime/jit/nest/subscripts.h \
  runtime/jit/nest/threads.c \
  runtime/jit/nest/threads.h \
  runtime/jit/nest/tile.c \
  runtime/jit/nest/tile.h \
  runtime/jit/nest/trapezoid.c \
  runtime/jit/nest/trapezoid.h \
  runtime/jit/nest/triangle.c \
  runtime/jit/nest/unflatten.c \
  runtime/jit/nest/vectorise.c \
  runtime/jit/nest/vectorise.h \
  runtime/jit/nest/verdict.c \
  runtime/jit/nest/verdict.h \
  runtime/jit/nest/wavefront.c \
  runtime/jit/nest/wavefront.h \
  runtime/jit/nest/widen-memory.c \
  runtime/jit/nest/widen-transpose.c \
  runtime/jit/nest/widen.c \
  runtime/jit/nest/widen.h \
  runtime/jit/nest/windows.c \
  runtime/jit/nest/wrapping.c \
  runtime/jit/passes.def \
  runtime/jit/passes.h \
  runtime/jit/sketch.c \
  runtime/jit/sketch.h \
  runtime/jit/programs.c \
  runtime/jit/specialise.c \
  runtime/jit/specialise.h

pkglibexec_PROGRAMS += davit-jit
davit_jit_SOURCES = runtime/jit/main.c runtime/jit/order.c runtime/jit/order.h
davit_jit_LDADD = libjit.la libstore.la libptx.la libcpu.la \
  libopt.la libir.la libabi.la
