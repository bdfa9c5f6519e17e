// Writes the batched source. For a vertex stage `vs` that reads `object`, this follows the module:
//
//     struct bd0_vertex_Record { @size(80) value0: Object, }
//     @group(1) @binding(0) var<storage, read> bd0_vertex_records: array<bd0_vertex_Record>;
//     var<private> bd0_vertex_index: u32;
//     fn bd0_vertex_fn_vs(...) { ... bd0_vertex_records[bd0_vertex_index].value0 ... }
//     @vertex fn vs(..., @builtin(instance_index) bd0_vertex_instance: u32) -> ... {
//         bd0_vertex_index = bd0_vertex_instance >> 0u;
//         return bd0_vertex_fn_vs(...);
//     }
#include "wgsl/batch.h"

#include "wgsl/edit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The predeclared names that the new text uses. A user's declaration of one is renamed.
static const uint32_t needed_words[] = {BD_WORD_u32,     BD_WORD_array,   BD_WORD_storage,
                                        BD_WORD_read,    BD_WORD_private, BD_WORD_ptr,
                                        BD_WORD_bitcast, BD_WORD_f32,     BD_WORD_i32};

typedef struct writer {
    const bd_batch_plan *plan;
    const bd_front *front;
    const bd_token *tokens;
    const bd_batch_trace *trace;
    bd_text *out;
    unsigned family;       // New names start with `bd`, this number and `_`, as none of the user's does.
    char prefix[32];       // That, and the stage's name.
    bool loses_uniformity; // The module's fragment stage reads records.
} writer;

// Appends text in which `$` stands for the stage's prefix. User's text never goes through here.
BD_PRINTF(2, 3) static void put(const writer *self, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *rest = text;
    for (const char *mark; (mark = strchr(rest, '$')); rest = mark + 1) {
        bd_text_append(self->out, rest, (size_t)(mark - rest));
        bd_text_add(self->out, self->prefix);
    }
    bd_text_add(self->out, rest);
}

static void put_spelling(const writer *self, uint32_t token) {
    bd_text_append(self->out, bd_token_text(self->front, token), bd_token_size(self->front, token));
}

// ---- Names -------------------------------------------------------------------------------------

bool bd_batch_check_names(bd_batch_plan *plan, const bd_front *front) {
    for (size_t i = 0; i < BD_COUNT(needed_words); i++) {
        const uint32_t index = front->meanings[needed_words[i]];
        const bd_declaration *taker = index ? front->declarations[index] : NULL;
        if (taker && (taker->stage || taker->kind == BD_DECLARATION_OVERRIDE))
            return bd_batch_decline(plan, front, front->tokens.items[taker->name].offset, plan->first->name,
                                    "an entry point or override hides WGSL's own '%s'; rename it",
                                    bd_words[needed_words[i]].text);
    }
    return true;
}

// There are fewer names than numbers up to the count of symbols, so one of those is free.
static bool choose_family(writer *self, bd_arena *scratch) {
    const bd_front *front = self->front;
    bool *taken = BD_ARENA_NEW(scratch, bool, bd_symbol_count(front));
    if (!taken)
        return false;
    for (size_t i = 0; i < front->names.count; i++) {
        const char *name = front->module.source + front->names.items[i].first;
        if (strncmp(name, "bd", 2) != 0 || name[2] < '0' || name[2] > '9')
            continue;
        const unsigned long number = strtoul(name + 2, NULL, 10);
        if (number < bd_symbol_count(front))
            taken[number] = true;
    }
    while (taken[self->family])
        self->family++;
    return true;
}

// Whether a token declares or uses a module-scope name that hides a needed one.
static bool hides_needed_word(const writer *self, uint32_t token) {
    for (size_t i = 0; i < BD_COUNT(needed_words) && self->tokens[token].kind == BD_TOKEN_NAME; i++) {
        const uint32_t taker = self->front->meanings[needed_words[i]];
        if (taker && (self->trace->notes[token].declaration == taker ||
                      self->front->declarations[taker]->name == token))
            return true;
    }
    return false;
}

