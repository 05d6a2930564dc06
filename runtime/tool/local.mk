bin_PROGRAMS += davit
davit_SOURCES = \
  runtime/tool/command.h \
  runtime/tool/commands.def \
  runtime/tool/elf-file.c \
  runtime/tool/elf-file.h \
  runtime/tool/main.c
davit_LDADD = libabi.la libir.la
