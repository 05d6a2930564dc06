bin_PROGRAMS += davit
davit_SOURCES = \
  runtime/tool/built-ins.c \
  runtime/tool/built-ins.h \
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
  runtime/tool/job.c \
  runtime/tool/job.h \
  runtime/tool/link.c \
  runtime/tool/main.c \
  runtime/tool/options.c \
  runtime/tool/options.h \
  runtime/tool/parts.c \
  runtime/tool/parts.h \
  runtime/tool/profile.c \
  runtime/tool/profile.h \
  runtime/tool/programs.c \
  runtime/tool/programs.h \
  runtime/tool/ranking.c \
  runtime/tool/ranking.h \
  runtime/tool/regions.c \
  runtime/tool/regions.h \
  runtime/tool/report-html.c \
  runtime/tool/report-html.h \
  runtime/tool/report-words.c \
  runtime/tool/report-words.h \
  runtime/tool/report.c \
  runtime/tool/run-report.c \
  runtime/tool/run-report.h \
  runtime/tool/select-binary.c \
  runtime/tool/select-check.c \
  runtime/tool/select-graph.c \
  runtime/tool/select-size.c \
  runtime/tool/select-why.c \
  runtime/tool/select.c \
  runtime/tool/select.h \
  runtime/tool/tune.c \
  runtime/tool/winners.c \
  runtime/tool/winners.h
davit_CPPFLAGS = $(AM_CPPFLAGS) \
  -DDATA_FROM_BINDIR=$(call relative_path,$(bindir),$(pkgdatadir)) \
  -DJIT_FROM_BINDIR=$(call relative_path,$(bindir),$(pkglibexecdir)) \
  -DLIBDIR_FROM_BINDIR=$(call relative_path,$(bindir),$(libdir)) \
  -DPLUGIN_FROM_BINDIR=$(call relative_path,$(bindir),$(plugindir)) \
  -DPLUGIN_GCC='"$(gcc_program)"'
davit_LDADD = libstore.la libselect.la libanalysis.la libir.la libabi.la \
  $(ELF_LIBS) $(JANSSON_LIBS) -lm

gcc_program = $(lastword $(filter-out -%,$(PLUGIN_GCC)))
gcc_name = $(notdir $(gcc_program))
gxx_name = $(patsubst cc,c++,$(subst gcc,g++,$(gcc_name)))
gxx_program = $(patsubst %$(gcc_name),%$(gxx_name),$(gcc_program))

bin_PROGRAMS += davit-gcc davit-g++
davit_gcc_SOURCES = runtime/tool/parts.c runtime/tool/profile.c \
  runtime/tool/wrapper.c
davit_g___SOURCES = $(davit_gcc_SOURCES)
wrapper_flags = $(davit_CPPFLAGS) -DSYSTEM_LIBDIRS='"$(SYSTEM_LIBDIRS)"'
davit_gcc_CPPFLAGS = $(wrapper_flags) -DWRAPPED='"$(gcc_program)"'
davit_g___CPPFLAGS = $(wrapper_flags) -DWRAPPED='"$(gxx_program)"'
davit_gcc_LDADD = libselect.la libir.la libabi.la
davit_g___LDADD = $(davit_gcc_LDADD)

# The wrappers have headers of their own, since INCLUDEDIR may hold others that
# would change the answers of a project's probes.
pkgdata_DATA = runtime/tool/wrapper.specs
wrapperincludedir = $(pkgdatadir)/include
wrapperinclude_HEADERS = $(include_HEADERS)
all-local:
	@$(MKDIR_P) .libs && ln -sf '$(abs_srcdir)/runtime/include' \
	  '$(abs_srcdir)/runtime/tool/wrapper.specs' .libs/

# What davit-jit and `davit cache' share.
noinst_LTLIBRARIES += libstore.la
libstore_la_SOURCES = runtime/support/store.c runtime/support/store.h