// Whether a token is the severity in `diagnostic(severity, derivative_uniformity)`.
static bool rates_uniformity(const writer *self, uint32_t token) {
    return token > 2 && self->tokens[token - 2].kind == BD_TOKEN_DIAGNOSTIC &&
           bd_token_is(self->front, token + 2, "derivative_uniformity") &&
           self->tokens[token + 3].kind != BD_TOKEN_DOT;
}

// ---- The user's text ---------------------------------------------------------------------------

static void put_place_in_record(const writer *self, uint32_t variable) {
    put(self, "$records[$index].value%u", (unsigned)self->trace->roles[variable].key - 1);
}

// Writes a token as the stage needs it, and returns the last token that this stands for.
static uint32_t put_token(const writer *self, uint32_t token) {
    const bd_batch_note *note = &self->trace->notes[token];
    const bd_batch_role *role = &self->trace->roles[note->declaration];
    if (note->copy) {
        put(self, "$copy%u", (unsigned)note->copy - 1);
        return self->trace->copies[note->copy - 1].member ? token + 2 : token;
    }
    if (role->key) {
        put_place_in_record(self, note->declaration);
        return token;
    }
    if (self->loses_uniformity && rates_uniformity(self, token)) {
        put(self, "off");
        return token;
    }
    if (role->cloned)
        put(self, "$fn_");
    else if (hides_needed_word(self, token))
        put(self, "bd%u_user_", self->family);
    put_spelling(self, token);
    // A `let` that points into a record loses its type, which names the old address space.
    const bool typed_pointer = note->pointers > 0 && self->tokens[token + 1].kind == BD_TOKEN_COLON;
    return typed_pointer ? bd_type_end(self->front, token + 2) - 1 : token;
}

static void put_tokens(const writer *self, uint32_t first, uint32_t end) {
    for (uint32_t token = first; token < end; token++) {
        token = put_token(self, token);
        if (token + 1 < end) {
            const uint32_t gap = bd_token_end(self->front, token);
            bd_text_append(self->out, self->front->module.source + gap, self->tokens[token + 1].offset - gap);
        }
    }
}

static void put_type(const writer *self, uint32_t node) {
    const uint32_t token = self->front->nodes[node].token;
    put_tokens(self, token, bd_type_end(self->front, token));
}

static void put_attributes(const writer *self, bd_range attributes) {
    for (uint32_t i = attributes.first; i < attributes.end; i++) {
        put_tokens(self, self->front->attributes[i].tokens.first, self->front->attributes[i].tokens.end);
        put(self, " ");
    }
}

// The token that starts a type once its aliases are followed.
static uint32_t unalias(const writer *self, uint32_t node) {
    for (;;) {
        const uint32_t token = self->front->nodes[node].token, index = self->trace->notes[token].declaration;
        if (!index || self->front->declarations[index]->kind != BD_DECLARATION_ALIAS)
            return token;
        node = self->front->declarations[index]->type;
    }
}

// The members of the struct that an entry point takes or returns; none for a bare value.
static bd_range members_of(const writer *self, uint32_t node) {
    const uint32_t index = self->trace->notes[unalias(self, node)].declaration;
    return index ? self->front->declarations[index]->fields : (bd_range){0};
}

// ---- Records -----------------------------------------------------------------------------------

// Every member's @size reaches to the next, which pins the offsets and the stride for any compiler.
static void put_record(const writer *self) {
    const bd_batch *batch = self->plan->batch;
    const size_t key_count = self->plan->desc->key_count;
    const uint32_t values_end = batch->has_first_instance ? batch->first_instance_offset : batch->stride;
    put(self, "struct $Record {\n");
    for (size_t key = 0; key < key_count; key++) {
        const uint32_t end = key + 1 < key_count ? batch->offsets[key + 1] : values_end;
        put(self, "    @size(%u) value%zu: ", (unsigned)(end - batch->offsets[key]), key);
        if (self->trace->variables[key])
            put_type(self, self->front->declarations[self->trace->variables[key]]->type);
        else
            put(self, "u32");
        put(self, ",\n");
    }
    if (batch->has_first_instance)
        put(self, "    @size(%u) first_instance: u32,\n", (unsigned)(batch->stride - values_end));
    put(self, "}\n@group(%u) @binding(%u) var<storage, read> $records: array<$Record>;\n",
        (unsigned)self->plan->first->group, (unsigned)self->plan->first->binding);
}

