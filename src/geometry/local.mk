core_sources += \
	src/geometry/bvh.c src/geometry/bvh.h \
	src/geometry/bvh_build.c \
	src/geometry/cast.c \
	src/geometry/compile.c \
	src/geometry/crossings.c src/geometry/crossings.h \
	src/geometry/drainage.c src/geometry/drainage.h \
	src/geometry/elevations.c src/geometry/elevations.h \
	src/geometry/erosion.c src/geometry/erosion.h \
	src/geometry/inside.c \
	src/geometry/leaf.c \
	src/geometry/outline.h \
	src/geometry/pits.c src/geometry/pits.h \
	src/geometry/primitive.h \
	src/geometry/primitives.h \
	src/geometry/roots.c src/geometry/roots.h \
	src/geometry/shape.c src/geometry/shape.h \
	src/geometry/solid.h \
	src/geometry/tolerance.h \
	src/geometry/distance/distance.h \
	src/geometry/distance/fade.c \
	src/geometry/distance/grid.c \
	src/geometry/distance/primitive.c \
	src/geometry/distance/quadric.c \
	src/geometry/shapes/analytic.h \
	src/geometry/shapes/axial_uv.h \
	src/geometry/shapes/bicubic_patch.c \
	src/geometry/shapes/blob.c \
	src/geometry/shapes/box.c \
	src/geometry/shapes/cone.c \
	src/geometry/shapes/contour.c src/geometry/shapes/contour.h \
	src/geometry/shapes/curve.c src/geometry/shapes/curve.h \
	src/geometry/shapes/disc.c \
	src/geometry/shapes/facet.h \
	src/geometry/shapes/height_field.c \
	src/geometry/shapes/terrain.h src/geometry/shapes/terrain_facets.c \
	src/geometry/shapes/isosurface.c \
	src/geometry/shapes/julia_fractal.c \
	src/geometry/shapes/lathe.c \
	src/geometry/shapes/lemon.c \
	src/geometry/shapes/implicit.c src/geometry/shapes/implicit.h \
	src/geometry/shapes/mesh.c \
	src/geometry/shapes/ovus.c \
	src/geometry/shapes/parametric.c \
	src/geometry/shapes/plane.c \
	src/geometry/shapes/poly.c \
	src/geometry/shapes/polygon.c \
	src/geometry/shapes/prism.c \
	src/geometry/shapes/quadric.c \
	src/geometry/shapes/tessellate.c src/geometry/shapes/tessellate.h \
	src/geometry/shapes/sor.c \
	src/geometry/shapes/sphere.c \
	src/geometry/shapes/sphere_sweep.c \
	src/geometry/shapes/superellipsoid.c \
	src/geometry/shapes/torus.c \
	src/geometry/shapes/triangle.c

kernel_sources += \
	src/geometry/bvh_ray.h \
	src/geometry/bvh_walk.c \
	src/geometry/stream/analytic_part.c src/geometry/stream/analytic_part.h \
	src/geometry/stream/cast_stream.c src/geometry/stream/cast_stream.h \
	src/geometry/stream/chords.h \
	src/geometry/stream/ray_lanes.h \
	src/geometry/stream/torus_hits.h

check_PROGRAMS += tests/unit/geometry/hierarchy tests/unit/geometry/solids
geometry_samples = tests/unit/geometry/samples.c tests/unit/geometry/samples.h
tests_unit_geometry_hierarchy_SOURCES = tests/unit/geometry/hierarchy.c $(geometry_samples)
tests_unit_geometry_hierarchy_LDADD = $(test_ldadd)
tests_unit_geometry_solids_SOURCES = tests/unit/geometry/solids.c $(geometry_samples)
tests_unit_geometry_solids_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/geometry/surfaces
tests_unit_geometry_surfaces_SOURCES = tests/unit/geometry/surfaces.c $(fixture_sources)
tests_unit_geometry_surfaces_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/geometry/distances
tests_unit_geometry_distances_SOURCES = tests/unit/geometry/distances.c $(geometry_samples)
tests_unit_geometry_distances_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/geometry/erosion
tests_unit_geometry_erosion_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/geometry/streams
tests_unit_geometry_streams_SOURCES = tests/unit/geometry/streams.c $(geometry_samples)
tests_unit_geometry_streams_LDADD = $(test_ldadd)
