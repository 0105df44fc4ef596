core_sources += \
	src/parser/block_contents.c src/parser/block_contents.h \
	src/parser/builtins.c src/parser/builtins.h \
	src/parser/containers.c src/parser/containers.h \
	src/parser/content_digest.h \
	src/parser/control.c \
	src/parser/declarations.c \
	src/parser/directives.c src/parser/directives.h \
	src/parser/expander.c src/parser/expander.h \
	src/parser/fast_expression.c src/parser/fast_expression.h \
	src/parser/file_io.c \
	src/parser/frames.c src/parser/frames.h \
	src/parser/functions.c src/parser/functions.h \
	src/parser/hints.c src/parser/hints.h \
	src/parser/identifiers.c src/parser/identifiers.h \
	src/parser/initialisers.c src/parser/initialisers.h \
	src/parser/interpreter.h \
	src/parser/library_calls.c src/parser/library_calls.h \
	src/parser/limits.h \
	src/parser/macro.c src/parser/macro.h \
	src/parser/memory.c src/parser/memory.h \
	src/parser/messages.c src/parser/messages.h \
	src/parser/number.c src/parser/number.h \
	src/parser/operand.c src/parser/operand.h \
	src/parser/parser.c src/parser/parser.h \
	src/parser/queries.c src/parser/queries.h \
	src/parser/separators.c src/parser/separators.h \
	src/parser/state.h \
	src/parser/symbols.c src/parser/symbols.h \
	src/parser/text.c src/parser/text.h \
	src/parser/value.h

# `scene_grammar` is listed beside the builders that it calls.
grammar_fragments = \
	src/parser/grammar/prologue.y \
	src/parser/grammar/numbers.y \
	src/parser/grammar/strings.y \
	src/parser/grammar/functions.y \
	$(scene_grammar) \
	src/parser/grammar/errors.y

core_sources += src/parser/grammar.c src/parser/grammar.h
BUILT_SOURCES += src/parser/grammar.h
EXTRA_DIST += src/parser/grammar/join.awk $(grammar_fragments)
CLEANFILES += src/parser/grammar.y
MAINTAINERCLEANFILES += src/parser/grammar.c src/parser/grammar.h

src/parser/grammar.c: src/parser/grammar/join.awk src/lexer/keywords.h $(grammar_fragments)
	$(AM_V_GEN)$(MKDIR_P) src/parser && \
	$(AWK) -f $(srcdir)/src/parser/grammar/join.awk $(srcdir)/src/lexer/keywords.h \
		$$(for file in $(grammar_fragments); do echo $(srcdir)/$$file; done) \
		> src/parser/grammar.y && \
	$(BISON) --defines=src/parser/grammar.h -o $@ src/parser/grammar.y

src/parser/grammar.h: src/parser/grammar.c ;

check_PROGRAMS += tests/unit/parser/containers
tests_unit_parser_containers_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/parser/language tests/unit/parser/messages tests/unit/parser/resources
tests_unit_parser_language_LDADD = $(test_ldadd)
tests_unit_parser_messages_LDADD = $(test_ldadd)
tests_unit_parser_resources_LDADD = $(test_ldadd)
check_PROGRAMS += tests/unit/parser/worlds
tests_unit_parser_worlds_LDADD = $(test_ldadd)
EXTRA_DIST += tests/unit/parser/harness.h
dist_man_MANS += man/tyndall.5
