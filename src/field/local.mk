core_sources += \
	src/field/arithmetic.h \
	src/field/bounds.c \
	src/field/bounds.h \
	src/field/expression.h \
	src/field/extent.c \
	src/field/extent.h \
	src/field/field.h \
	src/field/map.c \
	src/field/noise.h \
	src/field/operation.c \
	src/field/operation.h \
	src/field/pattern.c \
	src/field/pattern.h \
	src/field/spline.c \
	src/field/spline.h \
	src/field/compile/bump.c \
	src/field/compile/expression.c \
	src/field/compile/field.c \
	src/field/noise/billows.h \
	src/field/noise/bound.c \
	src/field/noise/lattice.c \
	src/field/noise/lattice.h \
	src/field/noise/measured.c \
	src/field/noise/octaves.c \
	src/field/noise/octaves.h \
	src/field/noise/orbit.c \
	src/field/noise/orbit.h \
	src/field/noise/voronoi.h \
	src/field/patterns/black_holes.c \
	src/field/patterns/blend_space.c src/field/patterns/blend_space.h \
	src/field/patterns/blocks.c \
	src/field/patterns/cells.c \
	src/field/patterns/emit.h \
	src/field/patterns/formula.h \
	src/field/patterns/fractal.c \
	src/field/patterns/function.c \
	src/field/patterns/internal.c \
	src/field/patterns/internal.h \
	src/field/patterns/multifractal.c \
	src/field/patterns/notation.c \
	src/field/patterns/pavement.c \
	src/field/patterns/penrose.c \
	src/field/patterns/picture.c \
	src/field/patterns/pigment.c \
	src/field/patterns/tiling.c \
	src/field/patterns/tiling.h \
	src/field/patterns/tree.h \
	src/field/patterns/value.c \
	src/field/patterns/warp.c \
	src/field/tape/analysis.c \
	src/field/tape/builder.c \
	src/field/tape/builder.h \
	src/field/tape/interval.c \
	src/field/tape/kernels.h \
	src/field/tape/link.c \
	src/field/tape/point.c \
	src/field/tape/ramp.c \
	src/field/tape/ramp.h \
	src/field/tape/simplify.c \
	src/field/tape/tape.h \
	src/field/tape/voxels.c \
	src/field/tape/voxels.h

kernel_sources += \
	src/base/lanes.h \
	src/field/kernels/batch.c \
	src/field/kernels/fractal.c \
	src/field/kernels/lookup.c \
	src/field/kernels/noise.c \
	src/field/kernels/voronoi.c \
	src/field/kernels/columns.h \
	src/field/kernels/lattice_points.h

# The table of billows is made here, so that a scene pays nothing for it.
nodist_libcore_a_SOURCES += src/field/noise/billows_table.c
EXTRA_DIST += src/field/noise/tabulate_billows.c
CLEANFILES += tabulate_billows src/field/noise/billows_table.c

src/field/noise/billows_table.c: src/field/noise/tabulate_billows.c src/field/noise/billows.h \
		src/base/random.h
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(CC_FOR_BUILD) $(AM_CPPFLAGS) $(AM_CFLAGS) -O2 -o tabulate_billows $< -lm && \
	./tabulate_billows > $@~ && mv $@~ $@

check_PROGRAMS += tests/unit/field/densities
tests_unit_field_densities_SOURCES = tests/unit/field/densities.c tests/unit/field/support.h
tests_unit_field_densities_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/field/functions
tests_unit_field_functions_SOURCES = tests/unit/field/functions.c tests/unit/field/support.h
tests_unit_field_functions_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/field/internals
tests_unit_field_internals_SOURCES = tests/unit/field/internals.c tests/unit/field/support.h
tests_unit_field_internals_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/field/patterns
tests_unit_field_patterns_SOURCES = tests/unit/field/patterns.c tests/unit/field/support.h
tests_unit_field_patterns_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/field/sparse
tests_unit_field_sparse_LDADD = $(test_ldadd)
