// Gives each declaration its type or value, after those that it names, and checks the rules on it.
#include "wgsl/evaluate.h"

#include "base/nearest.h"

// The value of a declaration's initialiser, in its declared type if it has one.
static bd_value evaluate_initializer(bd_front *front, const bd_declaration *declaration) {
    const bd_type *type = declaration->type ? bd_evaluate_type(front, declaration->type) : NULL;
    bd_value value = bd_evaluate(front, declaration->initializer);
    bd_require_numbers(front, &value);
    bd_spend(front, value.kind == BD_VALUE_NUMBERS ? 4u * bd_facts(value.type)->depth : 0);
    if (type)
        value = bd_convert(front, value, type);
    else if (declaration->kind == BD_DECLARATION_VAR || declaration->kind == BD_DECLARATION_OVERRIDE)
        value = bd_concretize(front, value);
    if (front->fault && !(value.flags & BD_VALUE_OVERRIDDEN))
        bd_fail(front, value.token, "this value %s", front->fault);
    value.flags |= front->fault ? BD_VALUE_UNSET : 0;
    front->fault = NULL;
    if (value.kind == BD_VALUE_OPAQUE)
        value.type = type ? type : &bd_opaque_type.type;
    else if (value.flags == BD_VALUE_BEYOND_NAGA && bd_is_numeric(bd_innermost(value.type)))
        value = bd_note_fold(front, declaration->equals + 1, value);
    return value;
}

static void resolve_const(bd_front *front, bd_declaration *declaration) {
    declaration->definition->value = evaluate_initializer(front, declaration);
    if (declaration->definition->value.flags & BD_VALUE_OVERRIDDEN)
        bd_fail(front, declaration->name,
                declaration->kind == BD_DECLARATION_CONST
                    ? "the const '%.*s' depends on an override; declare it with 'override', or 'let' in a "
                      "function"
                    : "%.*s cannot depend on an override",
                BD_SPELL(front, declaration->name));
}

static void resolve_assertion(bd_front *front, bd_declaration *declaration) {
    resolve_const(front, declaration);
    const bd_value truth = bd_convert(front, declaration->definition->value, bd_scalar_type(BD_SCALAR_BOOL));
    if (truth.kind == BD_VALUE_NUMBERS && !truth.numbers[0].integer)
        bd_fail(front, declaration->name, "this const_assert fails");
}

static void resolve_override(bd_front *front, bd_declaration *declaration) {
    static const bd_number placeholder = {0};
    bd_value value = declaration->initializer
                         ? evaluate_initializer(front, declaration)
                         : (bd_value){.type = bd_evaluate_type(front, declaration->type)};
    if (value.type->kind != BD_TYPE_SCALAR)
        bd_fail(front, declaration->name,
                "the override '%.*s' is %s, but an override must be bool, i32, u32, f32 or f16",
                BD_SPELL(front, declaration->name), value.type->name);
    if (value.kind == BD_VALUE_OPAQUE)
        value = (bd_value){
            .kind = BD_VALUE_NUMBERS, .flags = BD_VALUE_UNSET, .type = value.type, .numbers = &placeholder};
    value.flags |= BD_VALUE_OVERRIDDEN;
    declaration->definition->value = value;
}

// ---- Structs -----------------------------------------------------------------------------------

// Returns the traits that the attributes add.
static unsigned apply_layout_attributes(bd_front *front, const bd_typed_name *field, bd_member *member) {
    unsigned traits = 0;
    for (uint32_t i = field->attributes.first; i < field->attributes.end; i++) {
        const bd_attribute *attribute = &front->attributes[i];
        const bool aligns = attribute->word == BD_WORD_align;
        // An unknown attribute might move the member.
        if (!attribute->word)
            traits |= BD_TRAIT_OPAQUE;
        if (!aligns && attribute->word != BD_WORD_size)
            continue;
        const bd_value value = bd_evaluate(front, attribute->arguments[0]);
        if (value.kind == BD_VALUE_OPAQUE || bd_has_trait(member->type, BD_TRAIT_OPAQUE)) {
            traits |= BD_TRAIT_OPAQUE;
            continue;
        }
        const uint32_t bytes = bd_require_integer(front, &value, 1, aligns ? "@align" : "@size");
        if (aligns && (bytes & (bytes - 1)) != 0)
            bd_fail(front, value.token, "@align must be a power of two, but is %u", (unsigned)bytes);
        if (!aligns && member->type->runtime_sized)
            bd_fail(front, attribute->tokens.first,
                    "an array without a count cannot have a @size; remove it");
        if (!aligns && bytes < member->size)
            bd_fail(front, value.token,
                    "@size(%u) is less than the %u bytes that %s takes; raise it or remove it",
                    (unsigned)bytes, (unsigned)member->size, member->type->name);
        if (aligns && bytes < member->align)
            bd_fail(front, value.token, "@align(%u) is less than the %u that %s needs; raise it or remove it",
                    (unsigned)bytes, (unsigned)member->align, member->type->name);
        *(aligns ? &member->align : &member->size) = bytes;
    }
    return traits;
}

