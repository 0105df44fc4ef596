core_sources += \
	src/render/indirect/beam_grid.c src/render/indirect/beam_grid.h \
	src/render/indirect/block_skylight.h \
	src/render/indirect/indirect.c src/render/indirect/indirect.h \
	src/render/indirect/irradiance_cache.c src/render/indirect/irradiance_cache.h \
	src/render/indirect/photon_map.c src/render/indirect/photon_map.h \
	src/render/indirect/photon_tracing.c src/render/indirect/photon_tracing.h \
	src/render/indirect/photons.c src/render/indirect/photons.h \
	src/render/indirect/populate.c src/render/indirect/populate.h \
	src/render/indirect/projection_map.c src/render/indirect/projection_map.h \
	src/render/indirect/radiosity.c \
	src/render/indirect/record_irradiance.c src/render/indirect/record_irradiance.h \
	src/render/indirect/skylight.c src/render/indirect/skylight.h \
	src/render/indirect/subsurface.c \
	src/render/indirect/tracer_indirect.c src/render/indirect/tracer_indirect.h

kernel_sources += \
	src/render/indirect/block_skylight.c
