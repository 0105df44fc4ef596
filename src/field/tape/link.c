/* From the builder's nodes to a field: dead nodes go, and values get registers. */
#include "field/tape/builder.h"
#include "field/tape/kernels.h"

#define FOREVER UINT32_MAX

static bool is_value(const ty_node *node)
{
    return node->role == TY_NODE_VALUE || node->role == TY_NODE_VARIABLE;
}

static bool revive(ty_node *node)
{
    bool was_dead = !node->live;
    node->live = true;
    return was_dead;
}

/* Returns whether it found a live node that this pass has already left behind. */
static bool mark_live(ty_compiler *c)
{
    ty_node *nodes = c->nodes.items;
    bool again = false;
    for (size_t i = c->nodes.count; i-- > 0;) {
        ty_node *node = &nodes[i];
        if (node->role == TY_NODE_ASSIGN || node->role == TY_NODE_END)
            node->live = nodes[node->step.target].live;
        if (!node->live)
            continue;
        nodes[node->scope].live = true;
        for (int j = 0; j < node->step.operands; j++) {
            ty_node *operand = &nodes[node->step.in[j]];
            again |= revive(operand) && operand->role == TY_NODE_VARIABLE;
        }
    }
    return again;
}

/* A value made before a loop and used in it must last through the loop. */
static void note_use(ty_node *nodes, ty_ssa_value value, ty_ssa_value user)
{
    ty_ssa_value until = user;
    for (ty_ssa_value scope = nodes[user].scope; scope > value; scope = nodes[scope].scope)
        if (nodes[scope].step.code != TY_DO_GUARD)
            until = nodes[scope].step.target;
    if (until > nodes[value].last_use)
        nodes[value].last_use = until;
}

/* Returns the number of instructions. */
static size_t find_last_uses(ty_compiler *c)
{
    ty_node *nodes = c->nodes.items;
    size_t count = 0;
    for (ty_ssa_value i = 0; i < c->nodes.count; i++) {
        ty_node *node = &nodes[i];
        if (node->role == TY_NODE_END)
            node->live = nodes[node->step.target].live;
        if (!node->live || node->step.code == TY_DO_MARK)
            continue;
        count++;
        for (int j = 0; j < node->step.operands; j++)
            note_use(nodes, node->step.in[j], i);
        if (node->role == TY_NODE_ASSIGN)
            note_use(nodes, node->step.target, i);
    }
    return count;
}

static uint16_t take_register(ty_compiler *c, ty_field *field)
{
    if (c->free_registers.count > 0)
        return c->free_registers.items[--c->free_registers.count];
    if (field->registers == TY_MOST_REGISTERS)
        ty_fail(c->arena->errors, TY_NOWHERE, "a function or pattern needs over %d values at once",
                TY_MOST_REGISTERS);
    return (uint16_t)field->registers++;
}

/* Gives the results of a node their registers, and lists each with the node at which it dies. */
static void place_results(ty_compiler *c, ty_field *field, ty_ssa_value first, ty_instruction *step)
{
    for (ty_ssa_value i = 0; i < step->results; i++) {
        ty_node *result = &c->nodes.items[first + i];
        result->place = step->out[i] = take_register(c, field);
        if (result->last_use == FOREVER)
            continue;
        ty_node *last = &c->nodes.items[result->last_use > first ? result->last_use : first];
        result->next = last->first_dying;
        last->first_dying = first + i;
    }
}

static ty_instruction translate(ty_compiler *c, ty_field *field, ty_ssa_value value)
{
    const ty_node *nodes = c->nodes.items, *node = &nodes[value];
    ty_instruction step = node->step;
    for (int i = 0; i < step.operands; i++)
        step.in[i] = nodes[step.in[i]].place;
    if (is_value(node))
        place_results(c, field, value, &step);
    else if (node->role == TY_NODE_ASSIGN)
        step.out[0] = (uint16_t)nodes[step.target].place;
    field->reads_uv |= step.code == TY_DO_SURFACE && step.k[0] >= TY_SURFACE_U;
    return step;
}

static void lay_out(ty_compiler *c, ty_field *field, ty_instruction *steps)
{
    ty_node *nodes = c->nodes.items;
    for (ty_ssa_value i = 0; i < c->nodes.count; i++) {
        ty_node *node = &nodes[i];
        if (node->role == TY_NODE_INPUT)
            node->place = (uint32_t)field->registers++;
        else if (node->role == TY_NODE_BEGIN || node->role == TY_NODE_END)
            node->place = (uint32_t)field->count;
        if (node->live && node->step.code != TY_DO_MARK)
            steps[field->count++] = translate(c, field, i);
        for (ty_ssa_value dying = node->first_dying; dying != 0; dying = nodes[dying].next)
            TY_PUSH(c->scratch, c->free_registers) = (uint16_t)nodes[dying].place;
    }
    for (ty_instruction *step = steps; step < steps + field->count; step++)
        if (step->code == TY_DO_GUARD || step->code == TY_DO_REPEAT)
            step->target = nodes[step->target].place;
}

static bool suits_batches(const ty_field *field)
{
    bool has_noise = false;
    for (size_t i = 0; i < field->count; i++) {
        const ty_instruction *step = &field->instructions[i];
        if (step->code == TY_DO_SURFACE || step->code == TY_DO_PROCEDURE ||
            step->code == TY_DO_DEFINED ||
            (step->code == TY_DO_WRAP && step->k[2] == TY_WRAP_FUNCTION))
            return false;
        has_noise |= step->code == TY_DO_NOISE || step->code == TY_DO_TURBULENCE;
    }
    return has_noise && !field->undefined;
}

const ty_field *ty_builder_link(ty_compiler *c, const ty_ssa_value *outputs, int count)
{
    for (int i = 0; i < count; i++) {
        c->nodes.items[outputs[i]].live = true;
        c->nodes.items[outputs[i]].last_use = FOREVER;
    }
    while (mark_live(c))
        continue;
    ty_instruction *steps = TY_NEW_ARRAY(c->arena, ty_instruction, find_last_uses(c));
    ty_field field = {.instructions = steps,
                      .inputs = c->inputs,
                      .channels = count,
                      .reads_view = c->reads_view,
                      .undefined = c->undefined,
                      .object_depth = c->object_depth,
                      .kernels = TY_PICK_KERNELS(ty_field_kernels, c->settings.simd)};
    c->free_registers.count = 0;
    lay_out(c, &field, steps);
    field.suits_batches = suits_batches(&field);
    for (int i = 0; i < count; i++)
        field.outputs[i] = (uint16_t)c->nodes.items[outputs[i]].place;
    return TY_CLONE(c->arena, &field);
}