static void check_member_type(bd_front *front, const bd_typed_name *field, const bd_type *type, bool last) {
    const uint32_t token = front->nodes[field->type].token;
    if (bd_has_trait(type, BD_TRAIT_HANDLE | BD_TRAIT_POINTER))
        bd_fail(front, token, "a struct cannot hold %s; make it a variable or a parameter of its own",
                type->name);
    if (bd_has_trait(type, BD_TRAIT_OVERRIDE_COUNT))
        bd_fail(front, token, "an array in a struct cannot take its count from an override; use a 'const'");
    if (type->runtime_sized && type->kind == BD_TYPE_STRUCT)
        bd_fail(front, token, "%s ends in an array without a count, so no struct can hold it", type->name);
    if (type->runtime_sized && !last)
        bd_fail(front, field->name,
                "'%.*s' is an array without a count, so it must be the struct's last member",
                BD_SPELL(front, field->name));
}

static const bd_type *resolve_struct(bd_front *front, uint32_t index) {
    bd_declaration *declaration = front->declarations[index];
    const uint32_t count = declaration->fields.end - declaration->fields.first;
    declaration->structure = bd_begin_struct(front, bd_copy_token(front, declaration->name), count);
    bd_member *members = declaration->structure->members;
    unsigned traits = 0;
    bool for_stages = true;
    for (uint32_t i = 0; i < count; i++) {
        const bd_typed_name *field = &front->typed_names[declaration->fields.first + i];
        const bd_type *type = bd_evaluate_type(front, field->type);
        check_member_type(front, field, type, i + 1 == count);
        members[i] = (bd_member){.name = bd_copy_token(front, field->name),
                                 .type = type,
                                 .size = type->size,
                                 .align = type->align};
        traits |= apply_layout_attributes(front, field, &members[i]);
        for_stages = for_stages && bd_innermost(type)->kind != BD_TYPE_STRUCT &&
                     (bd_find_attribute(front, field->attributes, BD_WORD_location) ||
                      bd_find_attribute(front, field->attributes, BD_WORD_builtin));
    }
    bd_finish_struct(front, declaration->name, declaration->structure);
    bd_type_facts *facts = &declaration->structure->facts;
    facts->declaration = index;
    facts->type.for_stages = for_stages;
    facts->index = (uint32_t)front->module.struct_count;
    facts->type.host_shareable &= !traits;
    facts->traits |= (uint16_t)traits;
    return &facts->type;
}

// ---- Variables ---------------------------------------------------------------------------------

// The innermost member that gives a type this trait, or NULL if it is no member's doing.
static const bd_typed_name *find_culprit(const bd_front *front, const bd_type *type, unsigned trait) {
    type = bd_innermost(type);
    for (size_t i = 0; i < type->member_count && bd_facts(type)->declaration; i++) {
        if (bd_has_trait(type->members[i].type, trait)) {
            const bd_typed_name *inner = find_culprit(front, type->members[i].type, trait);
            return inner ? inner : &bd_fields_of(front, type)[i];
        }
    }
    return NULL;
}

