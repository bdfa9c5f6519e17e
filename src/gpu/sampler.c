#include "gpu/device.h"

static bool check_desc(bd_gpu *gpu, const bd_sampler_desc *desc, const char *label) {
    const uint64_t filter = BD_MAX(desc->filter, BD_MAX(desc->magnify, desc->minify));
    const uint64_t address =
        BD_MAX(BD_MAX(desc->address, desc->address_u), BD_MAX(desc->address_v, desc->address_w));
    return bd_check_enum(gpu, filter, WGPUFilterMode_Linear, label, "filter, .magnify or .minify") &&
           bd_check_enum(gpu, desc->between_mips, WGPUMipmapFilterMode_Linear, label, "between_mips") &&
           bd_check_enum(gpu, address, WGPUAddressMode_MirrorRepeat, label, "address") &&
           bd_check_enum(gpu, desc->compare, WGPUCompareFunction_Always, label, "compare");
}

static WGPUSamplerDescriptor resolve_defaults(const bd_sampler_desc *desc) {
    const WGPUFilterMode filter = desc->filter ? desc->filter : WGPUFilterMode_Linear;
    const WGPUAddressMode address = desc->address ? desc->address : WGPUAddressMode_ClampToEdge;
    return (WGPUSamplerDescriptor){
        .addressModeU = desc->address_u ? desc->address_u : address,
        .addressModeV = desc->address_v ? desc->address_v : address,
        .addressModeW = desc->address_w ? desc->address_w : address,
        .magFilter = desc->magnify ? desc->magnify : filter,
        .minFilter = desc->minify ? desc->minify : filter,
        .mipmapFilter = desc->between_mips                ? desc->between_mips
                        : filter == WGPUFilterMode_Linear ? WGPUMipmapFilterMode_Linear
                                                          : WGPUMipmapFilterMode_Nearest,
        .lodMinClamp = desc->lowest_mip,
        .lodMaxClamp = desc->highest_mip ? *desc->highest_mip : 32,
        .compare = desc->compare,
        .maxAnisotropy = BD_MAX(desc->anisotropy, 1),
    };
}

static bd_sampler create(bd_gpu *gpu, const bd_sampler_desc *given, WGPUSampler imported) {
    const bd_sampler_desc desc = given ? *given : (bd_sampler_desc){0};
    bd_sampler_object *sampler = bd_object_create(gpu, BD_KIND_SAMPLER, desc.label);
    if (!sampler || !check_desc(gpu, &desc, sampler->object.label))
        return bd_object_destroy(gpu, sampler), (bd_sampler){0};
    WGPUSamplerDescriptor descriptor = resolve_defaults(&desc);
    descriptor.label = bd_string_view(sampler->object.label);
    sampler->compares = desc.compare != WGPUCompareFunction_Undefined;
    sampler->filters = descriptor.magFilter == WGPUFilterMode_Linear ||
                       descriptor.minFilter == WGPUFilterMode_Linear ||
                       descriptor.mipmapFilter == WGPUMipmapFilterMode_Linear;
    if (imported) {
        wgpuSamplerAddRef(sampler->raw = imported);
    } else {
        bd_guard_begin(gpu);
        sampler->raw = wgpuDeviceCreateSampler(gpu->device, &descriptor);
        if (!bd_guard_passed(gpu, "sampler", sampler->object.label))
            return bd_object_destroy(gpu, sampler), (bd_sampler){0};
    }
    return (bd_sampler){sampler->object.id};
}

bd_sampler bd_sampler_create(bd_gpu *gpu, const bd_sampler_desc *desc) {
    return bd_accepts(gpu, gpu, __func__) ? create(gpu, desc, NULL) : (bd_sampler){0};
}

bd_sampler bd_sampler_import(bd_gpu *gpu, WGPUSampler sampler, const bd_sampler_desc *desc) {
    return bd_accepts(gpu, sampler, __func__) ? create(gpu, desc, sampler) : (bd_sampler){0};
}

void bd_sampler_finish(bd_gpu *gpu, bd_object *object) {
    BD_RELEASE(gpu, Sampler, ((bd_sampler_object *)object)->raw);
}

void bd_sampler_destroy(bd_gpu *gpu, bd_sampler sampler) {
    bd_object_destroy_handle(gpu, BD_KIND_SAMPLER, sampler.id);
}

WGPUSampler bd_sampler_raw(bd_gpu *gpu, bd_sampler handle) {
    const bd_sampler_object *sampler = bd_object_enter(gpu, BD_KIND_SAMPLER, handle.id, __func__);
    return sampler ? sampler->raw : NULL;
}
