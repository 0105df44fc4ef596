core_sources += \
	src/render/pixel/aov.c src/render/pixel/aov.h \
	src/render/pixel/beam.c src/render/pixel/beam.h \
	src/render/pixel/confidence.h \
	src/render/pixel/cull.c src/render/pixel/cull.h \
	src/render/pixel/disc_overlap.c src/render/pixel/disc_overlap.h \
	src/render/pixel/emitter_coverage.c src/render/pixel/emitter_coverage.h \
	src/render/pixel/emitter_sampler.c src/render/pixel/emitter_sampler.h \
	src/render/pixel/frustum.c src/render/pixel/frustum.h \
	src/render/pixel/layers.c src/render/pixel/layers.h \
	src/render/pixel/lens.c src/render/pixel/lens.h \
	src/render/pixel/places.c src/render/pixel/places.h \
	src/render/pixel/sampler.c src/render/pixel/sampler.h
