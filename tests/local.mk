TEST_EXTENSIONS = .py
PY_LOG_COMPILER = $(PYTHON) -B
python_environment = TYNDALL='$(abs_builddir)/tyndall' PYTHONPATH='$(abs_srcdir)/tools'
AM_TESTS_ENVIRONMENT = export $(python_environment);

program_tests = tests/cases.py tests/command_line.py tests/consistency.py
TESTS += $(program_tests)
EXTRA_DIST += $(program_tests) tests/golden.py tests/support.py tests/README.md tests/cases

.PHONY: accept-goldens bench
accept-goldens: tyndall
	ACCEPT=1 $(python_environment) $(PYTHON) -B $(srcdir)/tests/golden.py

bench: tyndall
	$(PYTHON) -B $(srcdir)/tools/bench.py ./tyndall $(BENCH_FLAGS)

clean-local:
	rm -rf failures
