core_sources += \
	src/render/path/beam.c src/render/path/beam.h \
	src/render/path/chance.h \
	src/render/path/collision.c src/render/path/collision.h \
	src/render/path/lamplight.c src/render/path/lamplight.h \
	src/render/path/majorant.c src/render/path/majorant.h \
	src/render/path/path.c src/render/path/path.h \
	src/render/path/pixel.c \
	src/render/path/stretch.c src/render/path/stretch.h \
	src/render/path/sight.c \
	src/render/path/state.h \
	src/render/path/track.c src/render/path/track.h \
	src/render/path/turn.c src/render/path/turn.h \
	src/render/path/walk.c src/render/path/walk.h