static void declare_copies(const writer *self) {
    for (uint32_t i = 0; i < self->trace->copy_count; i++) {
        const bd_batch_copy *copy = &self->trace->copies[i];
        const bd_declaration *variable = self->front->declarations[copy->variable];
        const bd_type *type = variable->definition->value.type;
        put(self, "var<private> $copy%u: ", (unsigned)i);
        put_type(self, copy->member ? bd_fields_of(self->front, type)[copy->member - type->members].type
                                    : variable->type);
        put(self, ";\n");
    }
}

static void fill_copies(const writer *self) {
    for (uint32_t i = 0; i < self->trace->copy_count; i++) {
        const bd_batch_copy *copy = &self->trace->copies[i];
        put(self, "    $copy%u = ", (unsigned)i);
        put_place_in_record(self, copy->variable);
        if (copy->member)
            bd_text_format(self->out, ".%s", copy->member->name);
        put(self, ";\n");
    }
}

// ---- Functions ---------------------------------------------------------------------------------

// ptr<uniform, T> becomes ptr<storage, T>.
static void put_parameter_type(const writer *self, const bd_typed_name *parameter) {
    const uint32_t token = unalias(self, parameter->type);
    if (self->trace->notes[parameter->name].pointers > 0 &&
        self->tokens[token + 1].kind == BD_TOKEN_OPEN_TEMPLATE) {
        put(self, "ptr<storage");
        put_tokens(self, bd_argument_end(self->front, token + 2), bd_type_end(self->front, token));
    } else {
        put_type(self, parameter->type);
    }
}

// The clone of an entry point is a plain function, so no clone keeps attributes other than diagnostics.
static void put_clone(const writer *self, const bd_declaration *function) {
    for (uint32_t i = function->attributes.first; i < function->attributes.end; i++)
        if (self->front->attributes[i].word == BD_WORD_diagnostic)
            put_attributes(self, (bd_range){i, i + 1});
    put(self, "fn $fn_");
    put_spelling(self, function->name);
    put(self, "(");
    for (uint32_t i = function->fields.first; i < function->fields.end; i++) {
        put(self, "%s", i > function->fields.first ? ", " : "");
        put_spelling(self, self->front->typed_names[i].name);
        put(self, ": ");
        put_parameter_type(self, &self->front->typed_names[i]);
    }
    put(self, ") %s", function->type ? "-> " : "");
    const uint32_t rest = function->type ? self->front->nodes[function->type].token
                                         : self->tokens[function->name + 1].value + 1;
    put_tokens(self, rest, function->tokens.end);
    put(self, "\n");
}

// ---- Entry points ------------------------------------------------------------------------------

static void put_index_varying(const writer *self) {
    put(self, "@location(%u) @interpolate(flat, either) $record: u32", (unsigned)self->plan->location);
}

// The user's outputs and the record's index, in a struct that nothing else shares.
static void put_outputs(const writer *self, const bd_declaration *function) {
    const bd_range members = members_of(self, function->type);
    put(self, "struct $Outputs {\n    ");
    for (uint32_t i = members.first; i < members.end; i++) {
        put_tokens(self, self->front->typed_names[i].tokens.first, self->front->typed_names[i].tokens.end);
        put(self, ",\n    ");
    }
    if (members.first == members.end) {
        put_attributes(self, function->routine->result_attributes);
        put(self, "position: ");
        put_type(self, function->type);
        put(self, ",\n    ");
    }
    put_index_varying(self);
    put(self, ",\n}\n");
}

