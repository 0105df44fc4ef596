core_sources += \
	src/render/visibility/cross_section.c src/render/visibility/cross_section.h \
	src/render/visibility/csg_shadow.c src/render/visibility/csg_shadow.h \
	src/render/visibility/epipolar_search.c \
	src/render/visibility/epipolar_slice.c src/render/visibility/epipolar_slice.h \
	src/render/visibility/events.c src/render/visibility/events.h \
	src/render/visibility/mesh_shadow.c src/render/visibility/mesh_shadow.h \
	src/render/visibility/polygon.c src/render/visibility/polygon.h \
	src/render/visibility/quadric_solid.c src/render/visibility/quadric_solid.h \
	src/render/visibility/sampled_visibility.c src/render/visibility/sampled_visibility.h \
	src/render/visibility/shadow_map.c src/render/visibility/shadow_map.h \
	src/render/visibility/solver.c src/render/visibility/solver.h \
	src/render/visibility/visibility.c src/render/visibility/visibility.h \
	src/render/visibility/visibility_function.c src/render/visibility/visibility_function.h

check_PROGRAMS += tests/unit/render/visibility/solids
tests_unit_render_visibility_solids_SOURCES = tests/unit/render/visibility/solids.c $(geometry_samples)
tests_unit_render_visibility_solids_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/render/visibility/lights
tests_unit_render_visibility_lights_SOURCES = tests/unit/render/visibility/lights.c $(fixture_sources)
tests_unit_render_visibility_lights_LDADD = $(test_ldadd)
