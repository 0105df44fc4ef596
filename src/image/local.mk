core_sources += \
	src/image/grid.h \
	src/image/image.h \
	src/image/transfer.c src/image/transfer.h
