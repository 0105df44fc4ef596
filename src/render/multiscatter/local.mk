kernel_sources += \
	src/render/multiscatter/radiance_cache.c

core_sources += \
	src/render/multiscatter/altitude_table.c src/render/multiscatter/altitude_table.h \
	src/render/multiscatter/blocked_faces.c src/render/multiscatter/blocked_faces.h \
	src/render/multiscatter/boundary_condition.c src/render/multiscatter/boundary_condition.h \
	src/render/multiscatter/cascade.c src/render/multiscatter/cascade.h \
	src/render/multiscatter/diffusion.c src/render/multiscatter/diffusion.h \
	src/render/multiscatter/domain.c src/render/multiscatter/domain.h \
	src/render/multiscatter/grid_column.c src/render/multiscatter/grid_column.h \
	src/render/multiscatter/grid_mapping.c src/render/multiscatter/grid_mapping.h \
	src/render/multiscatter/grid_solve.c src/render/multiscatter/grid_solve.h \
	src/render/multiscatter/multiscatter.c src/render/multiscatter/multiscatter.h \
	src/render/multiscatter/multiscatter_lut.c src/render/multiscatter/multiscatter_lut.h \
	src/render/multiscatter/planet.c src/render/multiscatter/planet.h \
	src/render/multiscatter/radiance_cache.h \
	src/render/multiscatter/reduced_coefficients.h \
	src/render/multiscatter/solver_grid.c src/render/multiscatter/solver_grid.h \
	src/render/multiscatter/solver_thread.c src/render/multiscatter/solver_thread.h \
	src/render/multiscatter/sweep.c src/render/multiscatter/sweep.h \
	src/render/multiscatter/view_importance.c src/render/multiscatter/view_importance.h
