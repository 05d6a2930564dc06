noinst_PROGRAMS += davit-opt
davit_opt_SOURCES = \
  runtime/davit-opt/facts.c \
  runtime/davit-opt/main.c \
  runtime/davit-opt/nest.c \
  runtime/davit-opt/nest.h \
  runtime/davit-opt/passes.def \
  runtime/davit-opt/scalar.c
davit_opt_LDADD = libjit.la libptx.la libcpu.la libopt.la libir.la libabi.la
