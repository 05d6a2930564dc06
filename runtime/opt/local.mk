noinst_LTLIBRARIES += libopt.la
libopt_la_SOURCES = \
  runtime/opt/alias.c \
  runtime/opt/alias.h \
  runtime/opt/dead.c \
  runtime/opt/edit.c \
  runtime/opt/edit.h \
  runtime/opt/fold.c \
  runtime/opt/fold.h \
  runtime/opt/linear.c \
  runtime/opt/linear.h \
  runtime/opt/opt.h \
  runtime/opt/premise.c \
  runtime/opt/premise.h \
  runtime/opt/promote.c \
  runtime/opt/range-print.c \
  runtime/opt/range-print.h \
  runtime/opt/range-rules.c \
  runtime/opt/range-rules.h \
  runtime/opt/range.c \
  runtime/opt/range.h \
  runtime/opt/simplify-arithmetic.c \
  runtime/opt/simplify-branches.c \
  runtime/opt/simplify-control.c \
  runtime/opt/simplify-convert.c \
  runtime/opt/simplify-logic.c \
  runtime/opt/simplify-memory.c \
  runtime/opt/simplify-vector.c \
  runtime/opt/simplify.c \
  runtime/opt/simplify.h \
  runtime/opt/survey.h
