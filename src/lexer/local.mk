core_sources += \
	src/lexer/keywords.c src/lexer/keywords.h \
	src/lexer/lexer.c src/lexer/lexer.h \
	src/lexer/names.c src/lexer/names.h \
	src/lexer/scanner.h

core_sources += src/lexer/scanner.c
EXTRA_DIST += src/lexer/scanner.re
MAINTAINERCLEANFILES += src/lexer/scanner.c

src/lexer/scanner.c: $(srcdir)/src/lexer/scanner.re
	$(AM_V_GEN)$(MKDIR_P) src/lexer && \
	$(RE2C) -W -i --no-generation-date -o $@ $(srcdir)/src/lexer/scanner.re

check_PROGRAMS += tests/unit/lexer/lexer
tests_unit_lexer_lexer_LDADD = $(test_ldadd)
