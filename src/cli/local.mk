bin_PROGRAMS += tyndall
tyndall_SOURCES = \
	src/cli/arguments.c \
	src/cli/console.c src/cli/console.h \
	src/cli/frames.c src/cli/frames.h \
	src/cli/keys.c \
	src/cli/long_options.c \
	src/cli/main.c \
	src/cli/mie.c src/cli/mie.h \
	src/cli/output.c src/cli/output.h \
	src/cli/request.c src/cli/request.h \
	src/cli/scanner.h \
	src/cli/switches.c \
	src/cli/text.c src/cli/text.h
nodist_tyndall_SOURCES = src/cli/scanner.c
CLEANFILES += src/cli/scanner.c
EXTRA_DIST += src/cli/scanner.re

src/cli/scanner.c: src/cli/scanner.re
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(RE2C) --no-generation-date -o $@ $(srcdir)/src/cli/scanner.re
