core_sources += \
	src/render/sky/clear_sky.c src/render/sky/clear_sky.h \
	src/render/sky/sky_lookup.h \
	src/render/sky/sky_order.h \
	src/render/sky/sky_phase.c src/render/sky/sky_phase.h \
	src/render/sky/sky_ray.c src/render/sky/sky_ray.h \
	src/render/sky/sky_solver.c src/render/sky/sky_solver.h \
	src/render/sky/sky_table.c src/render/sky/sky_table.h

kernel_sources += \
	src/render/sky/sky_order.c
