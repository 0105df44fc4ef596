core_sources += \
	src/render/surface/breadth_first.c src/render/surface/breadth_first.h \
	src/render/surface/facets.c src/render/surface/facets.h \
	src/render/surface/finish.c src/render/surface/finish.h \
	src/render/surface/glossy.c src/render/surface/glossy.h \
	src/render/surface/hooks.h \
	src/render/surface/interaction.c src/render/surface/interaction.h \
	src/render/surface/interior_stack.c src/render/surface/interior_stack.h \
	src/render/surface/lighting.c src/render/surface/lighting.h \
	src/render/surface/mirrored_sky.c src/render/surface/mirrored_sky.h \
	src/render/surface/pigment_batch.c src/render/surface/pigment_batch.h \
	src/render/surface/pixel_block.h \
	src/render/surface/ray_state.h \
	src/render/surface/secondary_ray.c src/render/surface/secondary_ray.h \
	src/render/surface/segment_shading.c src/render/surface/segment_shading.h \
	src/render/surface/shade.c src/render/surface/shade.h \
	src/render/surface/shadow_ray.c src/render/surface/shadow_ray.h \
	src/render/surface/trace.c src/render/surface/trace.h \
	src/render/surface/tracer.c src/render/surface/tracer.h \
	src/render/surface/wave_filter.h

kernel_sources += src/render/surface/wave_filter.c

check_PROGRAMS += tests/unit/render/surface/breadth_first
tests_unit_render_surface_breadth_first_SOURCES = \
	tests/unit/render/surface/breadth_first.c $(media_rig)
tests_unit_render_surface_breadth_first_LDADD = $(test_ldadd)
