core_sources += \
	src/render/render.c src/render/render.h

studio_sources = tests/unit/render/studio.c tests/unit/render/studio.h
check_PROGRAMS += tests/unit/render/film tests/unit/render/shading tests/unit/render/stage
tests_unit_render_film_SOURCES = tests/unit/render/film.c $(studio_sources)
tests_unit_render_film_LDADD = $(test_ldadd)
tests_unit_render_shading_SOURCES = tests/unit/render/shading.c $(studio_sources)
tests_unit_render_shading_LDADD = $(test_ldadd)
tests_unit_render_stage_SOURCES = tests/unit/render/stage.c $(studio_sources)
tests_unit_render_stage_LDADD = $(test_ldadd)