static void open_entry_point(const writer *self, const bd_declaration *function) {
    put(self, "@%s fn ", function->stage == BD_STAGE_VERTEX ? "vertex" : "fragment");
    put_spelling(self, function->name);
    put(self, "(");
}

// Opens the new entry point's list of parameters with the old ones, renamed so that they hide nothing.
static void put_inputs(const writer *self, const bd_declaration *function) {
    open_entry_point(self, function);
    for (uint32_t i = function->fields.first; i < function->fields.end; i++) {
        put_attributes(self, self->front->typed_names[i].attributes);
        put(self, "$input%u: ", (unsigned)(i - function->fields.first));
        put_type(self, self->front->typed_names[i].type);
        put(self, ", ");
    }
}

static void put_result_type(const writer *self, const bd_declaration *function) {
    if (!function->type)
        return;
    put(self, " -> ");
    put_attributes(self, function->routine->result_attributes);
    put_type(self, function->type);
}

// Passes `$seen` in place of the parameter at index `replaced` of the typed names.
static void put_call(const writer *self, const bd_declaration *function, uint32_t replaced) {
    put(self, "$fn_");
    put_spelling(self, function->name);
    put(self, "(");
    for (uint32_t i = function->fields.first; i < function->fields.end; i++) {
        put(self, "%s", i > function->fields.first ? ", " : "");
        if (i == replaced)
            put(self, "$seen");
        else
            put(self, "$input%u", (unsigned)(i - function->fields.first));
    }
    put(self, ");\n");
}

// The parameter that is or holds `input`.
static uint32_t find_parameter(const writer *self, const bd_declaration *function, const bd_varying *input) {
    size_t inputs_before = (size_t)(input - function->routine->entry_point->inputs);
    for (uint32_t i = function->fields.first;; i++) {
        const bd_range members = members_of(self, self->front->typed_names[i].type);
        const uint32_t count = BD_MAX(members.end - members.first, 1);
        if (inputs_before < count)
            return i;
        inputs_before -= count;
    }
}

// Finds the record, and makes `$seen`: the parameter with the instance that the user's draw would have had.
static void put_instance_split(const writer *self, const bd_declaration *function, uint32_t parameter,
                               const bd_varying *instance) {
    const unsigned bits = self->plan->desc->instance_bits;
    const bd_range members = members_of(self, self->front->typed_names[parameter].type);
    const char *dot = members.first < members.end ? "." : "", *member = *dot ? instance->name : "";
    put(self, "    var $seen = $input%u;\n    let $instance = $seen",
        (unsigned)(parameter - function->fields.first));
    bd_text_format(self->out, "%s%s;\n", dot, member);
    put(self, "    $index = $instance >> %uu;\n    $seen", bits);
    bd_text_format(self->out, "%s%s = ", dot, member);
    if (bits > 0)
        put(self, "($instance & %uu) + $records[$index].first_instance;\n", (1U << bits) - 1);
    else
        put(self, "0u;\n");
}

static void begin_vertex_body(const writer *self, const bd_declaration *function) {
    if (self->plan->fragment.reads) {
        put(self, ") -> $Outputs {\n");
    } else {
        put(self, ")");
        put_result_type(self, function);
        put(self, " {\n");
    }
}

// Begins an entry point that is given the user's inputs. Returns the parameter that `$seen` replaces.
static uint32_t take_inputs(const writer *self, const bd_declaration *function) {
    const bd_entry_point *entry_point = function->routine->entry_point;
    const bd_varying *instance =
        bd_find_builtin(entry_point->inputs, entry_point->input_count, BD_WORD_instance_index);
    const uint32_t parameter = instance ? find_parameter(self, function, instance) : function->fields.end;
    put_inputs(self, function);
    put(self, "%s", instance ? "" : "@builtin(instance_index) $instance: u32");
    begin_vertex_body(self, function);
    if (instance)
        put_instance_split(self, function, parameter, instance);
    else
        put(self, "    $index = $instance >> %uu;\n", (unsigned)self->plan->desc->instance_bits);
    return parameter;
}

