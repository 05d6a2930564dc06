bin_PROGRAMS += davit
davit_SOURCES = \
  runtime/tool/cache.c \
  runtime/tool/command.h \
  runtime/tool/commands.def \
  runtime/tool/compile.c \
  runtime/tool/doctor.c \
  runtime/tool/elf-file.c \
  runtime/tool/elf-file.h \
  runtime/tool/excerpt.c \
  runtime/tool/excerpt.h \
  runtime/tool/inspect.c \
  runtime/tool/main.c \
  runtime/tool/options.c \
  runtime/tool/options.h \
  runtime/tool/programs.c \
  runtime/tool/programs.h \
  runtime/tool/regions.c \
  runtime/tool/regions.h \
  runtime/tool/report-html.c \
  runtime/tool/report-html.h \
  runtime/tool/report.c \
  runtime/tool/run-report.c \
  runtime/tool/run-report.h \
  runtime/tool/select-binary.c \
  runtime/tool/select-check.c \
  runtime/tool/select-graph.c \
  runtime/tool/select-size.c \
  runtime/tool/select-why.c \
  runtime/tool/select.c \
  runtime/tool/select.h
davit_CPPFLAGS = $(AM_CPPFLAGS) \
  -DJIT_FROM_BINDIR=$(call relative_path,$(bindir),$(pkglibexecdir)) \
  -DLIBDIR_FROM_BINDIR=$(call relative_path,$(bindir),$(libdir)) \
  -DPLUGIN_FROM_BINDIR=$(call relative_path,$(bindir),$(plugindir)) \
  -DPLUGIN_GCC='"$(lastword $(filter-out -%,$(PLUGIN_GCC)))"'
davit_LDADD = libstore.la libselect.la libanalysis.la libir.la libabi.la \
  $(ELF_LIBS) $(JANSSON_LIBS) -lm

# What davit-jit and `davit cache' share.
noinst_LTLIBRARIES += libstore.la
libstore_la_SOURCES = runtime/support/store.c runtime/support/store.h
