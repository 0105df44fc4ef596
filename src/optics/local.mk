core_sources += src/optics/phase.h
