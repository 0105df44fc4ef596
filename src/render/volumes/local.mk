core_sources += \
	src/render/volumes/air.c src/render/volumes/air.h \
	src/render/volumes/phase_quantiles.c src/render/volumes/phase_quantiles.h \
	src/render/volumes/volumes.c src/render/volumes/volumes.h \
	src/render/volumes/voxel_bake.c src/render/volumes/voxel_bake.h \
	src/render/volumes/voxel_distance.c src/render/volumes/voxel_distance.h \
	src/render/volumes/voxel_extent.c src/render/volumes/voxel_extent.h \
	src/render/volumes/voxel_grid.h \
	src/render/volumes/voxel_layout.c src/render/volumes/voxel_layout.h \
	src/render/volumes/walk_medium.h \
	src/render/volumes/wide_lobe.h

check_PROGRAMS += tests/unit/render/volumes/phase_quantiles
tests_unit_render_volumes_phase_quantiles_SOURCES = tests/unit/render/volumes/phase_quantiles.c $(stream_rig)
tests_unit_render_volumes_phase_quantiles_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/render/volumes/wide_lobe
tests_unit_render_volumes_wide_lobe_LDADD = $(test_ldadd)
