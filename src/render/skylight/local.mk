core_sources += \
	src/render/skylight/dome.c src/render/skylight/dome.h \
	src/render/skylight/gauge.c src/render/skylight/gauge.h \
	src/render/skylight/patch.c src/render/skylight/patch.h \
	src/render/skylight/skylight.c src/render/skylight/skylight.h
