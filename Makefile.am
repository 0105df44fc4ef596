# Each folder's local.mk adds its files to the lists below.
core_sources =
kernel_sources =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =
bin_PROGRAMS =
check_PROGRAMS =
TESTS = $(check_PROGRAMS)

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/include -Isrc \
	-DTY_STDLIB_FOLDER='"$(pkgdatadir)/stdlib"' \
	$(PNG_CFLAGS) $(JPEG_CFLAGS) $(SLEEF_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wno-psabi \
	-fno-math-errno -fno-trapping-math -fopenmp-simd

noinst_LIBRARIES = libcore.a libbaseline.a
libcore_a_SOURCES = $(core_sources)

# The kernels are built once for each instruction set; see src/base/simd.h.
kernel_cflags = $(AM_CFLAGS) -ffp-contract=fast
libbaseline_a_SOURCES = $(kernel_sources)
libbaseline_a_CFLAGS = $(kernel_cflags) -DTY_TARGET_NONE
if X86_64
noinst_LIBRARIES += libavx2.a libavx512.a
libavx2_a_SOURCES = $(kernel_sources)
libavx2_a_CFLAGS = $(kernel_cflags) -DTY_TARGET_AVX2 -mavx2 -mfma
libavx512_a_SOURCES = $(kernel_sources)
libavx512_a_CFLAGS = $(kernel_cflags) -DTY_TARGET_AVX512 -mavx512f -mavx512dq -mavx512vl -mfma
endif
if AARCH64
noinst_LIBRARIES += libneon.a
libneon_a_SOURCES = $(kernel_sources)
libneon_a_CFLAGS = $(kernel_cflags) -DTY_TARGET_NEON
endif

# The archives call one another, so each is named twice.
LDADD = $(noinst_LIBRARIES) $(noinst_LIBRARIES) $(PNG_LIBS) $(JPEG_LIBS) $(SLEEF_LIBS) -lm
test_ldadd = $(LDADD) $(CMOCKA_LIBS)

include src/base/local.mk
include src/image/local.mk
include src/optics/local.mk
include src/lexer/local.mk
include src/field/local.mk
include src/geometry/local.mk
include src/scene/local.mk
include src/parser/local.mk
include src/parser/build/local.mk
include src/render/local.mk
include src/render/shadow/local.mk
include src/render/media/local.mk
include src/api/local.mk
include src/cli/local.mk
include stdlib/local.mk
include tests/local.mk
