core_sources += \
	src/render/pixel/aov.c src/render/pixel/aov.h \
	src/render/pixel/cull.c src/render/pixel/cull.h \
	src/render/pixel/lens.c src/render/pixel/lens.h \
	src/render/pixel/sampler.c src/render/pixel/sampler.h
