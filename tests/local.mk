TEST_EXTENSIONS = .py
PY_LOG_COMPILER = $(PYTHON) -B
python_environment = TYNDALL='$(abs_builddir)/tyndall' PYTHONPATH='$(abs_srcdir)/tools'
AM_TESTS_ENVIRONMENT = export $(python_environment);

program_tests = tests/animation.py tests/cases.py tests/command_line.py tests/consistency.py \
	tests/formats.py tests/golden.py tests/grids.py tests/integrators.py tests/resume.py \
	tests/shards.py tests/stdlib.py tests/workflow.py
TESTS += $(program_tests)
EXTRA_DIST += $(program_tests) tests/slurm.sh tests/support.py tests/README.md \
	tests/cases tests/data tests/golden

.PHONY: accept-goldens accuracy animation bench check-slurm gallery
accept-goldens: tyndall
	ACCEPT=1 $(python_environment) $(PYTHON) -B $(srcdir)/tests/golden.py

accuracy: tyndall
	$(PYTHON) -B $(srcdir)/tools/accuracy.py ./tyndall $(ACCURACY_FLAGS)

animation: tyndall
	rm -rf frames && mkdir frames
	./tyndall $(srcdir)/scenes/sandstorm.pov +KFF48 --size 640x360 --cache none +Oframes/
	ffmpeg -v error -y -framerate 12 -i frames/sandstorm%02d.png -vf \
		'scale=384:-1,split[a][b];[a]palettegen=96[p];[b][p]paletteuse=bayer:5' \
		$(srcdir)/docs/pictures/sandstorm.gif

bench: tyndall
	$(PYTHON) -B $(srcdir)/tools/bench.py ./tyndall $(BENCH_FLAGS)

check-slurm: tyndall
	$(srcdir)/tests/slurm.sh ./tyndall

gallery: tyndall
	$(PYTHON) -B $(srcdir)/tools/gallery.py ./tyndall $(GALLERY_FLAGS)

clean-local:
	rm -rf failures frames

EXTRA_DIST += tests/unit/unit.h
check_PROGRAMS += tests/unit/api/jobs
tests_unit_api_jobs_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/base/runtime
tests_unit_base_runtime_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/base/space
tests_unit_base_space_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/image/curves
tests_unit_image_curves_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/image/formats
tests_unit_image_formats_LDADD = $(test_ldadd)
