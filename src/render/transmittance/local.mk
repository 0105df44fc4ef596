core_sources += \
	src/render/transmittance/aggregate_caster.c src/render/transmittance/aggregate_caster.h \
	src/render/transmittance/aggregate_page.c src/render/transmittance/aggregate_page.h \
	src/render/transmittance/attenuation_start.c src/render/transmittance/attenuation_start.h \
	src/render/transmittance/deep_shadow_map.h \
	src/render/transmittance/kept_shadows.c src/render/transmittance/kept_shadows.h \
	src/render/transmittance/media_light.c src/render/transmittance/media_light.h \
	src/render/transmittance/occluding_media.c src/render/transmittance/occluding_media.h \
	src/render/transmittance/optical_depth.h \
	src/render/transmittance/page_error.h \
	src/render/transmittance/page_layout.h \
	src/render/transmittance/page_rays.c src/render/transmittance/page_rays.h \
	src/render/transmittance/page_table.c src/render/transmittance/page_table.h \
	src/render/transmittance/shadow_page.h \
	src/render/transmittance/state.h \
	src/render/transmittance/transmittance.c src/render/transmittance/transmittance.h

kernel_sources += \
	src/render/transmittance/deep_shadow_map.c \
	src/render/transmittance/optical_depth.c \
	src/render/transmittance/page_error.c \
	src/render/transmittance/shadow_page.c
