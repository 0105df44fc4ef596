core_sources += \
	src/render/diffuse/air.c src/render/diffuse/air.h \
	src/render/diffuse/air_table.c src/render/diffuse/air_table.h \
	src/render/diffuse/block.c src/render/diffuse/block.h \
	src/render/diffuse/cascade.c src/render/diffuse/cascade.h \
	src/render/diffuse/column.c src/render/diffuse/column.h \
	src/render/diffuse/diffuse.c src/render/diffuse/diffuse.h \
	src/render/diffuse/diffusion.c src/render/diffuse/diffusion.h \
	src/render/diffuse/inlet.c src/render/diffuse/inlet.h \
	src/render/diffuse/tract.c src/render/diffuse/tract.h \
	src/render/diffuse/scout.c src/render/diffuse/scout.h \
	src/render/diffuse/sighting.c src/render/diffuse/sighting.h \
	src/render/diffuse/strata.c src/render/diffuse/strata.h \
	src/render/diffuse/stuff.h \
	src/render/diffuse/sweep.c src/render/diffuse/sweep.h \
	src/render/diffuse/walls.c src/render/diffuse/walls.h