static void put_fetched_buffers(const writer *self) {
    static const char *const arrays[BD_BATCH_FETCH_BUFFERS] = {
        "$triangles: array<$Triangle>", "$vertices: array<u32>", "$indices: array<u32>"};
    put(self, "struct $Triangle { record: u32, first: u32, base_vertex: u32, first_word: u32 }\n");
    for (unsigned i = 0; i < BD_BATCH_FETCH_BUFFERS; i++)
        put(self, "@group(%u) @binding(%u) var<storage, read> %s;\n", (unsigned)self->plan->first->group,
            (unsigned)self->plan->desc->fetch->binding + i, arrays[i]);
}

// Starts an assignment to an input. `component` is ignored for a scalar.
static void put_assignment(const writer *self, const bd_declaration *function, const bd_varying *input,
                           uint32_t component) {
    put(self, "    $input%u", (unsigned)(find_parameter(self, function, input) - function->fields.first));
    if (input->owner)
        bd_text_format(self->out, ".%s", input->name);
    if (input->type->kind == BD_TYPE_VECTOR)
        put(self, ".%c", "xyzw"[component]);
    put(self, " = ");
}

// As in a vertex buffer, the components that a format lacks are 0, but for a fourth of 1.
static void fetch_input(const writer *self, const bd_declaration *function, const bd_varying *input,
                        bd_batch_attribute attribute) {
    const bd_scalar scalar = input->type->scalar;
    const uint32_t count = input->type->kind == BD_TYPE_VECTOR ? input->type->count : 1;
    for (uint32_t i = 0; i < BD_MIN(count, attribute.components); i++) {
        put_assignment(self, function, input, i);
        put(self, "bitcast<%c32>($vertices[$word + %uu]);\n",
            scalar == BD_SCALAR_F32   ? 'f'
            : scalar == BD_SCALAR_I32 ? 'i'
                                      : 'u',
            (unsigned)(attribute.offset / 4 + i));
    }
    if (count == 4 && attribute.components < 4) {
        put_assignment(self, function, input, 3);
        put(self, "1;\n");
    }
}

// Begins an entry point that finds the user's inputs by itself.
static uint32_t fetch_inputs(const writer *self, const bd_declaration *function) {
    const bd_entry_point *entry_point = function->routine->entry_point;
    const bd_batch_fetch *fetch = self->plan->desc->fetch;
    put_fetched_buffers(self);
    open_entry_point(self, function);
    put(self, "@builtin(vertex_index) $corner: u32");
    begin_vertex_body(self, function);
    put(self, "    let $triangle = $triangles[$corner / 3u];\n"
              "    $index = $triangle.record;\n"
              "    var $vertex = $triangle.first + $corner %% 3u;\n");
    if (fetch->index_size == 4)
        put(self, "    $vertex = $triangle.base_vertex + $indices[$vertex];\n");
    if (fetch->index_size == 2)
        put(self,
            "    $vertex = $triangle.base_vertex + (($indices[$vertex / 2u] >> ($vertex %% 2u * 16u)) & "
            "0xffffu);\n");
    put(self, "    let $word = $triangle.first_word + $vertex * %uu;\n", (unsigned)fetch->stride / 4);
    for (uint32_t i = function->fields.first; i < function->fields.end; i++) {
        put(self, "    var $input%u: ", (unsigned)(i - function->fields.first));
        put_type(self, self->front->typed_names[i].type);
        put(self, ";\n");
    }
    for (size_t i = 0; i < entry_point->input_count; i++) {
        const bd_varying *input = &entry_point->inputs[i];
        if (!input->builtin) {
            fetch_input(self, function, input, fetch->attributes[i]);
        } else if (input->builtin == bd_words[BD_WORD_vertex_index].text) {
            put_assignment(self, function, input, 0);
            put(self, "$vertex;\n");
        }
    }
    return function->fields.end;
}

