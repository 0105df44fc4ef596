kernel_sources += \
	src/medium/empty_space_search.c

core_sources += \
	src/medium/aggregate.c src/medium/aggregate.h \
	src/medium/altitude_lut.c src/medium/altitude_lut.h \
	src/medium/atmosphere.c src/medium/atmosphere.h \
	src/medium/bounds_tree.c src/medium/bounds_tree.h \
	src/medium/container.c src/medium/container.h \
	src/medium/container_solid.c src/medium/container_solid.h \
	src/medium/context.h \
	src/medium/convex_bound.c src/medium/convex_bound.h src/medium/convex_clip.h src/medium/convex_faces.h \
	src/medium/delta_scaling.c src/medium/delta_scaling.h \
	src/medium/density_cache.c src/medium/density_cache.h \
	src/medium/density_profile.c src/medium/density_profile.h \
	src/medium/empty_space.c src/medium/empty_space.h \
	src/medium/halos.c src/medium/halos.h \
	src/medium/iterator.c src/medium/iterator.h \
	src/medium/media.c src/medium/media.h \
	src/medium/medium.c src/medium/medium.h \
	src/medium/prepare.c src/medium/prepare.h \
	src/medium/profile_extent.c src/medium/profile_extent.h \
	src/medium/profile_fit.c src/medium/profile_fit.h \
	src/medium/projection.h \
	src/medium/quadrature.c src/medium/quadrature.h \
	src/medium/ray_interval.h \
	src/medium/step_length.c src/medium/step_length.h \
	src/medium/step_size_estimate.c src/medium/step_size_estimate.h \
	src/medium/transmittance_lut.c src/medium/transmittance_lut.h
