core_sources += \
	src/render/walk/aim.h \
	src/render/walk/collision.h \
	src/render/walk/diffusion.c src/render/walk/diffusion.h \
	src/render/walk/flight.h \
	src/render/walk/light_choice.h \
	src/render/walk/sphere_step.c src/render/walk/sphere_step.h \
	src/render/walk/turn.h \
	src/render/walk/walk.h \
	src/render/walk/walk_start.h \
	src/render/walk/walk_surface.c src/render/walk/walk_surface.h \
	src/render/walk/walker.c src/render/walk/walker.h \
	src/render/walk/wavefront.h

kernel_sources += \
	src/render/walk/aim.c \
	src/render/walk/collision.c \
	src/render/walk/flight.c \
	src/render/walk/light_choice.c \
	src/render/walk/turn.c \
	src/render/walk/walk.c \
	src/render/walk/walk_start.c

walk_rig = tests/unit/render/walk/walk_rig.h $(media_rig)
check_PROGRAMS += tests/unit/render/walk/sphere_step tests/unit/render/walk/voxel_cursor \
	tests/unit/render/walk/wide_lobe
tests_unit_render_walk_sphere_step_SOURCES = tests/unit/render/walk/sphere_step.c $(walk_rig)
tests_unit_render_walk_sphere_step_LDADD = $(test_ldadd)
tests_unit_render_walk_voxel_cursor_SOURCES = tests/unit/render/walk/voxel_cursor.c $(walk_rig)
tests_unit_render_walk_voxel_cursor_LDADD = $(test_ldadd)
tests_unit_render_walk_wide_lobe_LDADD = $(test_ldadd)
