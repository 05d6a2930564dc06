noinst_LTLIBRARIES += libanalysis.la
libanalysis_la_SOURCES = \
  runtime/compiler/analysis/access.c \
  runtime/compiler/analysis/access.h \
  runtime/compiler/analysis/alias.c \
  runtime/compiler/analysis/alias.h \
  runtime/compiler/analysis/bounds.c \
  runtime/compiler/analysis/bounds.h \
  runtime/compiler/analysis/domain.c \
  runtime/compiler/analysis/domain.h \
  runtime/compiler/analysis/edit.c \
  runtime/compiler/analysis/edit.h \
  runtime/compiler/analysis/fold.c \
  runtime/compiler/analysis/fold.h \
  runtime/compiler/analysis/libc.c \
  runtime/compiler/analysis/libc.def \
  runtime/compiler/analysis/libc.h \
  runtime/compiler/analysis/linear.c \
  runtime/compiler/analysis/linear.h \
  runtime/compiler/analysis/poly.c \
  runtime/compiler/analysis/poly.h \
  runtime/compiler/analysis/premise.c \
  runtime/compiler/analysis/premise.h \
  runtime/compiler/analysis/range-float.c \
  runtime/compiler/analysis/range-float.h \
  runtime/compiler/analysis/range-print.c \
  runtime/compiler/analysis/range-print.h \
  runtime/compiler/analysis/range-rules.c \
  runtime/compiler/analysis/range-rules.h \
  runtime/compiler/analysis/range.c \
  runtime/compiler/analysis/range.h \
  runtime/compiler/analysis/recompute.c \
  runtime/compiler/analysis/recompute.h \
  runtime/compiler/analysis/slice.c \
  runtime/compiler/analysis/slice.h \
  runtime/compiler/analysis/work.c \
  runtime/compiler/analysis/work.h
