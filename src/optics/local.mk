mie_sources = \
	src/optics/fourier.c src/optics/fourier.h \
	src/optics/mie.c src/optics/mie.h \
	src/optics/particles.c src/optics/particles.h \
	src/optics/phase_sum.c src/optics/phase_sum.h \
	src/optics/presets.c src/optics/presets.h \
	src/optics/spectrum.c src/optics/spectrum.h
core_sources += $(mie_sources) src/optics/phase.c src/optics/phase.h

# The presets are solved here, so that a scene pays nothing for them.
noinst_PROGRAMS = solve_presets
solve_presets_SOURCES = src/optics/solve_presets.c $(mie_sources) \
	src/base/arena.c src/base/diagnostics.c
solve_presets_LDADD = -lm
nodist_libcore_a_SOURCES = src/optics/preset_optics.c
CLEANFILES += src/optics/preset_optics.c

src/optics/preset_optics.c: solve_presets$(EXEEXT)
	$(AM_V_GEN)./solve_presets$(EXEEXT) > $@~ && mv $@~ $@

check_PROGRAMS += tests/unit/optics/mie
tests_unit_optics_mie_LDADD = $(test_ldadd)
