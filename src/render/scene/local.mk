core_sources += \
	src/render/scene/analytic_fog.c src/render/scene/analytic_fog.h \
	src/render/scene/camera.c src/render/scene/camera.h \
	src/render/scene/emitters.c src/render/scene/emitters.h \
	src/render/scene/fog.c src/render/scene/fog.h \
	src/render/scene/fog_along.c src/render/scene/fog_along.h \
	src/render/scene/key_frame.h \
	src/render/scene/light.c src/render/scene/light.h \
	src/render/scene/light_layers.c src/render/scene/light_layers.h \
	src/render/scene/material.c src/render/scene/material.h \
	src/render/scene/media.c src/render/scene/media.h \
	src/render/scene/media_warnings.c src/render/scene/media_warnings.h \
	src/render/scene/mesh_camera.c src/render/scene/mesh_camera.h \
	src/render/scene/options.c src/render/scene/options.h \
	src/render/scene/photon_flags.h \
	src/render/scene/prepare.c src/render/scene/prepare.h \
	src/render/scene/render_scene.h \
	src/render/scene/scene_warnings.c src/render/scene/scene_warnings.h \
	src/render/scene/segment.h \
	src/render/scene/sky.c src/render/scene/sky.h \
	src/render/scene/surface.c src/render/scene/surface.h
