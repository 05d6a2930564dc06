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
EXTRA_DIST =
CLEANFILES =

include runtime/abi/local.mk
include runtime/ir/local.mk
include runtime/opt/local.mk
include runtime/select/local.mk
include runtime/lib/local.mk
include runtime/jit/local.mk
include runtime/jit/cpu/local.mk
include runtime/davit-opt/local.mk
include runtime/tool/local.mk
include plugin/local.mk
include testsuite/local.mk
include bench/local.mk
