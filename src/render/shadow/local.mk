core_sources += \
	src/render/shadow/carving.c src/render/shadow/carving.h \
	src/render/shadow/facets.c src/render/shadow/facets.h \
	src/render/shadow/fan.c src/render/shadow/fan.h \
	src/render/shadow/figure.c src/render/shadow/figure.h \
	src/render/shadow/lit.c src/render/shadow/lit.h \
	src/render/shadow/occlusion.c src/render/shadow/occlusion.h \
	src/render/shadow/polygon.c src/render/shadow/polygon.h \
	src/render/shadow/section.c src/render/shadow/section.h \
	src/render/shadow/shadow.c src/render/shadow/shadow.h \
	src/render/shadow/sounding.c src/render/shadow/sounding.h \
	src/render/shadow/survey.c src/render/shadow/survey.h

check_PROGRAMS += tests/unit/render/shadow/fans
tests_unit_render_shadow_fans_SOURCES = tests/unit/render/shadow/fans.c $(geometry_samples)
tests_unit_render_shadow_fans_LDADD = $(test_ldadd)

check_PROGRAMS += tests/unit/render/shadow/lamps
tests_unit_render_shadow_lamps_SOURCES = tests/unit/render/shadow/lamps.c $(studio_sources)
tests_unit_render_shadow_lamps_LDADD = $(test_ldadd)
