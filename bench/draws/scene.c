#include "scene.h"

#include <stdlib.h>

static void make_meshes(scene *self) {
    uint32_t used = 0;
    for (uint32_t number = 0; number < MESHES; number++) {
        mesh *shape = &self->meshes[number];
        const uint32_t corners = 3 + number % (MAX_MESH_CORNERS - 2);
        for (uint32_t corner = 0; corner < corners; corner++) {
            const float angle = (float)number + 6.2831853f * (float)corner / (float)corners;
            shape->corners[corner][0] = cosf(angle);
            shape->corners[corner][1] = sinf(angle);
        }
        shape->draw = (bd_draw){.vertex_count = 3 * (corners - 2), .first_vertex = used};
        for (uint32_t i = 0; i < shape->draw.vertex_count; i++) {
            shape->indices[i] = (uint16_t)(i % 3 ? i / 3 + i % 3 : 0);
            memcpy(self->triangles[used++], shape->corners[shape->indices[i]], sizeof(float[2]));
        }
    }
}

static uint32_t scramble(uint32_t value) {
    value = (value ^ value >> 15) * 0x9e3779b9;
    value = (value ^ value >> 13) * 0x6a09e667;
    return value ^ value >> 16;
}

// The stretch that this object would begin.
static stretch stretch_at(const scene *self, uint32_t object) {
    const scene_desc *desc = &self->desc;
    const uint32_t materials = BD_MAX(desc->materials, 1), pipelines = BD_MAX(desc->pipelines, 1);
    uint32_t turn = desc->stretch_length ? object / desc->stretch_length : 0;
    if (desc->by_material)
        turn = desc->shuffled ? scramble(object) % materials : object * materials / self->count;
    return (stretch){.first = object,
                     .mesh = (uint8_t)(turn % BD_MAX(desc->meshes, 1)),
                     .material = (uint8_t)(turn % materials),
                     .pipeline =
                         (uint8_t)(desc->by_material ? turn * pipelines / materials : turn % pipelines)};
}

static void make_stretches(scene *self) {
    const scene_desc *desc = &self->desc;
    stretch *last = NULL;
    self->stretches = bench_allocate(self->count * sizeof *self->stretches);
    for (uint32_t object = 0; object < self->count; object++) {
        stretch next = stretch_at(self, object);
        next.sets =
            (uint8_t)((!last || next.pipeline != last->pipeline ? SET_PIPELINE : 0) |
                      (desc->materials && (!last || next.material != last->material) ? SET_MATERIAL : 0) |
                      (!last || (desc->separate_buffers && next.mesh != last->mesh) ? SET_BUFFERS : 0) |
                      (desc->layered && object % desc->stretch_length == 0 ? SET_LAYER : 0));
        if (!last || next.sets || next.mesh != last->mesh) {
            last = &self->stretches[self->stretch_count++];
            *last = next;
        }
        last->count++;
    }
}

scene scene_create(const scene_desc *desc, uint32_t count) {
    static const struct {
        const bd_shader *shader;
        uint32_t size;
    } kinds[] = {[OBJECT_PLAIN] = {&plain_shader, sizeof(plain_Object)},
                 [OBJECT_SPRITE] = {&sprite_shader, sizeof(sprite_Object)},
                 [OBJECT_SKINNED] = {&skinned_shader, sizeof(skinned_Object)}};
    const char *light = desc->materials ? "fragment_textured" : "fragment_main";
    scene self = {.desc = *desc,
                  .count = count,
                  .shader = kinds[desc->kind].shader,
                  .vertex = desc->layered ? "vertex_layered" : "vertex_main",
                  .fragment = desc->heavy ? "fragment_heavy" : light,
                  .vertex_instanced = desc->heavy ? "vertex_heavy_instanced" : "vertex_instanced",
                  .fragment_instanced = desc->heavy ? "fragment_heavy_instanced" : "fragment_instanced",
                  .object_size = kinds[desc->kind].size,
                  .radius = desc->heavy ? LARGE_RADIUS : SMALL_RADIUS};
    make_meshes(&self);
    make_stretches(&self);
    return self;
}

void scene_destroy(scene *self) {
    free(self->stretches);
}

bd_override_value scene_shade(uint32_t pipeline) {
    return (bd_override_value){"shade", 1 - pipeline / 32.0};
}

bd_texture scene_create_picture(bd_gpu *gpu, uint32_t material) {
    uint32_t texels[4 * 4];
    for (uint32_t i = 0; i < BD_COUNT(texels); i++)
        texels[i] = scramble(material * 16 + i) | 0xff404040;
    return bd_texture_create(
        gpu, &(bd_texture_desc){.width = 4, .height = 4, .data = texels, .data_size = sizeof texels});
}

// Where only the texture changes, every material has the same tint.
void scene_tint(const scene *self, uint32_t material, float tint[4]) {
    const float color[4] = MOTION_COLOR(self->desc.by_material ? material : 0);
    memcpy(tint, color, sizeof color);
}
