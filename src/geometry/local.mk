core_sources += \
	src/geometry/box.c \
	src/geometry/bvh.c src/geometry/bvh.h \
	src/geometry/bvh_build.c \
	src/geometry/cast.c \
	src/geometry/compile.c \
	src/geometry/cone.c \
	src/geometry/crossings.c src/geometry/crossings.h \
	src/geometry/depth/depth.h \
	src/geometry/depth/fade.c \
	src/geometry/depth/grid.c \
	src/geometry/depth/primitive.c \
	src/geometry/depth/quadric.c \
	src/geometry/disc.c \
	src/geometry/facet.h \
	src/geometry/height_field.c \
	src/geometry/inside.c \
	src/geometry/isosurface.c \
	src/geometry/leaf.c \
	src/geometry/mesh.c \
	src/geometry/outline.h \
	src/geometry/pair.h \
	src/geometry/plane.c \
	src/geometry/polygon.c \
	src/geometry/primitive.h \
	src/geometry/primitives.h \
	src/geometry/quadric.c \
	src/geometry/roots.c src/geometry/roots.h \
	src/geometry/shape.c src/geometry/shape.h \
	src/geometry/solid.h \
	src/geometry/sphere.c \
	src/geometry/tolerance.h \
	src/geometry/torus.c \
	src/geometry/triangle.c

check_PROGRAMS += tests/unit/geometry/hierarchy tests/unit/geometry/solids
geometry_samples = tests/unit/geometry/samples.c tests/unit/geometry/samples.h
tests_unit_geometry_hierarchy_SOURCES = tests/unit/geometry/hierarchy.c $(geometry_samples)
tests_unit_geometry_hierarchy_LDADD = $(test_ldadd)
tests_unit_geometry_solids_SOURCES = tests/unit/geometry/solids.c $(geometry_samples)
tests_unit_geometry_solids_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/geometry/surfaces
tests_unit_geometry_surfaces_SOURCES = tests/unit/geometry/surfaces.c $(studio_sources)
tests_unit_geometry_surfaces_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/geometry/depths
tests_unit_geometry_depths_SOURCES = tests/unit/geometry/depths.c $(geometry_samples)
tests_unit_geometry_depths_LDADD = $(test_ldadd)
