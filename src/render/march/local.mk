core_sources += \
	src/render/march/active_medium.c src/render/march/active_medium.h \
	src/render/march/block_interpolation.h \
	src/render/march/camera_media.c src/render/march/camera_media.h \
	src/render/march/fine_shadow.h \
	src/render/march/froxel_column.c src/render/march/froxel_column.h \
	src/render/march/froxel_grid.c src/render/march/froxel_grid.h \
	src/render/march/halo_source.h \
	src/render/march/indirect_media.c src/render/march/indirect_media.h \
	src/render/march/layer_media.c src/render/march/layer_media.h \
	src/render/march/layer_tally.c src/render/march/layer_tally.h \
	src/render/march/light_falloff.h \
	src/render/march/light_segment.c src/render/march/light_segment.h \
	src/render/march/light_tree.c src/render/march/light_tree.h \
	src/render/march/march.c src/render/march/march.h \
	src/render/march/march_memo.c src/render/march/march_memo.h \
	src/render/march/march_state.h \
	src/render/march/marcher.c src/render/march/marcher.h \
	src/render/march/mixture.h \
	src/render/march/node_buffer.c src/render/march/node_buffer.h \
	src/render/march/panel.h \
	src/render/march/panel_media.h \
	src/render/march/pixel_error.h \
	src/render/march/query.c src/render/march/query.h \
	src/render/march/radiance_source.h \
	src/render/march/screen_cache.c src/render/march/screen_cache.h \
	src/render/march/screen_plan.c src/render/march/screen_plan.h \
	src/render/march/source.h \
	src/render/march/state.h \
	src/render/march/step_limits.c src/render/march/step_limits.h \
	src/render/march/sunlight.c src/render/march/sunlight.h

kernel_sources += \
	src/render/march/block_interpolation.c \
	src/render/march/fine_shadow.c \
	src/render/march/halo_source.c \
	src/render/march/panel.c

media_rig = tests/unit/render/media/direct.c tests/unit/render/media/direct.h
check_PROGRAMS += tests/unit/render/media/arithmetic tests/unit/render/media/passes \
	tests/unit/render/media/rules
tests_unit_render_media_arithmetic_LDADD = $(test_ldadd)
tests_unit_render_media_passes_SOURCES = tests/unit/render/media/passes.c $(media_rig)
tests_unit_render_media_passes_LDADD = $(test_ldadd)
tests_unit_render_media_rules_SOURCES = tests/unit/render/media/rules.c $(media_rig)
tests_unit_render_media_rules_LDADD = $(test_ldadd)
