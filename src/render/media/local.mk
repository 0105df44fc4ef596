kernel_sources += \
	src/render/media/ambience.c src/render/media/depth.c src/render/media/light_grid.c \
	src/render/media/panel.c

core_sources += \
	src/render/media/advice.c src/render/media/advice.h \
	src/render/media/ambience.h \
	src/render/media/bake.c src/render/media/bake.h \
	src/render/media/blocker.c src/render/media/blocker.h \
	src/render/media/bulb.c src/render/media/bulb.h \
	src/render/media/chart.c src/render/media/chart.h \
	src/render/media/chord.h \
	src/render/media/clearing.c src/render/media/clearing.h \
	src/render/media/depth.h \
	src/render/media/enclose.c src/render/media/enclose.h \
	src/render/media/extent.c src/render/media/extent.h \
	src/render/media/gather.c src/render/media/gather.h \
	src/render/media/grain.c src/render/media/grain.h \
	src/render/media/hull.c src/render/media/hull.h \
	src/render/media/lattice.c src/render/media/lattice.h \
	src/render/media/light_grid.h \
	src/render/media/lighting.c src/render/media/lighting.h \
	src/render/media/lobe.c src/render/media/lobe.h \
	src/render/media/media.c src/render/media/media.h \
	src/render/media/panel.h \
	src/render/media/passage.c src/render/media/passage.h \
	src/render/media/plan.c src/render/media/plan.h \
	src/render/media/profile.c src/render/media/profile.h \
	src/render/media/radial_table.c src/render/media/radial_table.h \
	src/render/media/resolve.c src/render/media/resolve.h \
	src/render/media/rule.c src/render/media/rule.h \
	src/render/media/sheaf.c src/render/media/sheaf.h \
	src/render/media/sheet.c src/render/media/sheet.h \
	src/render/media/mixture.h src/render/media/shine.h \
	src/render/media/source.h \
	src/render/media/state.h \
	src/render/media/tile.c src/render/media/tile.h \
	src/render/media/tile_error.c src/render/media/tile_error.h \
	src/render/media/tile_table.c src/render/media/tile_table.h \
	src/render/media/volume.c src/render/media/volume.h \
	src/render/media/wall.c src/render/media/wall.h

media_rig = tests/unit/render/media/direct.c tests/unit/render/media/direct.h
check_PROGRAMS += tests/unit/render/media/arithmetic tests/unit/render/media/passes \
	tests/unit/render/media/rules
tests_unit_render_media_arithmetic_LDADD = $(test_ldadd)
tests_unit_render_media_passes_SOURCES = tests/unit/render/media/passes.c $(media_rig)
tests_unit_render_media_passes_LDADD = $(test_ldadd)
tests_unit_render_media_rules_SOURCES = tests/unit/render/media/rules.c $(media_rig)
tests_unit_render_media_rules_LDADD = $(test_ldadd)