// What each address space cannot hold.
static void check_store_type(bd_front *front, const bd_declaration *variable) {
    enum { UNIFORM = 1, STORAGE = 2, IMMEDIATE = 4, PRIVATE = 8, WORKGROUP = 16, ALL = 31 };
    static const struct {
        uint16_t trait, spaces;
        const char *what, *mend;
    } bans[] = {
        {BD_TRAIT_HANDLE, ALL, "a texture or sampler", "declare it with a plain 'var'"},
        {BD_TRAIT_POINTER, ALL, "a pointer", "pass it as a parameter"},
        {BD_TRAIT_BOOL, UNIFORM | STORAGE | IMMEDIATE, "a bool", "use u32"},
        {BD_TRAIT_ATOMIC, UNIFORM | IMMEDIATE | PRIVATE, "an atomic", "use var<storage, read_write>"},
        {BD_TRAIT_RUNTIME_COUNT, ALL & ~STORAGE, "an array without a count",
         "give it a count, or use var<storage>"},
        {BD_TRAIT_OVERRIDE_COUNT, ALL & ~WORKGROUP, "an array whose count is an override", "use a 'const'"},
        {BD_TRAIT_OPAQUE, UNIFORM | STORAGE | IMMEDIATE, "a type that Bindery cannot lay out",
         "use WGSL's own types here"},
    };
    const uint32_t word = variable->space;
    const unsigned space = word == BD_WORD_uniform     ? UNIFORM
                           : word == BD_WORD_storage   ? STORAGE
                           : word == BD_WORD_private   ? PRIVATE
                           : word == BD_WORD_workgroup ? WORKGROUP
                                                       : IMMEDIATE;
    const bd_type *type = variable->definition->value.type;
    for (size_t i = 0; i < BD_COUNT(bans) && bd_facts(type)->traits; i++) {
        if (bans[i].spaces & space && bd_has_trait(type, bans[i].trait)) {
            const bd_typed_name *member = find_culprit(front, type, bans[i].trait);
            const uint32_t token = member ? member->name : variable->name;
            // A bool is wrong in any buffer; other members may suit another address space.
            bd_fail(front, bans[i].trait == BD_TRAIT_BOOL ? token : variable->name,
                    "var<%s> %.*s cannot hold %s, which '%.*s' is or holds; %s", bd_words[word].text,
                    BD_SPELL(front, variable->name), bans[i].what, BD_SPELL(front, token), bans[i].mend);
        }
    }
    if (bd_has_trait(type, BD_TRAIT_ATOMIC) && variable->access != BD_ACCESS_READ_WRITE)
        bd_fail(front, variable->name, "'%.*s' holds an atomic, so it must be var<storage, read_write>",
                BD_SPELL(front, variable->name));
}

static uint32_t evaluate_qualifier(bd_front *front, uint32_t expression, bd_role role, const char *what) {
    const bd_value value = bd_evaluate(front, expression);
    return bd_require_word(front, &value, role, what);
}

static void resolve_access(bd_front *front, bd_declaration *variable) {
    const bool own = variable->space == BD_WORD_private || variable->space == BD_WORD_workgroup;
    variable->access = own ? BD_ACCESS_READ_WRITE : BD_ACCESS_READ;
    if (!variable->definition->qualifiers[1])
        return;
    const uint32_t token = front->nodes[variable->definition->qualifiers[1]].token;
    const uint32_t mode = evaluate_qualifier(front, variable->definition->qualifiers[1], BD_ROLE_ACCESS_MODE,
                                             "'read' or 'read_write'");
    if (variable->space != BD_WORD_storage)
        bd_fail(front, token, "only var<storage> has an access mode; remove it");
    if (mode != BD_WORD_read && mode != BD_WORD_read_write)
        bd_fail(front, token, "a storage buffer is 'read' or 'read_write'");
    variable->access = bd_words[mode].access;
}

