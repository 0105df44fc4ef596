core_sources += \
	src/render/coherent/block_hits.h \
	src/render/coherent/block_tracer.h \
	src/render/coherent/candidates.c src/render/coherent/candidates.h

kernel_sources += \
	src/render/coherent/block_hits.c \
	src/render/coherent/block_tracer.c

check_PROGRAMS += tests/unit/render/coherent/blocks
tests_unit_render_coherent_blocks_SOURCES = tests/unit/render/coherent/blocks.c $(media_rig)
tests_unit_render_coherent_blocks_LDADD = $(test_ldadd)
