core_sources += \
	src/image/df3.c src/image/df3.h \
	src/image/grid.c src/image/grid.h \
	src/image/image.c src/image/image.h \
	src/image/jpeg_read.c \
	src/image/nanovdb.c src/image/nanovdb.h \
	src/image/pixel.h \
	src/image/png_read.c \
	src/image/png_write.c src/image/png_write.h \
	src/image/quantizer.c src/image/quantizer.h \
	src/image/reader.c src/image/reader.h \
	src/image/tone_map.c src/image/tone_map.h \
	src/image/transfer.c src/image/transfer.h
