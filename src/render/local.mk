core_sources += \
	src/render/atmosphere.c src/render/atmosphere.h \
	src/render/bounce.c src/render/bounce.h \
	src/render/cull.c src/render/cull.h \
	src/render/finish.c src/render/finish.h \
	src/render/haze.c src/render/haze.h \
	src/render/inside.c src/render/inside.h \
	src/render/lamp.c src/render/lamp.h \
	src/render/lens.c src/render/lens.h \
	src/render/lighting.c src/render/lighting.h \
	src/render/matte.c src/render/matte.h \
	src/render/memo.c src/render/memo.h \
	src/render/mesh_view.c src/render/mesh_view.h \
	src/render/occlusion.c src/render/occlusion.h \
	src/render/paint.c src/render/paint.h \
	src/render/render.c src/render/render.h \
	src/render/sampler.c src/render/sampler.h \
	src/render/shade.c src/render/shade.h \
	src/render/sky.c src/render/sky.h \
	src/render/spot.c src/render/spot.h \
	src/render/stage.c src/render/stage.h \
	src/render/stats.c src/render/stats.h \
	src/render/surface.c src/render/surface.h \
	src/render/trace.c src/render/trace.h \
	src/render/view.c src/render/view.h \
	src/render/flight.h src/render/tone.h src/render/tracer.h

studio_sources = tests/unit/render/studio.c tests/unit/render/studio.h
check_PROGRAMS += tests/unit/render/film tests/unit/render/shading tests/unit/render/stage
tests_unit_render_film_SOURCES = tests/unit/render/film.c $(studio_sources)
tests_unit_render_film_LDADD = $(test_ldadd)
tests_unit_render_shading_SOURCES = tests/unit/render/shading.c $(studio_sources)
tests_unit_render_shading_LDADD = $(test_ldadd)
tests_unit_render_stage_SOURCES = tests/unit/render/stage.c $(studio_sources)
tests_unit_render_stage_LDADD = $(test_ldadd)
