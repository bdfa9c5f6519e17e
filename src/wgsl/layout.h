// WGSL's memory layout, as pure functions. Sizes have 64 bits so that callers can see an overflow.
#ifndef BD_WGSL_LAYOUT_H
#define BD_WGSL_LAYOUT_H

#include <bindery/wgsl.h>

// Macros, so that the table of built-in types can use them too.
// A vector of three is aligned like one of four, but only as large as its components.
#define BD_VECTOR_SIZE(scalar_size, rows) ((scalar_size) * (rows))
#define BD_VECTOR_ALIGN(scalar_size, rows) ((scalar_size) * ((rows) == 3 ? 4 : (rows)))
// A matrix is laid out like an array of its columns.
#define BD_MATRIX_SIZE(scalar_size, columns, rows) ((columns) * BD_VECTOR_ALIGN(scalar_size, rows))

// roundUp(align, value), where `align` is a power of two.
static inline uint64_t bd_align_up(uint64_t value, uint32_t align) {
    return (value + align - 1) & ~(uint64_t)(align - 1);
}

// StrideOf(array<E>) = roundUp(AlignOf(E), SizeOf(E))
static inline uint64_t bd_array_stride(const bd_type *element) {
    return bd_align_up(element->size, element->align);
}

// SizeOf(array<E, N>) = N * StrideOf(array<E>). Without a count, a binding needs one element.
static inline uint64_t bd_array_size(const bd_type *element, uint32_t count) {
    return bd_array_stride(element) * (count > 0 ? count : 1);
}

// A struct as far as its members have been placed. It starts as BD_EMPTY_STRUCT.
typedef struct bd_struct_layout {
    uint64_t end;
    uint32_t align;
} bd_struct_layout;
#define BD_EMPTY_STRUCT ((bd_struct_layout){0, 1})

// OffsetOfMember(S, i) = roundUp(AlignOfMember(S, i), where the member before it ends)
// AlignOf(S) = the largest AlignOfMember(S, i)
static inline uint64_t bd_place_member(bd_struct_layout *layout, uint32_t size, uint32_t align) {
    const uint64_t offset = bd_align_up(layout->end, align);
    layout->end = offset + size;
    layout->align = align > layout->align ? align : layout->align;
    return offset;
}

// SizeOf(S) = roundUp(AlignOf(S), where the last member ends)
static inline uint64_t bd_struct_size(bd_struct_layout layout) {
    return bd_align_up(layout.end, layout.align);
}

// RequiredAlignOf(T, uniform) = roundUp(16, AlignOf(T)) for an array or a struct, else AlignOf(T).
// The language feature uniform_buffer_standard_layout drops this rule; it never moves a member.
static inline uint32_t bd_uniform_align(const bd_type *type) {
    const bool composite = type->kind == BD_TYPE_ARRAY || type->kind == BD_TYPE_STRUCT;
    return composite && type->align < 16 ? 16 : type->align;
}

#endif
