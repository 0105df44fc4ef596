AC_INIT([Tyndall], [0.1.0], [], [tyndall])
AC_CONFIG_SRCDIR([src/base/arena.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

# Line numbers are enough for a backtrace or a profile, and the rest slows the build.
: "${CFLAGS=-O2 -g1}"
AC_SUBST([ARFLAGS], [cr])
AC_PROG_CC
# GCC leaves the kernels' loops over three channels rolled up, unless it is told otherwise.
AS_IF([$CC -Werror -fpeel-loops -E - </dev/null >/dev/null 2>&1], [PEEL_LOOPS=-fpeel-loops])
AC_SUBST([PEEL_LOOPS])
AM_PROG_AR
AC_PROG_RANLIB
AC_CHECK_TOOL([OBJDUMP], [objdump])
AC_CANONICAL_HOST
AC_CHECK_PROG([RE2C], [re2c], [re2c])
AC_CHECK_PROG([BISON], [bison], [bison])
AS_IF([test -z "$RE2C" || test -z "$BISON"],
      [test -e "$srcdir/src/parser/grammar.c" || AC_MSG_ERROR([re2c and Bison are needed])])
AC_SUBST([PYTHON], [${PYTHON-python3}])

PKG_CHECK_MODULES([PNG], [libpng zlib])
PKG_CHECK_MODULES([JPEG], [libjpeg])
PKG_CHECK_MODULES([SLEEF], [sleef])
DEPENDENCY_CFLAGS="$PNG_CFLAGS $JPEG_CFLAGS $SLEEF_CFLAGS"
DEPENDENCY_LIBS="$PNG_LIBS $JPEG_LIBS $SLEEF_LIBS -ldl -lm"

# TY_OPTIONAL(name, what for, function, compiler flags, linker flags[, more if it is found])
# defines HAVE_NAME.
AC_DEFUN([TY_OPTIONAL], [
    AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do without $2])])
    AS_IF([test "$with_$1" != no], [
        other_libs=$LIBS
        LIBS="$5 $LIBS"
        AC_CHECK_FUNC([$3], [
            AC_DEFINE(m4_toupper([HAVE_$1]), [1], [Define for $2.])
            DEPENDENCY_CFLAGS="$DEPENDENCY_CFLAGS $4"
            m4_default([$6], [DEPENDENCY_LIBS="$5 $DEPENDENCY_LIBS"])
        ], [test "$with_$1" != yes || AC_MSG_ERROR([$1 was asked for, but is not installed])])
        LIBS=$other_libs
    ])
])

# TY_LOADED(name, function, start of its soname) defines NAME_SONAME, for a library that is loaded
# when a file needs it; see src/base/shared_library.h.
AC_DEFUN([TY_LOADED], [
    soname=
    AC_LINK_IFELSE([AC_LANG_CALL([], [$2])],
                   [soname=$($OBJDUMP -p conftest$EXEEXT | sed -n 's/^ *NEEDED *\($3.*\)/\1/p')])
    AS_IF([test -z "$soname"], [AC_MSG_ERROR([$1 must be a shared library; or use --without-$1])])
    AC_DEFINE_UNQUOTED(m4_toupper([$1_SONAME]), ["$soname"], [The shared library of $1.])
])

# Other libraries' headers are not held to this project's warnings.
headers_of() { $PKG_CONFIG --cflags-only-I "$[]1" 2>/dev/null | sed 's/-I/-isystem /g'; }
libraries_of() { $PKG_CONFIG --libs "$[]1" 2>/dev/null; }

TY_OPTIONAL([stb], [writing Targa, BMP and Radiance HDR], [stbi_write_tga_to_func],
            [$(headers_of stb)], [$(libraries_of stb)])
TY_OPTIONAL([openexr], [OpenEXR], [exr_start_write], [$(headers_of OpenEXR)], [$(libraries_of OpenEXR)], [
    TY_LOADED([openexr], [ImfOpenInputFile], [libOpenEXR-])
    DEPENDENCY_LIBS="$(libraries_of OpenEXR | tr ' ' '\n' | grep '^-L\|Core' | xargs) $DEPENDENCY_LIBS"])
TY_OPTIONAL([freetype], [text], [FT_Init_FreeType], [$(headers_of freetype2)], [$(libraries_of freetype2)])
TY_OPTIONAL([gif], [reading GIF], [DGifOpen], [], [-lgif])
TY_OPTIONAL([tiff], [reading TIFF], [TIFFOpenExt], [$(headers_of libtiff-4)], [$(libraries_of libtiff-4)],
            [TY_LOADED([tiff], [TIFFOpenExt], [libtiff])])
TY_OPTIONAL([blosc], [volumes that Blosc compressed], [blosc_decompress_ctx], [], [-lblosc],
            [TY_LOADED([blosc], [blosc_decompress_ctx], [libblosc])])
AC_SUBST([DEPENDENCY_CFLAGS])
AC_SUBST([DEPENDENCY_LIBS])

# A program finds the shared library by itself only under /usr.
AS_IF([test "$prefix" != /usr], [AC_SUBST([RUN_PATH], ['-Wl,-rpath,${libdir}'])])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([make check needs cmocka])])

AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([AARCH64], [test "$host_cpu" = aarch64])

# The program in the build folder finds the standard includes beside itself.
AC_CONFIG_COMMANDS([stdlib-link], [test -e stdlib || ln -s "$ac_top_srcdir/stdlib" stdlib])
AC_CONFIG_FILES([Makefile tyndall.pc])
AC_OUTPUT
