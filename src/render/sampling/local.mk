core_sources += \
	src/render/sampling/bounce.c src/render/sampling/bounce.h \
	src/render/sampling/light_sampler.c src/render/sampling/light_sampler.h \
	src/render/sampling/phase_sampler.c src/render/sampling/phase_sampler.h \
	src/render/sampling/sampling.h