static void resolve_variable(bd_front *front, bd_declaration *variable) {
    const bd_type *type = variable->initializer ? evaluate_initializer(front, variable).type
                                                : bd_evaluate_type(front, variable->type);
    variable->definition->value = (bd_value){.kind = BD_VALUE_TYPE, .type = type};
    if (!variable->definition->qualifiers[0]) {
        if (bd_has_trait(type, BD_TRAIT_OPAQUE))
            bd_fail(
                front, variable->name,
                "Bindery cannot describe the type of '%.*s' to the host; bind plain textures and samplers",
                BD_SPELL(front, variable->name));
        if (!bd_has_trait(type, BD_TRAIT_HANDLE))
            bd_fail(front, variable->name,
                    "'%.*s' needs an address space; write var<uniform>, var<storage>, var<private> or "
                    "var<workgroup>",
                    BD_SPELL(front, variable->name));
        variable->access = (uint8_t)type->texture.access;
        return;
    }
    variable->space = (uint16_t)evaluate_qualifier(front, variable->definition->qualifiers[0],
                                                   BD_ROLE_ADDRESS_SPACE, "an address space");
    if (variable->space == BD_WORD_function)
        bd_fail(front, variable->name, "var<function> belongs inside a function; write var<private> here");
    // An extension's own address space does not reach the host.
    if (!variable->space) {
        variable->space = BD_WORD_private;
        variable->access = BD_ACCESS_READ_WRITE;
        return;
    }
    if (variable->initializer && variable->space != BD_WORD_private)
        bd_fail(front, variable->equals, "var<%s> cannot have an initialiser; remove it",
                bd_words[variable->space].text);
    resolve_access(front, variable);
    check_store_type(front, variable);
}

// ---- Functions ---------------------------------------------------------------------------------

static void check_call(bd_front *front, bd_declaration *caller, const bd_use *use,
                       const bd_declaration *callee) {
    const uint32_t wanted = callee->fields.end - callee->fields.first;
    if (!use->called)
        bd_fail(front, use->token, "'%.*s' is a function; to call it, add '(...)'",
                BD_SPELL(front, use->token));
    if (callee->stage)
        bd_fail(front, use->token,
                "'%.*s' is an entry point, so it cannot be called; move its work to a plain function",
                BD_SPELL(front, use->token));
    if (use->argument_count != BD_MIN(wanted, 255))
        bd_fail(front, use->token, "'%.*s' takes %u arguments, but has %u", BD_SPELL(front, use->token),
                (unsigned)wanted, use->argument_count);
    caller->routine->derives = BD_MAX(caller->routine->derives, callee->routine->derives);
    caller->routine->discards = BD_MAX(caller->routine->discards, callee->routine->discards);
    caller->routine->synchronizes = BD_MAX(caller->routine->synchronizes, callee->routine->synchronizes);
}

[[noreturn]] static void fail_member(bd_front *front, const bd_type *type, uint32_t token) {
    bd_nearest nearest = {.wanted = bd_token_text(front, token), .wanted_size = bd_token_size(front, token)};
    for (size_t i = 0; i < type->member_count; i++)
        bd_nearest_offer(&nearest, type->members[i].name);
    bd_fail(front, token, "%s has no member '%.*s'; %s '%s'?", type->name, BD_SPELL(front, token),
            nearest.best ? "did you mean" : "did you mean one such as",
            nearest.best ? nearest.best : type->members[0].name);
}

// Follows the members and indices after a variable's name. A huge struct is left to the compiler.
static void check_accesses(bd_front *front, const bd_type *type, uint32_t token) {
    const bd_token *tokens = front->tokens.items;
    for (;;) {
        if (type->kind == BD_TYPE_ARRAY && tokens[token].kind == BD_TOKEN_OPEN_BRACKET) {
            type = type->element;
            token = tokens[token].value + 1;
            continue;
        }
        if (!bd_facts(type)->declaration || tokens[token].kind != BD_TOKEN_DOT || type->member_count > 100)
            return;
        const bd_typed_name *fields = bd_fields_of(front, type);
        size_t i = 0;
        while (tokens[fields[i].name].value != tokens[token + 1].value)
            if (++i == type->member_count)
                fail_member(front, type, token + 1);
        type = type->members[i].type;
        token += 2;
    }
}

// The mistakes that show without the types of the body's expressions.
static void check_uses(bd_front *front, bd_declaration *function) {
    for (const bd_use *use = front->uses + function->uses.first; use < front->uses + function->uses.end;
         use++) {
        if (!use->declaration)
            continue;
        const bd_declaration *used = front->declarations[use->declaration];
        if (used->kind == BD_DECLARATION_FUNCTION)
            check_call(front, function, use, used);
        else if (use->called && used->kind < BD_DECLARATION_ALIAS)
            bd_fail(front, use->token,
                    "'%.*s' is a value that the shader declares, so it cannot be called; rename it",
                    BD_SPELL(front, use->token));
        else if (use->assigned && (used->kind != BD_DECLARATION_VAR || used->access == BD_ACCESS_READ))
            bd_fail(
                front, use->token,
                "'%.*s' is read-only; to write to it, declare it var<storage, read_write> or var<private>",
                BD_SPELL(front, use->token));
        else if (used->kind == BD_DECLARATION_VAR)
            check_accesses(front, used->definition->value.type, use->token + 1u);
    }
}

