include_HEADERS = include/tyndall.h
core_sources += \
	src/api/job.c src/api/job.h \
	src/api/mie.c \
	src/api/parse.c \
	src/api/picture.c \
	src/api/settings.c
