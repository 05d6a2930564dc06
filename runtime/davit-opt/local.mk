noinst_PROGRAMS += davit-opt
davit_opt_SOURCES = \
  runtime/davit-opt/main.c \
  runtime/davit-opt/passes.def
davit_opt_LDADD = libcpu.la libopt.la libir.la libabi.la
