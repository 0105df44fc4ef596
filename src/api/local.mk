include_HEADERS = include/tyndall.h
core_sources += \
	src/api/checkpoint.c src/api/checkpoint.h \
	src/api/claims.c \
	src/api/compare.c \
	src/api/encoding.c src/api/encoding.h \
	src/api/job.c src/api/job.h \
	src/api/key_frames.c src/api/key_frames.h \
	src/api/mie.c \
	src/api/options.c \
	src/api/parse.c \
	src/api/picture.c \
	src/api/settings.c \
	src/api/shard_index.c src/api/shard_index.h \
	src/api/shard_join.c \
	src/api/shard_write.c \
	src/api/shards.h \
	src/api/tile_file.c src/api/tile_file.h

# Other sources would solve other light, so the cache must tell them apart.
nodist_libcore_a_SOURCES += src/api/source_digest.c
CLEANFILES += src/api/source_digest.c

src/api/source_digest.c: $(core_sources) $(kernel_sources) src/field/noise/tabulate_billows.c
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	echo "const char ty_source_digest[] = \"$$(cat $^ | cksum)\";" > $@

# The shared library is linked from the static one's objects. Releases only add to the header, so
# its soname never changes.
soname = libtyndall.so.0
shared_library = libtyndall.so.$(PACKAGE_VERSION)
sharedexecdir = $(libdir)
sharedexec_SCRIPTS = $(shared_library)
EXTRA_DIST += src/api/exports.map
CLEANFILES += $(shared_library) $(soname)

$(shared_library): libtyndall.a src/api/exports.map
	$(AM_V_CCLD)$(CC) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -shared -o $@ -Wl,-soname,$(soname) \
		-Wl,--version-script,$(srcdir)/src/api/exports.map \
		$(libtyndall_a_LIBADD) $(DEPENDENCY_LIBS) && ln -sf $@ $(soname)

install-exec-hook:
	cd '$(DESTDIR)$(libdir)' && ln -sf $(shared_library) $(soname) && ln -sf $(soname) libtyndall.so

uninstall-hook:
	rm -f '$(DESTDIR)$(libdir)/$(soname)' '$(DESTDIR)$(libdir)/libtyndall.so'
	-rmdir '$(DESTDIR)$(stdlibdir)' '$(DESTDIR)$(pkgdatadir)'

EXTRA_PROGRAMS = examples/sky
check_DATA = examples/sky
CLEANFILES += examples/sky
examples_sky_LDADD = $(shared_library)
examples_sky_DEPENDENCIES = $(shared_library)
examples_sky_LDFLAGS = -Wl,-rpath,'$$ORIGIN/..'
