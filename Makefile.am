# One non-recursive build.  Each folder lists its own files in a local.mk.

ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/runtime -I$(srcdir)/runtime/include
AM_CFLAGS = -std=c11 $(WARNING_FLAGS) -fvisibility=hidden

bin_PROGRAMS =
pkglibexec_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
lib_LTLIBRARIES =
pkglib_LTLIBRARIES =
noinst_LTLIBRARIES =
include_HEADERS =
EXTRA_DIST = COPYING.MIT davit.pc.in doc examples quickstart \
  .ci .clang-format .clang-tidy
CLEANFILES =
CLEAN_FOLDERS = demo lint-include

include runtime/abi/local.mk
include runtime/ir/local.mk
include runtime/opt/local.mk
include runtime/outline/local.mk
include runtime/select/local.mk
include runtime/lib/local.mk
include runtime/jit/local.mk
include runtime/jit/cpu/local.mk
include runtime/jit/gpu/local.mk
include runtime/jit/ptx/local.mk
include runtime/davit-opt/local.mk
include runtime/tool/local.mk
include plugin/local.mk
include testsuite/local.mk
include testsuite/cuda-sim/local.mk
include testsuite/robust/local.mk
include testsuite/long/local.mk
include bench/local.mk

clean-local:
	rm -rf $(CLEAN_FOLDERS)

# davit.pc is written as it is installed, when the folders are known.  Outside
# /usr it also tells programs where to find libdavit when they run.
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_rpath = $(if $(filter /usr/lib%,$(libdir)),,-Wl,-rpath,$${libdir})

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(pkgconfigdir)'
	sed $(foreach name,libdir includedir pkglibdir VERSION, \
	      -e 's|[@]$(name)@|$($(name))|') \
	  -e 's|[@]RPATH@|$(pkgconfig_rpath)|' \
	  $(srcdir)/davit.pc.in > '$(DESTDIR)$(pkgconfigdir)/davit.pc'
	chmod 644 '$(DESTDIR)$(pkgconfigdir)/davit.pc'

uninstall-local:
	rm -f '$(DESTDIR)$(pkgconfigdir)/davit.pc'

.PHONY: demo lint
demo: all
	@$(srcdir)/examples/demo

# clang-tidy is given the preprocessor flags of all the targets together.
lint: $(BUILT_SOURCES) config.h
	@$(srcdir)/.ci/lint $(DEFS) $(DEFAULT_INCLUDES) \
	  $(foreach name,$(filter %_CPPFLAGS,$(.VARIABLES)),$($(name)))
