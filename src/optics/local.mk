core_sources += src/optics/phase.c src/optics/phase.h
