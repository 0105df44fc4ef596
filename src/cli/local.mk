bin_PROGRAMS += tyndall
tyndall_SOURCES = src/cli/main.c $(cli_sources)
cli_sources = \
	src/cli/arguments.c \
	src/cli/claims.c src/cli/claims.h \
	src/cli/commands.h \
	src/cli/compare.c \
	src/cli/console.c src/cli/console.h \
	src/cli/farm.c \
	src/cli/farm_scripts.c src/cli/farm_scripts.h \
	src/cli/help.c src/cli/help.h \
	src/cli/keys.c \
	src/cli/frame_log.c src/cli/frame_log.h \
	src/cli/logs.c src/cli/logs.h \
	src/cli/long_options.c \
	src/cli/mie.c \
	src/cli/names.c src/cli/names.h \
	src/cli/output.c src/cli/output.h \
	src/cli/preview.c src/cli/preview.h \
	src/cli/progress.c src/cli/progress.h \
	src/cli/render.c \
	src/cli/request.c src/cli/request.h \
	src/cli/sbatch.c src/cli/sbatch.h \
	src/cli/sbatch_options.c src/cli/sbatch_options.h \
	src/cli/scanner.c src/cli/scanner.h \
	src/cli/signals.c src/cli/signals.h \
	src/cli/environment.c src/cli/environment.h \
	src/cli/switches.c \
	src/cli/text.c src/cli/text.h \
	src/cli/values.c src/cli/values.h \
	src/cli/watch.c
MAINTAINERCLEANFILES += src/cli/scanner.c
EXTRA_DIST += src/cli/scanner.re

src/cli/scanner.c: src/cli/scanner.re
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(RE2C) -i --no-generation-date -o $@ $(srcdir)/src/cli/scanner.re

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = completion/tyndall
