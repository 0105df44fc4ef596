TEST_EXTENSIONS = .py
PY_LOG_COMPILER = $(PYTHON) -B
python_environment = TYNDALL='$(abs_builddir)/tyndall' PYTHONPATH='$(abs_srcdir)/tools'
AM_TESTS_ENVIRONMENT = export $(python_environment);

# The slowest come first, so that none is left to run alone.
program_tests = tests/golden.py tests/stdlib.py tests/integrators.py tests/consistency.py \
	tests/cases.py tests/media.py tests/animation.py tests/resume.py tests/safety.py \
	tests/command_line.py tests/farm.py tests/files.py tests/formats.py tests/grids.py \
	tests/image_input.py tests/layers.py tests/limits.py tests/read_data.py tests/shapes.py \
	tests/multiple_scattering.py tests/shards.py tests/transport.py tests/workflow.py \
	tests/compatibility.py tests/compositing.py tests/elevation.py tests/emitters.py \
	tests/flights.py tests/glare.py tests/particles.py \
	tests/manual.py tests/obj.py tests/sea.py tests/ground.py tests/vdb.py \
	tests/clouds.py tests/night.py tests/twilight.py
TESTS += $(program_tests)
EXTRA_DIST += $(program_tests) tests/slurm.sh tests/support.py tests/README.md \
	tests/vdb_files.py tests/blender tests/cases tests/data tests/golden

.PHONY: accept-goldens accuracy animation bench check-blender check-races check-slurm fuzz gallery
accept-goldens: tyndall
	ACCEPT=1 $(python_environment) $(PYTHON) -B $(srcdir)/tests/golden.py

accuracy: tyndall
	$(PYTHON) -B $(srcdir)/tools/accuracy.py ./tyndall $(ACCURACY_FLAGS)

# gif NAME OPTIONS...: 48 frames of a scene, for the gallery.
animation: tyndall
	gif() { \
		name=$$1 && shift && rm -rf frames && mkdir frames && \
		./tyndall $(srcdir)/scenes/$$name.pov +KFF48 --size 640x360 --cache none +Oframes/ "$$@" && \
		ffmpeg -v error -y -framerate 12 -i frames/$$name%02d.png -vf \
			'scale=384:-1,split[a][b];[a]palettegen=96[p];[b][p]paletteuse=bayer:5' \
			$(srcdir)/docs/pictures/$$name.gif; \
	}; gif sandstorm && gif time-lapse +KF1200 +A

bench: tyndall
	$(PYTHON) -B $(srcdir)/tools/bench.py ./tyndall $(BENCH_FLAGS)

check-blender: tyndall
	for test in environment layers volumes; do \
		$(python_environment) $(PYTHON) -B $(srcdir)/tests/blender/$$test.py || exit; \
	done

check-races:
	mkdir -p races
	cd races && $(abs_srcdir)/configure --quiet CFLAGS='-O1 -g1 -fsanitize=thread'
	$(MAKE) -C races check

check-slurm: tyndall
	$(srcdir)/tests/slurm.sh ./tyndall

FUZZ_SECONDS = 600
fuzz:
	$(srcdir)/tools/fuzz.sh $(FUZZ_SECONDS) $(FUZZ_TARGETS)

gallery: tyndall
	$(PYTHON) -B $(srcdir)/tools/gallery.py ./tyndall $(GALLERY_FLAGS)

clean-local:
	rm -rf failures frames fuzzing races

EXTRA_DIST += tests/unit/unit.h
check_PROGRAMS += tests/unit/api/jobs
tests_unit_api_jobs_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/base/cgroup
tests_unit_base_cgroup_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/base/journal
tests_unit_base_journal_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/base/runtime
tests_unit_base_runtime_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/base/space
tests_unit_base_space_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/image/curves
tests_unit_image_curves_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/image/formats
tests_unit_image_formats_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/api/scarcity
tests_unit_api_scarcity_LDADD = $(test_ldadd)
tests_unit_api_scarcity_LDFLAGS = \
	-Wl,--wrap=calloc,--wrap=realloc,--wrap=open_memstream,--wrap=pthread_create \
	-Wl,--wrap=ty_arena_alloc,--wrap=ty_arena_copy,--wrap=ty_arena_grow

fuzz_sources = tests/fuzz/targets.c tests/fuzz/targets.h $(cli_sources)
check_PROGRAMS += tests/fuzz/replay
tests_fuzz_replay_SOURCES = tests/fuzz/replay.c $(fuzz_sources)
tests_fuzz_replay_LDADD = $(test_ldadd)
EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(fuzz_sources)
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer
EXTRA_DIST += tests/fuzz/inputs
