core_sources += \
	src/render/photons/aim.c src/render/photons/aim.h \
	src/render/photons/beams.c src/render/photons/beams.h \
	src/render/photons/map.c src/render/photons/map.h \
	src/render/photons/murk.c src/render/photons/murk.h \
	src/render/photons/photons.c src/render/photons/photons.h \
	src/render/photons/shoot.c src/render/photons/shoot.h
