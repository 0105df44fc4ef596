core_sources += src/render/render.h src/render/stats.c src/render/stats.h
