# Checks that name the package to install.
# SPDX-License-Identifier: GPL-3.0-or-later

# DAVIT_MISSING (WHAT, DEBIAN-PACKAGE)
# Notes a missing part, so that one run of configure names them all.
AC_DEFUN([DAVIT_MISSING],
[AC_MSG_WARN([$1 is missing: install $2])
davit_missing="$davit_missing $2"])

# DAVIT_LIBRARY (VARIABLE, HEADER, LIBRARY, FUNCTION, DEBIAN-PACKAGE)
# Substitutes VARIABLE_LIBS, and leaves LIBS alone: libdavit links only libc.
AC_DEFUN([DAVIT_LIBRARY],
[AC_CHECK_HEADER([$2], [AC_CHECK_LIB([$3], [$4], [$1_LIBS=-l$3])])
AS_IF([test -z "$$1_LIBS"], [DAVIT_MISSING([lib$3], [$5])])
AC_SUBST([$1_LIBS])])

# DAVIT_STOP_IF_MISSING
AC_DEFUN([DAVIT_STOP_IF_MISSING],
[AS_IF([test -n "$davit_missing"],
  [AC_MSG_ERROR([some parts are missing.  On Debian, run:
  apt-get install$davit_missing])])])
