# Each folder's local.mk adds its files to the lists below.
core_sources =
kernel_sources =
BUILT_SOURCES =
CLEANFILES =
MAINTAINERCLEANFILES =
EXTRA_DIST = LICENSE NEWS README.md build.sh docs scenes tools
bin_PROGRAMS =
check_PROGRAMS =
TESTS = $(check_PROGRAMS)

AM_CPPFLAGS = -D_GNU_SOURCE -Isrc -I$(srcdir)/src -I$(srcdir)/include \
	-DTY_STDLIB_FOLDER='"$(pkgdatadir)/stdlib"' \
	$(DEPENDENCY_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wno-psabi -fPIC -fno-semantic-interposition \
	-fno-math-errno -fno-trapping-math -fopenmp-simd

# The library holds the objects of these parts, which are never archived by themselves.
lib_LIBRARIES = libtyndall.a
libtyndall_a_SOURCES =
libtyndall_a_LIBADD = $(libcore_a_OBJECTS) $(libbaseline_a_OBJECTS)
EXTRA_LIBRARIES = libcore.a libbaseline.a
libcore_a_SOURCES = $(core_sources)

# Some tables are printed by programs that the build runs. To cross-compile, give make a CC_FOR_BUILD.
CC_FOR_BUILD = $(CC)
nodist_libcore_a_SOURCES =

# The kernels are built once for each instruction set; see src/base/simd.h.
# Nothing is fused, so that every set gives the same bits: adaptive steps would amplify the last one.
kernel_cflags = $(AM_CFLAGS) -ffp-contract=off
libbaseline_a_SOURCES = $(kernel_sources)
libbaseline_a_CFLAGS = $(kernel_cflags) -DTY_TARGET_NONE
if X86_64
EXTRA_LIBRARIES += libavx2.a libavx512.a
libtyndall_a_LIBADD += $(libavx2_a_OBJECTS) $(libavx512_a_OBJECTS)
libavx2_a_SOURCES = $(kernel_sources)
libavx2_a_CFLAGS = $(kernel_cflags) -DTY_TARGET_AVX2 -mavx2 -mfma $(PEEL_LOOPS)
libavx512_a_SOURCES = $(kernel_sources)
libavx512_a_CFLAGS = $(kernel_cflags) -DTY_TARGET_AVX512 -mavx512f -mavx512dq -mavx512vl -mfma \
	$(PEEL_LOOPS)
endif
if AARCH64
EXTRA_LIBRARIES += libneon.a
libtyndall_a_LIBADD += $(libneon_a_OBJECTS)
libneon_a_SOURCES = $(kernel_sources)
libneon_a_CFLAGS = $(kernel_cflags) -DTY_TARGET_NEON
endif

LDADD = libtyndall.a $(DEPENDENCY_LIBS)
test_ldadd = $(LDADD) $(CMOCKA_LIBS)

dist_man_MANS = man/tyndall.1
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = tyndall.pc

include src/base/local.mk
include src/image/local.mk
include src/grid/local.mk
include src/optics/local.mk
include src/lexer/local.mk
include src/field/local.mk
include src/geometry/local.mk
include src/fluid/local.mk
include src/scene/local.mk
include src/parser/local.mk
include src/parser/build/local.mk
include src/medium/local.mk
include src/render/local.mk
include src/render/scene/local.mk
include src/render/surface/local.mk
include src/render/pixel/local.mk
include src/render/visibility/local.mk
include src/render/transmittance/local.mk
include src/render/march/local.mk
include src/render/sampling/local.mk
include src/render/volumes/local.mk
include src/render/sky/local.mk
include src/render/stream/local.mk
include src/render/walk/local.mk
include src/render/multiscatter/local.mk
include src/render/indirect/local.mk
include src/render/coherent/local.mk
include src/render/path/local.mk
include src/render/povray/local.mk
include src/api/local.mk
include src/cli/local.mk
include stdlib/local.mk
include tests/local.mk
