#include "api/tile_file.h"

#include <zlib.h>

#include "scene/scene.h"

_Static_assert(offsetof(ty_tile_header, settings) == 72, "the header has no padding");

ty_tile_header ty_tiles_describe(const tyndall_job *job, const char magic[8])
{
    ty_transfer curve = job->parsed.scene->settings.working_gamma;
    ty_tile_header header = {.version = TY_TILE_FILE_VERSION,
                             .frame = (uint32_t)ty_job_animation(job).frame_number,
                             .job = ty_job_digest(job),
                             .picture = ty_job_picture_digest(job),
                             .shard = (uint32_t)job->settings[TYNDALL_SHARD],
                             .shard_count = (uint32_t)job->settings[TYNDALL_SHARD_COUNT],
                             .gamma = curve.kind == TY_TRANSFER_SRGB ? -1 : curve.gamma};
    memcpy(header.magic, magic, sizeof header.magic);
    for (size_t i = 0; i < TY_SETTING_COUNT; i++)
        if (job->stated[i] && ty_setting_role_of((tyndall_setting)i) != TY_OF_RUN)
            header.settings[header.setting_count++] = (ty_stored_setting){i, job->settings[i]};
    ty_display display = job->parsed.scene->settings.display;
    header.settings[header.setting_count++] =
        (ty_stored_setting){TY_TONE_MAP_SETTING, display.tone_map};
    header.settings[header.setting_count++] =
        (ty_stored_setting){TY_EMISSION_SETTING, display.media_emit};
    return header;
}

ty_display ty_tiles_display(const ty_tile_header *header)
{
    ty_display display = {TY_TONE_MAP_NONE, false};
    for (size_t i = 0; i < header->setting_count; i++) {
        double value = header->settings[i].value;
        if (header->settings[i].number == TY_TONE_MAP_SETTING)
            display.tone_map =
                value >= 0 && value < TY_TONE_MAP_COUNT ? (ty_tone_map)value : TY_TONE_MAP_COUNT;
        if (header->settings[i].number == TY_EMISSION_SETTING)
            display.media_emit = value != 0;
    }
    return display;
}

ty_transfer ty_tiles_curve(const ty_tile_header *header)
{
    return header->gamma > 0   ? ty_transfer_power(header->gamma)
           : header->gamma < 0 ? ty_transfer_srgb()
                               : (ty_transfer){0};
}

static size_t header_size(const ty_tile_header *header)
{
    return offsetof(ty_tile_header, settings) + header->setting_count * sizeof *header->settings;
}

static uint32_t header_crc(const ty_tile_header *header)
{
    return (uint32_t)crc32_z(0, (const Bytef *)header, header_size(header));
}

bool ty_tiles_write_header(FILE *out, const ty_tile_header *header)
{
    uint32_t crc = header_crc(header);
    return fwrite(header, header_size(header), 1, out) == 1 &&
           fwrite(&crc, sizeof crc, 1, out) == 1;
}

const char *ty_tiles_read_header(FILE *in, const char magic[8], ty_tile_header *header)
{
    *header = (ty_tile_header){0};
    bool whole = fread(header, header_size(header), 1, in) == 1;
    uint32_t crc = 0;
    if (memcmp(header->magic, magic, sizeof header->magic) != 0)
        return "is another kind of file";
    if (whole && header->version > TY_TILE_FILE_VERSION)
        return "was written by a later release";
    size_t count = header->setting_count;
    whole = whole && count <= TY_MOST_STORED_SETTINGS &&
            fread(header->settings, sizeof *header->settings, count, in) == count &&
            fread(&crc, sizeof crc, 1, in) == 1;
    return whole && crc == header_crc(header) ? NULL : "is damaged or cut short";
}

static uint32_t record_crc(const ty_tile_record *record)
{
    return (uint32_t)crc32_z(record->head.number, record->bytes, record->head.size);
}

static bool write_record(FILE *out, ty_tile_record *record)
{
    record->head.crc = record_crc(record);
    return fwrite(record, sizeof record->head + record->head.size, 1, out) == 1;
}

bool ty_tiles_write(FILE *out, const ty_canvas *canvas, size_t tile)
{
    ty_tile_record record;
    record.head = (ty_tile_head){.number = (uint32_t)tile};
    if (tile != TY_LAST_TILE) {
        record.head.size = (uint32_t)ty_canvas_tile_size(canvas, tile);
        ty_canvas_get_tile(canvas, tile, record.bytes);
    }
    return write_record(out, &record);
}

bool ty_tiles_write_input(FILE *out, const ty_input *input)
{
    ty_tile_record record;
    size_t length = strlen(input->name) + 1;
    record.head =
        (ty_tile_head){.number = TY_INPUT_TILE, .size = (uint32_t)(sizeof(ty_digest) + length)};
    memcpy(record.bytes, &input->contents, sizeof(ty_digest));
    memcpy(record.bytes + sizeof(ty_digest), input->name, length);
    return write_record(out, &record);
}

bool ty_tiles_read_input(FILE *in, ty_tile_record *record, ty_input *input)
{
    const ty_tile_head *head = &record->head;
    off_t start = ftello(in);
    if (fread(&record->head, sizeof *head, 1, in) != 1 || head->number != TY_INPUT_TILE ||
        head->size <= sizeof(ty_digest) || head->size > sizeof record->bytes ||
        fread(record->bytes, head->size, 1, in) != 1 || head->crc != record_crc(record) ||
        record->bytes[head->size - 1] != 0) {
        fseeko(in, start, SEEK_SET);
        return false;
    }
    *input = (ty_input){.name = (const char *)record->bytes + sizeof(ty_digest)};
    memcpy(&input->contents, record->bytes, sizeof(ty_digest));
    return true;
}

bool ty_tiles_read(FILE *in, const ty_canvas *canvas, ty_tile_record *record)
{
    const ty_tile_head *head = &record->head;
    if (fread(&record->head, sizeof *head, 1, in) != 1)
        return false;
    if (head->number == TY_LAST_TILE)
        return head->size == 0;
    return head->number < canvas->tile_count &&
           head->size == ty_canvas_tile_size(canvas, head->number) &&
           fread(record->bytes, head->size, 1, in) == 1 && head->crc == record_crc(record);
}

bool ty_tiles_skip(FILE *in)
{
    ty_tile_head head;
    while (fread(&head, sizeof head, 1, in) == 1 && fseeko(in, head.size, SEEK_CUR) == 0)
        if (head.number == TY_LAST_TILE)
            return true;
    return false;
}
