bin_PROGRAMS += davit
davit_SOURCES = \
  runtime/tool/command.h \
  runtime/tool/commands.def \
  runtime/tool/main.c
davit_LDADD = libabi.la
