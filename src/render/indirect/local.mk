core_sources += \
	src/render/indirect/glow.c src/render/indirect/glow.h \
	src/render/indirect/indirect.c src/render/indirect/indirect.h \
	src/render/indirect/radiosity.c \
	src/render/indirect/scatter.c src/render/indirect/scatter.h \
	src/render/indirect/station.c src/render/indirect/station.h \
	src/render/indirect/subsurface.c
