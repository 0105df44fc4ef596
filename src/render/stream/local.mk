core_sources += \
	src/render/stream/occluders.c src/render/stream/occluders.h \
	src/render/stream/outlook.h \
	src/render/stream/ray_packet.h \
	src/render/stream/shadows.h \
	src/render/stream/simple_solid.c src/render/stream/simple_solid.h \
	src/render/stream/stream.c src/render/stream/stream.h \
	src/render/stream/surface_hits.h \
	src/render/stream/track.h \
	src/render/stream/volume_tracking.h \
	src/render/stream/voxel_tracking.h

kernel_sources += \
	src/render/stream/outlook.c \
	src/render/stream/shadows.c \
	src/render/stream/surface_hits.c \
	src/render/stream/volume_tracking.c \
	src/render/stream/voxel_tracking.c

stream_rig = tests/unit/render/stream/stream_rig.h $(media_rig)
check_PROGRAMS += tests/unit/render/stream/packets
tests_unit_render_stream_packets_SOURCES = tests/unit/render/stream/packets.c $(stream_rig)
tests_unit_render_stream_packets_LDADD = $(test_ldadd)
