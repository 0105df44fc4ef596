core_sources += src/lexer/keywords.h
