core_sources += \
	src/render/multiscatter/bands.c src/render/multiscatter/bands.h \
	src/render/multiscatter/cell.h \
	src/render/multiscatter/cell_walks.h \
	src/render/multiscatter/diffuse_grid.h \
	src/render/multiscatter/diffuse_solver.h \
	src/render/multiscatter/diffuse_sources.h \
	src/render/multiscatter/environment.c src/render/multiscatter/environment.h \
	src/render/multiscatter/glow_light.h \
	src/render/multiscatter/lattice_solver.h \
	src/render/multiscatter/multiscatter.c src/render/multiscatter/multiscatter.h \
	src/render/multiscatter/radiance_cache.h \
	src/render/multiscatter/ratio_exchange.c src/render/multiscatter/ratio_exchange.h \
	src/render/multiscatter/ratio_field.h \
	src/render/multiscatter/reprojection.c src/render/multiscatter/reprojection.h \
	src/render/multiscatter/rounds.c src/render/multiscatter/rounds.h \
	src/render/multiscatter/surface_model.h \
	src/render/multiscatter/tally.h \
	src/render/multiscatter/view_samples.h

kernel_sources += \
	src/render/multiscatter/cell_walks.c \
	src/render/multiscatter/diffuse_solver.c \
	src/render/multiscatter/diffuse_sources.c \
	src/render/multiscatter/glow_light.c \
	src/render/multiscatter/lattice_solver.c \
	src/render/multiscatter/radiance_cache.c \
	src/render/multiscatter/ratio_fit.c \
	src/render/multiscatter/surface_model.c \
	src/render/multiscatter/tally.c \
	src/render/multiscatter/view_samples.c

check_PROGRAMS += tests/unit/render/multiscatter/ratio_fit
tests_unit_render_multiscatter_ratio_fit_LDADD = $(test_ldadd)
