core_sources += \
	src/render/path/camera_segment.c src/render/path/camera_segment.h \
	src/render/path/collision.c src/render/path/collision.h \
	src/render/path/direct_lighting.c src/render/path/direct_lighting.h \
	src/render/path/majorant_grid.c src/render/path/majorant_grid.h \
	src/render/path/path.c src/render/path/path.h \
	src/render/path/piecewise_segment.c src/render/path/piecewise_segment.h \
	src/render/path/pixel.c src/render/path/pixel.h \
	src/render/path/random_path.c src/render/path/random_path.h \
	src/render/path/ratio_tracking.c src/render/path/ratio_tracking.h \
	src/render/path/state.h \
	src/render/path/track.c src/render/path/track.h

check_PROGRAMS += tests/unit/render/path/probes
tests_unit_render_path_probes_SOURCES = tests/unit/render/path/probes.c $(media_rig)
tests_unit_render_path_probes_LDADD = $(test_ldadd)
