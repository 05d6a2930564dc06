noinst_LTLIBRARIES += libpass.la
libpass_la_SOURCES = \
  runtime/compiler/pass/cleanup.c \
  runtime/compiler/pass/complex.c \
  runtime/compiler/pass/floats.c \
  runtime/compiler/pass/accounts.c \
  runtime/compiler/pass/accounts.h \
  runtime/compiler/pass/job.c \
  runtime/compiler/pass/job.h \
  runtime/compiler/pass/libm.c \
  runtime/compiler/pass/libm.h \
  runtime/compiler/pass/link.c \
  runtime/compiler/pass/link.h \
  runtime/compiler/pass/passes.h \
  runtime/compiler/pass/programs.c \
  runtime/compiler/pass/sincos.c \
  runtime/compiler/pass/special-arguments.c \
  runtime/compiler/pass/specialise.c \
  runtime/compiler/pass/specialise.h
