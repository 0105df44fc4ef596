core_sources += \
	src/render/coherent/block_hits.h \
	src/render/coherent/block_tracer.h \
	src/render/coherent/candidates.c src/render/coherent/candidates.h

kernel_sources += \
	src/render/coherent/block_hits.c \
	src/render/coherent/block_tracer.c
