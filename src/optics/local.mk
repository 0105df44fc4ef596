solver_sources = \
	src/optics/crystal.c src/optics/crystal.h \
	src/optics/fourier.c src/optics/fourier.h \
	src/optics/mie.c src/optics/mie.h \
	src/optics/particles.c src/optics/particles.h \
	src/optics/phase.c src/optics/phase.h \
	src/optics/phase_sum.c src/optics/phase_sum.h \
	src/optics/phase_table.c src/optics/phase_table.h \
	src/optics/presets.c src/optics/presets.h \
	src/optics/sobol.c src/optics/sobol.h \
	src/optics/spectrum.c src/optics/spectrum.h
core_sources += $(solver_sources) \
	src/optics/denoise.c src/optics/denoise.h \
	src/optics/halo_table.c src/optics/halo_table.h src/optics/halo_tally.h \
	src/optics/ice.c src/optics/ice.h
kernel_sources += src/optics/crystal_trace.c src/optics/halo_tally.c

# The presets and tumbling ice are solved here, so that a scene pays nothing for them. The solver is
# optimised whatever CFLAGS says.
preset_solver_sources = src/optics/solve_presets.c $(solver_sources) \
	src/optics/crystal_trace.c src/optics/tumbling.c src/optics/tumbling.h \
	src/base/arena.c src/base/arena.h src/base/diagnostics.c src/base/diagnostics.h \
	src/base/heap.c src/base/heap.h src/base/monitor.c src/base/monitor.h src/base/pool.c src/base/pool.h
nodist_libcore_a_SOURCES += src/optics/preset_optics.c
EXTRA_DIST += src/optics/solve_presets.c src/optics/tumbling.c src/optics/tumbling.h
CLEANFILES += solve_presets src/optics/preset_optics.c

src/optics/preset_optics.c: $(preset_solver_sources)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(CC_FOR_BUILD) $(AM_CPPFLAGS) $(AM_CFLAGS) -O2 -o solve_presets $(filter %.c,$^) -pthread -lm && \
	./solve_presets > $@~ && mv $@~ $@

check_PROGRAMS += tests/unit/optics/ice tests/unit/optics/mie
tests_unit_optics_ice_LDADD = $(test_ldadd)
tests_unit_optics_mie_LDADD = $(test_ldadd)
