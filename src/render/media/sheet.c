#include "render/media/sheet.h"

#include "render/media/panel.h"

/* Corners may miss a node by this many tolerances; between all nine the error is a quarter of it.
 * The detail of intricate media hides more. */
static const double allowed_miss = 3, allowed_intricate_miss = 4;

const ty_node *ty_sheet_node(ty_sheet *sheet, int x, int y)
{
    ty_node *node = &sheet->nodes[(unsigned)y % TY_SHEET_SIZE][(unsigned)x % TY_SHEET_SIZE];
    if (node->x != x || node->y != y) {
        *node = (ty_node){.x = x, .y = y};
        sheet->fill(sheet, node, ty_sheet_place(sheet, x), ty_sheet_place(sheet, y));
    }
    return node;
}

static bool predicts(const ty_node *a, const ty_node *middle, const ty_node *b, float limit,
                     float per_knee)
{
    ty_octet miss = (a->values + b->values) / 2 - middle->values;
    for (int c = 0; c < 3; c++) {
        float glow = middle->values[c], through = middle->values[3 + c];
        float least = fminf(glow, fminf(a->values[c], b->values[c])),
              allowed = limit * fmaxf(least * per_knee, 1);
        if (!ty_is_unnoticed(miss[c], glow, allowed) ||
            !ty_is_unnoticed(miss[c] + miss[3 + c], glow + through, allowed))
            return false;
    }
    return true;
}

static bool judge(ty_sheet *sheet, int level, int x, int y)
{
    const ty_node *n[9];
    bool intricate = false;
    for (int i = 0; i < 9; i++) {
        n[i] = ty_sheet_node(sheet, x + (i % 3 << level), y + (i / 3 << level));
        intricate |= n[i]->intricate;
        if (n[i]->kind == 0 || n[i]->kind != n[0]->kind || n[i]->sides != n[0]->sides ||
            (intricate && level > sheet->media->plan->coarsest_intricate))
            return false;
    }
    if (intricate && level == 0 && sheet->blurs)
        return true;
    const ty_setting *setting = &sheet->media->setting;
    float limit = (float)((intricate ? allowed_intricate_miss : allowed_miss) * setting->tolerance);
    for (size_t i = 0; i < 3; i++)
        if (!predicts(n[3 * i], n[3 * i + 1], n[3 * i + 2], limit, setting->per_knee) ||
            !predicts(n[i], n[i + 3], n[i + 6], limit, setting->per_knee))
            return false;
    return true;
}

static bool is_smooth(ty_sheet *sheet, int level, int x, int y)
{
    int column = x >> (level + 1), row = y >> (level + 1),
        last = (TY_SHEET_SIZE >> (level + 1)) - 1;
    ty_verdict *verdict = &sheet->verdicts[level][row & last][column & last];
    x = column << (level + 1);
    y = row << (level + 1);
    if (verdict->x != x || verdict->y != y)
        *verdict = (ty_verdict){x, y, judge(sheet, level, x, y)};
    return verdict->smooth;
}

void ty_sheet_load(ty_sheet *sheet, int level, int x, int y)
{
    ty_quad *quad = &sheet->last[level];
    quad->level = level;
    quad->x = x;
    quad->y = y;
    quad->smooth = is_smooth(sheet, level, x, y);
    if (!quad->smooth)
        return;
    int step = 1 << level;
    const ty_node *n[4] = {ty_sheet_node(sheet, x, y), ty_sheet_node(sheet, x + step, y),
                           ty_sheet_node(sheet, x, y + step),
                           ty_sheet_node(sheet, x + step, y + step)};
    float scale = 1 / (float)step;
    quad->kind = n[0]->kind;
    quad->first = n[0]->values;
    quad->across = (n[1]->values - n[0]->values) * scale;
    quad->down = (n[2]->values - n[0]->values) * scale;
    quad->twist = ((n[3]->values - n[2]->values) * scale - quad->across) * scale;
    quad->lengths = ty_range_overlap(ty_range_overlap(n[0]->lengths, n[1]->lengths),
                                     ty_range_overlap(n[2]->lengths, n[3]->lengths));
    quad->slack = ty_min(ty_min(n[0]->slack, n[1]->slack), ty_min(n[2]->slack, n[3]->slack));
}
