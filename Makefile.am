# One non-recursive build.  Each folder lists its own files in a local.mk.

ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/runtime -I$(srcdir)/runtime/compiler \
  -I$(srcdir)/runtime/include
AM_CFLAGS = -std=c11 $(WARNING_FLAGS) -fvisibility=hidden

bin_PROGRAMS =
pkglibexec_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
lib_LTLIBRARIES =
plugin_LTLIBRARIES =
noinst_LTLIBRARIES =
include_HEADERS =
EXTRA_DIST =
CLEANFILES =
CLEAN_FOLDERS = lint-include lint-python

# The way from one directory to another, and that as a C string.  Davit's parts
# find each other by these, so that an installation can move.
relative = $(shell realpath -ms --relative-to='$(1)' '$(2)')
relative_path = '"$(call relative,$(1),$(2))"'

# These have such paths in them, which configuring again may change.
located_objects = runtime/lib/libdavit_la-places.lo \
  runtime/tool/davit-doctor.$(OBJEXT) runtime/tool/davit-parts.$(OBJEXT) \
  $(davit_gcc_OBJECTS) $(davit_g___OBJECTS)
$(located_objects): Makefile

include runtime/abi/local.mk
include runtime/compiler/ir/local.mk
include runtime/compiler/analysis/local.mk
include runtime/compiler/scalar/local.mk
include runtime/compiler/outline/local.mk
include runtime/compiler/math/local.mk
include runtime/compiler/target/local.mk
include runtime/compiler/pass/local.mk
include runtime/compiler/loop/local.mk
include runtime/compiler/map/local.mk
include runtime/compiler/codegen/local.mk
include runtime/compiler/driver/local.mk
include runtime/select/local.mk
include runtime/lib/local.mk
include runtime/tool/local.mk
include plugin/local.mk
include testsuite/local.mk
include testsuite/cuda-sim/local.mk
include testsuite/gpu-kit/local.mk
include testsuite/robust/local.mk
include testsuite/long/local.mk
include testsuite/packaging/local.mk
include bench/local.mk
include doc/local.mk
include packaging/local.mk

clean-local:
	rm -rf $(CLEAN_FOLDERS)

.PHONY: demo lint
demo: all
	@CC='$(PLUGIN_GCC)' PATH='$(abs_builddir)':"$$PATH" $(srcdir)/examples/demo

# clang-tidy is given the preprocessor flags of all the targets together.
lint: $(BUILT_SOURCES) config.h
	@$(srcdir)/.ci/lint $(DEFS) $(DEFAULT_INCLUDES) \
	  $(foreach name,$(filter %_CPPFLAGS,$(.VARIABLES)),$($(name)))
