core_sources += \
	src/base/access.c src/base/access.h \
	src/base/archive.c src/base/archive.h \
	src/base/arena.c src/base/arena.h src/base/arena_scan.h \
	src/base/box.h \
	src/base/cache_folder.c src/base/cache_folder.h \
	src/base/cgroup.c src/base/cgroup.h \
	src/base/color.h \
	src/base/diagnostics.c src/base/diagnostics.h \
	src/base/digest.h \
	src/base/inline.h \
	src/base/float8.h \
	src/base/file_uses.c src/base/file_uses.h \
	src/base/files.c src/base/files.h \
	src/base/heap.c src/base/heap.h \
	src/base/journal.c src/base/journal.h \
	src/base/monitor.c src/base/monitor.h \
	src/base/nodes.h \
	src/base/paths.c src/base/paths.h \
	src/base/pointer_map.c src/base/pointer_map.h \
	src/base/pool.c src/base/pool.h \
	src/base/prepass.c src/base/prepass.h \
	src/base/pyramid.c src/base/pyramid.h \
	src/base/random.h \
	src/base/receipts.c src/base/receipts.h \
	src/base/frame_cache.c src/base/frame_cache.h \
	src/base/rgba.h src/base/rgba_pair.h \
	src/base/shared_library.c src/base/shared_library.h \
	src/base/signatures.c src/base/signatures.h \
	src/base/simd.c src/base/simd.h \
	src/base/spelling.h \
	src/base/stats.c src/base/stats.h \
	src/base/transform.c src/base/transform.h \
	src/base/vec8.h src/base/vector.h
