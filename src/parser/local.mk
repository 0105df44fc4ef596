core_sources += src/parser/parser.h src/parser/state.h src/parser/value.h
