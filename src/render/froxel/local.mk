kernel_sources += src/render/froxel/slab.c

core_sources += \
	src/render/froxel/column.c src/render/froxel/column.h \
	src/render/froxel/crowd.c src/render/froxel/crowd.h \
	src/render/froxel/crowd_tile.c \
	src/render/froxel/grid.c src/render/froxel/grid.h \
	src/render/froxel/slab.h
