core_sources += \
	src/render/walk/aim.h \
	src/render/walk/collision.h \
	src/render/walk/diffusion.c src/render/walk/diffusion.h \
	src/render/walk/emission.h \
	src/render/walk/flight.h \
	src/render/walk/light_choice.h \
	src/render/walk/sorting.h \
	src/render/walk/sphere_step.c src/render/walk/sphere_step.h \
	src/render/walk/turn.h \
	src/render/walk/walk.h \
	src/render/walk/walk_matt.h \
	src/render/walk/walk_start.h \
	src/render/walk/walk_surface.c src/render/walk/walk_surface.h \
	src/render/walk/walker.c src/render/walk/walker.h \
	src/render/walk/wavefront.h

kernel_sources += \
	src/render/walk/aim.c \
	src/render/walk/collision.c \
	src/render/walk/emission.c \
	src/render/walk/flight.c \
	src/render/walk/light_choice.c \
	src/render/walk/sorting.c \
	src/render/walk/turn.c \
	src/render/walk/walk.c \
	src/render/walk/walk_matt.c \
	src/render/walk/walk_start.c

check_PROGRAMS += tests/unit/render/walk/sphere_step
tests_unit_render_walk_sphere_step_SOURCES = tests/unit/render/walk/sphere_step.c $(stream_rig)
tests_unit_render_walk_sphere_step_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/render/walk/matt
tests_unit_render_walk_matt_SOURCES = tests/unit/render/walk/matt.c $(stream_rig)
tests_unit_render_walk_matt_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/render/walk/sorting
tests_unit_render_walk_sorting_SOURCES = tests/unit/render/walk/sorting.c
tests_unit_render_walk_sorting_LDADD = $(test_ldadd)
