/* Writes this folder's files with OpenEXR's C++ library (3.1.5):
 *     c++ make.cpp $(pkg-config --cflags --libs OpenEXR) -o make && ./make
 * In each picture, pixel (x, y) is (0.2 + x / 100, 0.3 + y / 100, 0.5). Other layers hold 7. */
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfTiledOutputPart.h>

#include <deque>
#include <vector>

using namespace Imf;
using Names = std::vector<std::string>;

enum { WIDTH = 18, HEIGHT = 34, LEFT = -6, TOP = 4, ORIGIN = LEFT + TOP * WIDTH };
enum Layout { LINES, LINES_UPWARD, TILES, MIPMAP };

static float value(const std::string &name, int i)
{
    if (name.size() > 1 && name.find("Combined") == name.npos)
        return 7;
    switch (name.back()) {
    case 'R': return 0.2f + i % WIDTH / 100.0f;
    case 'G': return 0.3f + i / WIDTH / 100.0f;
    case 'B': return 0.5f;
    default: return 1;
    }
}

static Header header_of(Compression compression)
{
    Header header({{0, 0}, {63, 63}}, {{LEFT, TOP}, {LEFT + WIDTH - 1, TOP + HEIGHT - 1}});
    header.compression() = compression;
    return header;
}

static void write_part(MultiPartOutputFile &file, int part, PixelType type, const Names &names)
{
    FrameBuffer frame;
    std::deque<std::vector<float>> floats;
    std::deque<std::vector<half>> halves;
    for (const std::string &name : names) {
        std::vector<float> &wide = floats.emplace_back();
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            wide.push_back(value(name, i));
        std::vector<half> &narrow = halves.emplace_back(wide.begin(), wide.end());
        frame.insert(name, type == HALF
                               ? Slice(HALF, (char *)(narrow.data() - ORIGIN), 2, 2 * WIDTH)
                               : Slice(FLOAT, (char *)(wide.data() - ORIGIN), 4, 4 * WIDTH));
    }
    if (file.header(part).hasTileDescription()) {
        TiledOutputPart out(file, part);
        out.setFrameBuffer(frame);
        for (int level = 0; level < out.numLevels(); level++)
            out.writeTiles(0, out.numXTiles(level) - 1, 0, out.numYTiles(level) - 1, level);
    } else {
        OutputPart out(file, part);
        out.setFrameBuffer(frame);
        out.writePixels(HEIGHT);
    }
}

static void write(const char *path, Compression compression, PixelType type, Layout layout,
                  const std::vector<Names> &parts = {{"R", "G", "B"}})
{
    std::vector<Header> headers;
    for (const Names &names : parts) {
        Header header = header_of(compression);
        header.setName(names[0]);
        header.setType(layout >= TILES ? TILEDIMAGE : SCANLINEIMAGE);
        header.lineOrder() = layout == LINES_UPWARD ? DECREASING_Y : INCREASING_Y;
        if (layout >= TILES)
            header.setTileDescription({16, 24, layout == MIPMAP ? MIPMAP_LEVELS : ONE_LEVEL});
        for (const std::string &name : names)
            header.channels().insert(name, Channel(type));
        headers.push_back(header);
    }
    MultiPartOutputFile file(path, headers.data(), headers.size());
    for (size_t part = 0; part < parts.size(); part++)
        write_part(file, part, type, parts[part]);
}

static void write_luminance_and_chroma(const char *path)
{
    std::vector<Rgba> pixels;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        pixels.emplace_back(value("R", i), value("G", i), value("B", i), 1);
    RgbaOutputFile file(path, header_of(ZIP_COMPRESSION), WRITE_YCA);
    file.setFrameBuffer(pixels.data() - ORIGIN, 1, WIDTH);
    file.writePixels(HEIGHT);
}

int main()
{
    const Names combined = {"View.Combined.R", "View.Combined.G", "View.Combined.B"};
    Names passes = combined, occluded = combined;
    passes.insert(passes.end(), {"View.Alpha.X", "View.Emit.R", "View.Emit.G", "View.Emit.B"});
    occluded.insert(occluded.end(), {"View.AO.R", "View.AO.G", "View.AO.B"});
    write("rle-upward.exr", RLE_COMPRESSION, HALF, LINES_UPWARD);
    write("zip-mipmap.exr", ZIP_COMPRESSION, FLOAT, MIPMAP);
    write("zips-parts.exr", ZIPS_COMPRESSION, HALF, TILES, {{"Z"}, combined});
    write("piz.exr", PIZ_COMPRESSION, HALF, LINES);
    write("pxr24.exr", PXR24_COMPRESSION, FLOAT, LINES);
    write("b44-float-tiles.exr", B44_COMPRESSION, FLOAT, TILES);
    write("b44a-tiles.exr", B44A_COMPRESSION, HALF, TILES);
    write("dwaa-upward.exr", DWAA_COMPRESSION, HALF, LINES_UPWARD, {{"R", "G", "B", "A", "Y"}});
    write("dwab-mipmap.exr", DWAB_COMPRESSION, FLOAT, MIPMAP);
    write("dwaa-layers.exr", DWAA_COMPRESSION, HALF, LINES, {{"Z"}, passes});
    write("refused-dwaa-layers.exr", DWAA_COMPRESSION, HALF, LINES, {occluded});
    write_luminance_and_chroma("chroma.exr");
}
