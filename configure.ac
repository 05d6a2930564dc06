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

GCC_PLUGIN_DIR=`$CC -print-file-name=plugin`
AC_SUBST([GCC_PLUGIN_DIR])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
