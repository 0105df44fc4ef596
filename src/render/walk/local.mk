core_sources += \
	src/render/walk/aim.c src/render/walk/aim.h \
	src/render/walk/air.c src/render/walk/air.h \
	src/render/walk/clear_sky.c src/render/walk/clear_sky.h \
	src/render/walk/flight.c src/render/walk/flight.h \
	src/render/walk/media_shadow.c src/render/walk/media_shadow.h \
	src/render/walk/next_event.c src/render/walk/next_event.h \
	src/render/walk/open_sky.c src/render/walk/open_sky.h \
	src/render/walk/sky_phase.c src/render/walk/sky_phase.h \
	src/render/walk/sky_solver.c src/render/walk/sky_solver.h \
	src/render/walk/sky_table.c src/render/walk/sky_table.h \
	src/render/walk/sphere_step.c src/render/walk/sphere_step.h \
	src/render/walk/volumes.c src/render/walk/volumes.h \
	src/render/walk/voxel_bake.c src/render/walk/voxel_bake.h \
	src/render/walk/voxel_cursor.c src/render/walk/voxel_cursor.h \
	src/render/walk/voxel_extent.c src/render/walk/voxel_extent.h \
	src/render/walk/voxel_grid.h \
	src/render/walk/voxel_layout.c src/render/walk/voxel_layout.h \
	src/render/walk/voxel_obstacles.c src/render/walk/voxel_obstacles.h \
	src/render/walk/voxel_ray.c src/render/walk/voxel_ray.h \
	src/render/walk/voxel_steps.h \
	src/render/walk/walk.c src/render/walk/walk.h \
	src/render/walk/walk_light.c src/render/walk/walk_light.h \
	src/render/walk/walk_loop.c src/render/walk/walk_loop.h \
	src/render/walk/walk_medium.h \
	src/render/walk/walk_scene.h \
	src/render/walk/walk_score.h \
	src/render/walk/walk_start.h \
	src/render/walk/walk_state.h \
	src/render/walk/walk_surface.c src/render/walk/walk_surface.h \
	src/render/walk/walk_turn.c src/render/walk/walk_turn.h \
	src/render/walk/walk_vertex.h \
	src/render/walk/walker.c src/render/walk/walker.h \
	src/render/walk/wide_lobe.h

walk_rig = tests/unit/render/walk/walk_rig.h $(media_rig)
check_PROGRAMS += tests/unit/render/walk/sphere_step tests/unit/render/walk/voxel_cursor \
	tests/unit/render/walk/wide_lobe
tests_unit_render_walk_sphere_step_SOURCES = tests/unit/render/walk/sphere_step.c $(walk_rig)
tests_unit_render_walk_sphere_step_LDADD = $(test_ldadd)
tests_unit_render_walk_voxel_cursor_SOURCES = tests/unit/render/walk/voxel_cursor.c $(walk_rig)
tests_unit_render_walk_voxel_cursor_LDADD = $(test_ldadd)
tests_unit_render_walk_wide_lobe_LDADD = $(test_ldadd)