static void put_vertex_entry_point(const writer *self, const bd_declaration *function) {
    const bool passes_index = self->plan->fragment.reads;
    if (passes_index)
        put_outputs(self, function);
    const uint32_t parameter = (self->plan->desc->fetch ? fetch_inputs : take_inputs)(self, function);
    put(self, "    %s ", passes_index ? "let $result =" : "return");
    put_call(self, function, parameter);
    if (passes_index) {
        const bd_range members = members_of(self, function->type);
        put(self, "    return $Outputs(%s", members.first == members.end ? "$result, " : "");
        for (uint32_t i = members.first; i < members.end; i++) {
            put(self, "$result.");
            put_spelling(self, self->front->typed_names[i].name);
            put(self, ", ");
        }
        put(self, "$index);\n");
    }
    put(self, "}\n");
}

static void put_fragment_entry_point(const writer *self, const bd_declaration *function) {
    declare_copies(self);
    put_inputs(self, function);
    put_index_varying(self);
    put(self, ")");
    put_result_type(self, function);
    put(self, " {\n    $index = $record;\n");
    fill_copies(self);
    put(self, "    %s", function->type ? "return " : "");
    put_call(self, function, function->fields.end);
    put(self, "}\n");
}

// ---- The module --------------------------------------------------------------------------------

static void put_stage(writer *self, const bd_batch_trace *trace) {
    const bd_declaration *function = self->front->declarations[trace->function];
    const bool vertex = function->stage == BD_STAGE_VERTEX;
    self->trace = trace;
    snprintf(self->prefix, sizeof self->prefix, "bd%u_%s_", self->family, vertex ? "vertex" : "fragment");
    put(self, "\n");
    if (self->plan->batch->stages & function->stage)
        put_record(self);
    put(self, "var<private> $index: u32;\n");
    for (uint32_t i = 1; i < self->front->declaration_end; i++)
        if (trace->roles[i].cloned)
            put_clone(self, self->front->declarations[i]);
    (vertex ? put_vertex_entry_point : put_fragment_entry_point)(self, function);
}

// A branch on a record is not uniform to WGSL's analysis, which would refuse a derivative under it. But
// all the fragments of a primitive have one record, so the derivative is as sound as it was.
static void allow_derivatives(const writer *self, bd_editor *editor) {
    bool has_directive = false;
    for (uint32_t token = 1; token < self->front->tokens.count; token++)
        if (rates_uniformity(self, token)) {
            BD_EDIT_TOKENS(editor, token, token + 1, "off");
            has_directive |= token == 3 || self->tokens[token - 3].kind != BD_TOKEN_AT;
        }
    if (!has_directive)
        BD_EDIT_INSERT(editor, 0, "diagnostic(off, derivative_uniformity); ");
}

void bd_batch_write(bd_batch_plan *plan, const bd_front *front, bd_text *out) {
    writer self = {.plan = plan,
                   .front = front,
                   .tokens = front->tokens.items,
                   .out = out,
                   .loses_uniformity = plan->fragment.front == front && plan->fragment.reads};
    const bd_batch_trace *traces[2];
    size_t count = 0;
    if (plan->vertex.front == front)
        traces[count++] = &plan->vertex;
    if (self.loses_uniformity)
        traces[count++] = &plan->fragment;
    out->failed |= !choose_family(&self, &plan->scratch);

    bd_editor editor = bd_editor_begin(front);
    editor.texts.allocator = plan->desc->allocator;
    if (self.loses_uniformity)
        allow_derivatives(&self, &editor);
    for (size_t i = 0; i < count; i++) {
        self.trace = traces[i];
        const bd_range old = front->declarations[traces[i]->function]->tokens;
        BD_EDIT_TOKENS(&editor, old.first, old.end, " ");
    }
    for (uint32_t token = 1; self.trace && token < front->tokens.count; token++)
        if (hides_needed_word(&self, token))
            BD_EDIT_INSERT(&editor, self.tokens[token].offset, "bd%u_user_", self.family);
    bd_editor_apply(&editor, out);
    for (size_t i = 0; i < count; i++)
        put_stage(&self, traces[i]);
}
