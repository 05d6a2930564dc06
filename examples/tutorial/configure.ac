AC_INIT([denoise], [1])
AC_CONFIG_AUX_DIR([.])
AM_INIT_AUTOMAKE([foreign])
DAVIT_CHECK([kernels=smooth])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
