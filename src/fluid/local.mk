core_sources += \
	src/fluid/advect.c src/fluid/advect.h \
	src/fluid/cache.c src/fluid/cache.h \
	src/fluid/cells.c src/fluid/cells.h \
	src/fluid/detail.c src/fluid/detail.h \
	src/fluid/diffuse.c src/fluid/diffuse.h \
	src/fluid/flow.c src/fluid/flow.h \
	src/fluid/fluid.c src/fluid/fluid.h \
	src/fluid/forces.c src/fluid/forces.h \
	src/fluid/plan.c src/fluid/plan.h \
	src/fluid/pressure.c src/fluid/pressure.h \
	src/fluid/sides.c src/fluid/sides.h

check_PROGRAMS += tests/unit/fluid/solver
tests_unit_fluid_solver_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/fluid/stopping
tests_unit_fluid_stopping_LDADD = $(test_ldadd)