static void resolve_stage(bd_front *front, bd_declaration *function) {
    for (uint32_t i = function->attributes.first; i < function->attributes.end; i++) {
        const uint32_t word = front->attributes[i].word, token = front->attributes[i].tokens.first;
        const unsigned stage = word == BD_WORD_vertex     ? BD_STAGE_VERTEX
                               : word == BD_WORD_fragment ? BD_STAGE_FRAGMENT
                               : word == BD_WORD_compute  ? BD_STAGE_COMPUTE
                                                          : 0;
        if (stage && function->stage)
            bd_fail(front, token, "an entry point has one stage; write a function for each");
        if (word == BD_WORD_must_use && !function->type)
            bd_fail(front, token, "@must_use needs a function that returns a value; remove it");
        if (word == BD_WORD_workgroup_size &&
            !bd_find_attribute(front, function->attributes, BD_WORD_compute))
            bd_fail(front, token, "@workgroup_size belongs on a compute entry point; add @compute");
        function->stage |= (uint8_t)stage;
    }
}

static const bd_type *resolve_plain_value(bd_front *front, bd_range attributes, uint32_t type) {
    if (attributes.first < attributes.end && front->attributes[attributes.first].word)
        bd_fail(
            front, front->attributes[attributes.first].tokens.first,
            "only an entry point has inputs and outputs; give the function @vertex, @fragment or @compute");
    return bd_evaluate_type(front, type);
}

// An entry point's header is evaluated with its inputs and outputs.
static void resolve_plain_header(bd_front *front, const bd_declaration *function) {
    for (uint32_t i = function->fields.first; i < function->fields.end; i++) {
        const bd_typed_name *parameter = &front->typed_names[i];
        const bd_type *type = resolve_plain_value(front, parameter->attributes, parameter->type);
        if (bd_has_trait(type, BD_TRAITS_UNCONSTRUCTIBLE & ~(BD_TRAIT_HANDLE | BD_TRAIT_POINTER)))
            bd_fail(front, parameter->name, "%s cannot be passed by value; use its variable directly",
                    type->name);
    }
    if (function->type &&
        bd_has_trait(resolve_plain_value(front, function->routine->result_attributes, function->type),
                     BD_TRAITS_UNCONSTRUCTIBLE))
        bd_fail(front, front->nodes[function->type].token,
                "a function can return only plain data of a fixed size");
}

static void resolve_function(bd_front *front, bd_declaration *function) {
    resolve_stage(front, function);
    if (!function->stage)
        resolve_plain_header(front, function);
    for (bd_declaration *constant = function->routine->first_constant; constant;
         constant = constant->definition->next_constant)
        (constant->kind == BD_DECLARATION_CONST ? resolve_const : resolve_assertion)(front, constant);
    check_uses(front, function);
}

void bd_resolve(bd_front *front) {
    const bd_type **structs = BD_TAKE(front, const bd_type *, front->kind_counts[BD_DECLARATION_STRUCT]);
    front->module.structs = structs;
    for (uint32_t i = 0; i + 1 < front->declaration_end; i++) {
        bd_declaration *declaration = front->declarations[front->order[i]];
        switch (declaration->kind) {
        case BD_DECLARATION_VAR: resolve_variable(front, declaration); break;
        case BD_DECLARATION_CONST: resolve_const(front, declaration); break;
        case BD_DECLARATION_OVERRIDE: resolve_override(front, declaration); break;
        case BD_DECLARATION_FUNCTION: resolve_function(front, declaration); break;
        case BD_DECLARATION_ASSERTION: resolve_assertion(front, declaration); break;
        case BD_DECLARATION_ALIAS:
            declaration->definition->value =
                (bd_value){.kind = BD_VALUE_TYPE, .type = bd_evaluate_type(front, declaration->type)};
            break;
        case BD_DECLARATION_STRUCT:
            structs[front->module.struct_count] = resolve_struct(front, front->order[i]);
            front->module.struct_count++;
            break;
        }
    }
}
