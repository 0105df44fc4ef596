AC_INIT([Tyndall], [0.1.0], [], [tyndall])
AC_CONFIG_SRCDIR([src/base/arena.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O2 -g}"
AC_SUBST([ARFLAGS], [cr])
AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_CANONICAL_HOST
AC_CHECK_PROG([RE2C], [re2c], [re2c])
AC_CHECK_PROG([BISON], [bison], [bison])
AS_IF([test -z "$RE2C" || test -z "$BISON"], [AC_MSG_ERROR([re2c and Bison are needed])])
AC_SUBST([PYTHON], [${PYTHON-python3}])

PKG_CHECK_MODULES([PNG], [libpng zlib])
PKG_CHECK_MODULES([JPEG], [libjpeg])
PKG_CHECK_MODULES([SLEEF], [sleef])
AC_CHECK_HEADERS([nanovdb/PNanoVDB.h], [], [], [#define PNANOVDB_C])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([make check needs cmocka])])

AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([AARCH64], [test "$host_cpu" = aarch64])

# The program in the build folder finds the standard includes beside itself.
AC_CONFIG_COMMANDS([stdlib-link], [test -e stdlib || ln -s "$ac_top_srcdir/stdlib" stdlib])
AC_CONFIG_FILES([Makefile tyndall.pc])
AC_OUTPUT
