AC_PREREQ([2.69])
AC_INIT([Davit], [0.1.0], [], [davit])
AC_CONFIG_SRCDIR([runtime/compiler/ir/ops.def])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects no-dist-gzip dist-xz tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_PROG_AWK
AM_PROG_AR
LT_INIT([disable-static pic-only])
AC_CHECK_TOOL([OBJCOPY], [objcopy], [objcopy])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_FLAGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [WARNING_FLAGS="$WARNING_FLAGS -Werror"])
AC_SUBST([WARNING_FLAGS])

AC_ARG_WITH([gcc],
  [AS_HELP_STRING([--with-gcc=PROGRAM],
    [the GCC that is to load the plugin @<:@CC@:>@])],
  [PLUGIN_GCC=$withval], [PLUGIN_GCC=$CC])
AC_SUBST([PLUGIN_GCC])
AC_MSG_CHECKING([for the version of $PLUGIN_GCC])
GCC_MAJOR=`echo __clang__ __GNUC__ | $PLUGIN_GCC -E -P -x c - 2>&AS_MESSAGE_LOG_FD |
  sed -n 's/^__clang__ \(@<:@0-9@:>@*\)$/\1/p'`
AC_MSG_RESULT([${GCC_MAJOR:-not GCC}])
AS_IF([test "${GCC_MAJOR:-0}" -lt 11],
  [AC_MSG_ERROR([$PLUGIN_GCC is not GCC 11 or later: install gcc, or use --with-gcc])])
AC_SUBST([GCC_MAJOR])
AC_SUBST([SYSTEM_LIBDIRS], [$sys_lib_dlsearch_path_spec])

GCC_PLUGIN_DIR=`$PLUGIN_GCC -print-file-name=plugin`
AC_SUBST([GCC_PLUGIN_DIR])
AS_IF([test ! -f "$GCC_PLUGIN_DIR/include/gcc-plugin.h"],
  [DAVIT_MISSING([gcc-plugin.h], [gcc-$GCC_MAJOR-plugin-dev])])

AC_ARG_WITH([plugindir],
  [AS_HELP_STRING([--with-plugindir@<:@=DIR@:>@],
    [install the plugin in DIR, or else in GCC's own directory, where
     -fplugin=davit finds it @<:@LIBDIR/davit@:>@])])
AS_CASE([${with_plugindir:-no}],
  [no], [plugindir='$(pkglibdir)'],
  [yes], [plugindir=`realpath "$GCC_PLUGIN_DIR"`],
  [plugindir=$with_plugindir])
AC_SUBST([plugindir])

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
DAVIT_LIBRARY([ZYDIS], [Zydis/Zydis.h], [Zydis], [ZydisDecoderDecodeFull],
  [libzydis-dev])
DAVIT_LIBRARY([YAML], [yaml.h], [yaml], [yaml_parser_initialize], [libyaml-dev])
DAVIT_LIBRARY([JANSSON], [jansson.h], [jansson], [json_loadf], [libjansson-dev])
DAVIT_LIBRARY([ELF], [gelf.h], [elf], [gelf_getsym], [libelf-dev])
DAVIT_STOP_IF_MISSING

AC_CONFIG_FILES([davit-uninstalled.pc:packaging/davit-uninstalled.pc.in])
AC_CONFIG_FILES([Makefile testsuite/config.sh])
AC_OUTPUT
