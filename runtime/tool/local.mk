bin_PROGRAMS += davit
davit_SOURCES = \
  runtime/tool/command.h \
  runtime/tool/commands.def \
  runtime/tool/elf-file.c \
  runtime/tool/elf-file.h \
  runtime/tool/main.c \
  runtime/tool/select-binary.c \
  runtime/tool/select-check.c \
  runtime/tool/select-graph.c \
  runtime/tool/select-size.c \
  runtime/tool/select-why.c \
  runtime/tool/select.c \
  runtime/tool/select.h
davit_LDADD = libabi.la libselect.la libir.la

# What davit-jit and `davit cache' share.
noinst_LTLIBRARIES += libstore.la
libstore_la_SOURCES = runtime/jit/store.c runtime/jit/store.h
