stdlibdir = $(pkgdatadir)/stdlib
