AC_PREREQ([2.69])
AC_INIT([Davit], [0.1.0], [], [davit])
AC_CONFIG_SRCDIR([runtime/ir/ops.def])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects no-dist-gzip dist-xz tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT([disable-static pic-only])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_FLAGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [WARNING_FLAGS="$WARNING_FLAGS -Werror"])
AC_SUBST([WARNING_FLAGS])

# The plugin is built for the GCC that CC names.
AC_MSG_CHECKING([for the version of GCC])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#if !defined __GNUC__ || defined __clang__ || __GNUC__ < 11
#error
#endif
int unit_is_not_empty;]])],
  [GCC_MAJOR=`$CC -dumpversion | cut -d. -f1`],
  [AC_MSG_ERROR([$CC is not GCC 11 or later: install gcc, or set CC])])
AC_MSG_RESULT([$GCC_MAJOR])
AC_SUBST([GCC_MAJOR])

GCC_PLUGIN_DIR=`$CC -print-file-name=plugin`
AC_SUBST([GCC_PLUGIN_DIR])
AS_IF([test ! -f "$GCC_PLUGIN_DIR/include/gcc-plugin.h"],
  [DAVIT_MISSING([gcc-plugin.h], [gcc-$GCC_MAJOR-plugin-dev])])

AC_LANG_PUSH([C++])
AC_MSG_CHECKING([whether $CXX links programs])
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <new>]])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   DAVIT_MISSING([a C++ compiler], [g++])])
AC_LANG_POP([C++])

AC_CHECK_HEADER([gmp.h], [], [DAVIT_MISSING([gmp.h], [libgmp-dev])])
# xxHash is used as a header alone, with XXH_INLINE_ALL.
AC_CHECK_HEADER([xxhash.h], [], [DAVIT_MISSING([xxhash.h], [libxxhash-dev])])
DAVIT_LIBRARY([ISL], [isl/ctx.h], [isl], [isl_ctx_alloc], [libisl-dev])
DAVIT_LIBRARY([GCCJIT], [libgccjit.h], [gccjit], [gcc_jit_context_new_bitcast],
  [libgccjit-12-dev])
DAVIT_LIBRARY([YAML], [yaml.h], [yaml], [yaml_parser_initialize], [libyaml-dev])
DAVIT_STOP_IF_MISSING

AC_CONFIG_FILES([Makefile testsuite/config.sh])
AC_OUTPUT
