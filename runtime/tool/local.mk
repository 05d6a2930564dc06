bin_PROGRAMS += davit
davit_SOURCES = \
  runtime/tool/command.h \
  runtime/tool/commands.def \
  runtime/tool/elf-file.c \
  runtime/tool/elf-file.h \
  runtime/tool/main.c
davit_LDADD = libabi.la libir.la

# What davit-jit and `davit cache' share.
noinst_LTLIBRARIES += libstore.la
libstore_la_SOURCES = runtime/jit/store.c runtime/jit/store.h
