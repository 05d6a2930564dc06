# Davit's Autoconf macro.
# SPDX-License-Identifier: MIT
# serial 1

# DAVIT_CHECK ([ARGUMENTS], [IF-FOUND], [IF-NOT-FOUND])
# Adds --with-davit, and substitutes DAVIT_CFLAGS and DAVIT_LIBS.  They are
# empty unless Davit is installed and $CC can load the plugin, which is an
# error only under --with-davit.  ARGUMENTS are the plugin's, between spaces:
# "kernels=blur,sum_* relaxed".  HAVE_DAVIT says that <davit.h> is there.
AC_DEFUN([DAVIT_CHECK],
[AC_REQUIRE([AC_PROG_CC])dnl
AC_REQUIRE([PKG_PROG_PKG_CONFIG])dnl
AC_ARG_WITH([davit],
  [AS_HELP_STRING([--with-davit],
    [run loops on threads and vectors @<:@if it is installed@:>@])])
have_davit=no
AS_IF([test "$with_davit" != no],
  [PKG_CHECK_MODULES([DAVIT], [davit], [_DAVIT_TRY([$1])], [:])])
AS_IF([test $have_davit = yes],
  [AC_DEFINE([HAVE_DAVIT], [1], [Define to 1 if Davit is used.])
   $2],
  [test "$with_davit" = yes],
  [AC_MSG_FAILURE([Davit is missing, or $CC cannot load it; try 'davit doctor'])],
  [DAVIT_CFLAGS= DAVIT_LIBS=
   $3])])

# _DAVIT_TRY (ARGUMENTS)
AC_DEFUN([_DAVIT_TRY],
[m4_foreach_w([davit_argument], [$1],
  [DAVIT_CFLAGS="$DAVIT_CFLAGS -fplugin-arg-davit-m4_defn([davit_argument])"
])dnl
AC_MSG_CHECKING([whether $CC loads Davit's plugin])
davit_CFLAGS=$CFLAGS davit_LIBS=$LIBS
CFLAGS="$CFLAGS $DAVIT_CFLAGS" LIBS="$DAVIT_LIBS $LIBS"
AC_LANG_PUSH([C])
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <davit.h>
#if !DAVIT_HAS_PLUGIN
#error
#endif]])], [have_davit=yes])
AC_LANG_POP([C])
CFLAGS=$davit_CFLAGS LIBS=$davit_LIBS
AC_MSG_RESULT([$have_davit])])
