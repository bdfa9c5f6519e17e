// Joins a shader's files into one plain source. Lines that are directives or switched off stay as
// empty lines, so that a file's text needs only one origin between two includes.
#include "wgsl/compose.h"

#include "base/file.h"
#include "base/hash.h"
#include "wgsl/scan.h"

#include <errno.h>
#include <string.h>

enum { STEPS_PER_OPEN = 1500 };

typedef struct file_link {
    struct source_file *file;
    struct file_link *next;
} file_link;

typedef struct source_file {
    const char *path;
    const char *identity; // The path without `.` and `..`.
    uint64_t hash;
    struct source_file *earlier;
    file_link *includes; // The last one first.
    size_t include_count;
    bool finished;
    uint32_t index; // Once it is finished.
} source_file;

typedef struct origin_link {
    uint32_t line, file_line;
    const source_file *file;
    struct origin_link *earlier;
} origin_link;

typedef struct composer {
    bd_front *front;
    const bd_module_desc *desc;
    source_file *files; // The last one opened first.
    uint32_t file_count, finished_count, depth;
    size_t bytes_read;
    origin_link *origins;
    size_t origin_count;
    uint32_t line_count;
} composer;

// An #if that is open.
typedef struct branch {
    bd_spot spot;
    bool active, taken, after_else;
    struct branch *outer;
} branch;

// ---- Text --------------------------------------------------------------------------------------

static void check_encoding(bd_front *front, const char *path, const char *text, size_t size) {
    const bool marked = size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0);
    if (marked || (size >= 4 && ((!text[0] && !text[2]) || (!text[1] && !text[3]))))
        bd_fail_spot(front, (bd_spot){path, 1, "", 0},
                     "this file is UTF-16 or UTF-32, but WGSL is UTF-8; save it as UTF-8");
    if (size > BD_MAX_SOURCE_SIZE)
        bd_fail_spot(front, (bd_spot){.file = path},
                     "this file is larger than the limit of 16 MiB; split it");
}

// A padded copy with no byte-order mark, in which every line ends in '\n' alone.
static const char *normalize(bd_front *front, const char *path, const char *text, size_t *size) {
    check_encoding(front, path, text, *size);
    const char *end = text + *size;
    if (*size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;
    char *copy = bd_take(front, *size + 1 + BD_PADDING), *out = copy;
    for (const char *cut; (cut = memchr(text, '\r', (size_t)(end - text))) != NULL; text = cut + 1) {
        memcpy(out, text, (size_t)(cut - text));
        out += cut - text;
        if (cut + 1 == end || cut[1] != '\n')
            *out++ = '\n';
    }
    memcpy(out, text, (size_t)(end - text));
    out += end - text;
    if (out > copy && out[-1] != '\n')
        *out++ = '\n';
    memset(out, 0, BD_PADDING);
    *size = (size_t)(out - copy);
    return copy;
}

static bool has_directive(const char *text, size_t size) {
    for (const char *at = text; (at = memchr(at, '#', size - (size_t)(at - text))) != NULL; at++) {
        const char *before = at;
        while (before > text && (before[-1] == ' ' || before[-1] == '\t'))
            before--;
        if (before == text || before[-1] == '\n')
            return true;
    }
    return false;
}

// How many block comments are open after a line that starts inside `depth` of them.
static size_t follow_comments(const char *at, const char *end, size_t depth) {
    for (; at < end; at++) {
        if (at[0] == '/' && at[1] == '/' && depth == 0)
            break;
        if (at[0] == '/' && at[1] == '*')
            depth++, at++;
        else if (at[0] == '*' && at[1] == '/' && depth > 0)
            depth--, at++;
    }
    return depth;
}

// ---- Files -------------------------------------------------------------------------------------

static bool separates(char byte) {
    return byte == '/' || byte == '\\';
}

static const char *simplify(bd_front *front, const char *path) {
    char *simple = bd_take(front, strlen(path) + 2), *out = simple;
    if (separates(*path))
        *out++ = '/';
    char *floor = out; // `..` cannot remove what is before this.
    while (*path) {
        const size_t size = strcspn(path, "/\\");
        const bool up = size == 2 && path[0] == '.' && path[1] == '.';
        if (up && out > floor) {
            for (out--; out > floor && out[-1] != '/';)
                out--;
        } else if (size > 1 || (size == 1 && *path != '.')) {
            memcpy(out, path, size);
            out += size;
            *out++ = '/';
            floor = up ? out : floor;
        }
        path += size + (path[size] != '\0');
    }
    out[out > simple ? -1 : 0] = '\0';
    return simple;
}

// The raw text, or NULL with `error` set to an errno value.
static const char *load(composer *self, const char *path, size_t *size, int *error) {
    *error = ENOENT;
    if (self->desc->read)
        return self->desc->read(self->desc->user, path, size);
    bd_text *text = &self->front->file_text;
    text->size = 0;
    *error = bd_file_read(path, BD_MAX_SOURCE_SIZE, text);
    if (text->failed)
        bd_fail_memory(self->front);
    *size = text->size;
    return *error && *error != EFBIG ? NULL : text->data;
}

// Lists the files as they stand, so that a module that fails still tells what to watch.
static void list_file(composer *self, source_file *file) {
    bd_module *module = &self->front->module;
    if ((module->file_count & (module->file_count - 1)) == 0) {
        bd_file *grown = BD_TAKE(self->front, bd_file, BD_MAX(2 * module->file_count, 1));
        module->files =
            module->file_count > 0 ? memcpy(grown, module->files, module->file_count * sizeof *grown) : grown;
        self->front->files = grown;
    }
    self->front->files[module->file_count++] = (bd_file){.path = file->path};
}

static source_file *add_file(composer *self, const char *path, const char *identity) {
    source_file *file = BD_TAKE(self->front, source_file, 1);
    *file =
        (source_file){path, identity, bd_hash_bytes(0, identity, strlen(identity)), .earlier = self->files};
    self->file_count++;
    list_file(self, file);
    return self->files = file;
}

static source_file *find_file(const composer *self, const char *identity) {
    const uint64_t hash = bd_hash_bytes(0, identity, strlen(identity));
    bd_spend(self->front, self->file_count + strlen(identity));
    source_file *file = self->files;
    while (file && (file->hash != hash || strcmp(file->identity, identity) != 0))
        file = file->earlier;
    return file;
}

static void add_origin(composer *self, uint32_t line, const source_file *file, uint32_t file_line) {
    if (self->origins && self->origins->line == line) {
        self->origins = self->origins->earlier;
        self->origin_count--;
    }
    origin_link *origin = BD_TAKE(self->front, origin_link, 1);
    *origin = (origin_link){line, file_line, file, self->origins};
    self->origins = origin;
    self->origin_count++;
}

// ---- Directives --------------------------------------------------------------------------------

static void compose_file(composer *self, source_file *file, const char *text, size_t size);

// The file at `folder` + `name`, composed now unless it has been seen. NULL if there is none.
static source_file *try_include(composer *self, bd_spot spot, const char *folder, size_t folder_size,
                                const char *name, size_t name_size) {
    bd_front *front = self->front;
    char *path = bd_take(front, folder_size + name_size + 2);
    memcpy(path, folder, folder_size);
    if (folder_size > 0 && !separates(folder[folder_size - 1]))
        path[folder_size++] = '/';
    memcpy(path + folder_size, name, name_size);
    path[folder_size + name_size] = '\0';
    const char *identity = simplify(front, path);
    source_file *file = find_file(self, identity);
    if (file)
        return file;
    // On a disk, `..` after a symbolic link leads elsewhere than the simple path does.
    const char *opened = self->desc->read || !strstr(path, "..") ? identity : path;
    size_t size = 0;
    int error;
    bd_spend(front, STEPS_PER_OPEN);
    const char *text = load(self, opened, &size, &error);
    if (!text && error != ENOENT && error != ENOTDIR)
        bd_fail_spot(front, spot, "cannot read %s: %s", opened, strerror(error));
    if (!text)
        return NULL;
    if (self->depth == BD_MAX_INCLUDE_DEPTH || self->file_count == BD_MAX_FILES)
        bd_fail_spot(front, spot, "a shader can have %d files, included at most %d deep", BD_MAX_FILES,
                     BD_MAX_INCLUDE_DEPTH);
    file = add_file(self, opened, identity);
    text = normalize(front, opened, text, &size);
    if ((self->bytes_read += size) > BD_MAX_SOURCE_SIZE)
        bd_fail_spot(front, spot,
                     "with this file the shader is larger than the limit of 16 MiB; split it into several");
    compose_file(self, file, text, size);
    return file;
}

// '#include' '"' path '"'
static void include(composer *self, source_file *from, bd_line *line) {
    const bool quoted = bd_line_accept(line, "\"");
    const bd_spot spot = line->spot;
    const char *name = spot.text + spot.offset;
    const size_t size = strcspn(name, "\"\n");
    if (!quoted || name[size] != '"' || size == 0)
        bd_fail_spot(self->front, spot, "expected a path in quotes, as in #include \"common.wgsl\"");
    line->spot.offset += size + 1;
    bd_line_end(line);

    const bool absolute = separates(name[0]) || name[1] == ':';
    size_t folder_size = absolute ? 0 : strlen(from->path);
    while (folder_size > 0 && !separates(from->path[folder_size - 1]))
        folder_size--;
    source_file *file = try_include(self, spot, from->path, folder_size, name, size);
    for (size_t i = 0; !file && !absolute && i < self->desc->include_path_count; i++)
        file = try_include(self, spot, self->desc->include_paths[i], strlen(self->desc->include_paths[i]),
                           name, size);
    if (!file)
        bd_fail_spot(self->front, spot,
                     "cannot find \"%.*s\" beside this file or in an include path; check the name, or add "
                     "its folder with -I",
                     (int)BD_MIN(size, 400), name);
    add_origin(self, self->line_count + 1, from, spot.line);

    // A file that is still open includes this one, and cannot also come before it.
    const file_link *known = from->includes;
    while (known && known->file != file)
        known = known->next;
    if (!known && file->finished) {
        file_link *link = BD_TAKE(self->front, file_link, 1);
        *link = (file_link){file, from->includes};
        from->includes = link;
        from->include_count++;
    }
}

typedef enum directive { IF, IFDEF, IFNDEF, ELIF, ELSE, ENDIF, INCLUDE, UNKNOWN } directive;

static directive read_directive(bd_line *line) {
    static const char *const names[] = {"if", "ifdef", "ifndef", "elif", "else", "endif", "include"};
    const size_t size = bd_line_peek_name(line);
    directive found = IF;
    while (found < UNKNOWN && (strlen(names[found]) != size || !bd_line_accept(line, names[found])))
        found++;
    return found;
}

// Returns the innermost open #if after the directive.
static branch *follow_branch(bd_line *line, bd_spot spot, directive found, branch *open) {
    if (found <= IFNDEF) {
        branch *inner = BD_TAKE(line->front, branch, 1);
        *inner = (branch){.spot = spot, .taken = open && !open->active, .outer = open};
        open = inner;
    } else if (!open || (open->after_else && found != ENDIF)) {
        bd_fail_spot(line->front, spot,
                     open ? "this comes after the #else of its #if; move it up"
                          : "no #if is open here; remove this line");
    }
    const bool skipped = open->taken && found <= ELIF;
    open->after_else = found == ELSE;
    open->active = !open->taken && (found >= ELSE || (found == IF || found == ELIF
                                                          ? bd_read_condition(line)
                                                          : bd_read_defined(line) == (found == IFDEF)));
    open->taken |= open->active;
    if (!skipped)
        bd_line_end(line);
    return found == ENDIF ? open->outer : open;
}

static void compose_file(composer *self, source_file *file, const char *text, size_t size) {
    bd_front *front = self->front;
    self->depth++;
    add_origin(self, self->line_count + 1, file, 1);
    branch *open = NULL;
    bd_spot spot = {file->path, 1, text, 0}, comment = spot;
    size_t comments = 0;
    for (const char *at = text, *end; at < text + size; at = end + 1, spot.line++, self->line_count++) {
        end = memchr(at, '\n', (size_t)(text + size - at));
        const bool active = !open || open->active;
        spot.offset = (size_t)(at - text) + strspn(at, " \t");
        if (comments == 0 && text[spot.offset] == '#') {
            bd_line line = {front, self->desc, spot};
            line.spot.offset++;
            const directive found = read_directive(&line);
            if (found < INCLUDE)
                open = follow_branch(&line, spot, found, open);
            else if (active && found == INCLUDE)
                include(self, file, &line);
            else if (active)
                bd_fail_spot(front, spot,
                             "the directives are #include, #if, #ifdef, #ifndef, #elif, #else and #endif; "
                             "for a value, declare a 'const'");
        } else {
            comment = comments == 0 ? spot : comment;
            comments = follow_comments(at, end, comments);
            if (active)
                bd_text_append(&front->draft, at, (size_t)(end - at));
        }
        bd_text_append(&front->draft, "\n", 1);
    }
    if (comments > 0)
        bd_fail_spot(
            front, comment,
            "a comment that starts on this line never ends; comments nest, so each '/*' needs its own '*/'");
    if (open)
        bd_fail_spot(front, open->spot, "this #if has no #endif in its file; add one");
    file->finished = true;
    file->index = self->finished_count++;
    self->depth--;
}

// ---- The result --------------------------------------------------------------------------------

static void publish(composer *self) {
    bd_front *front = self->front;
    for (const source_file *file = self->files; file; file = file->earlier) {
        uint32_t *includes = BD_TAKE(front, uint32_t, file->include_count),
                 *next = includes + file->include_count;
        for (const file_link *link = file->includes; link; link = link->next)
            *--next = link->file->index;
        front->files[file->index] = (bd_file){file->path, includes, file->include_count};
    }
    bd_origin *origins = BD_TAKE(front, bd_origin, self->origin_count);
    uint32_t *origin_files = BD_TAKE(front, uint32_t, self->origin_count);
    size_t i = front->module.origin_count = self->origin_count;
    for (const origin_link *origin = self->origins; origin; origin = origin->earlier) {
        origins[--i] = (bd_origin){origin->line, origin->file->path, origin->file_line};
        origin_files[i] = origin->file->index;
    }
    front->module.origins = origins;
    front->origin_files = origin_files;
}

// For a source with no directives: it is all the root's, unless the caller knows better.
static void adopt_origins(composer *self, source_file *root) {
    add_origin(self, 1, root, 1);
    for (size_t i = 0; i < self->desc->origin_count; i++) {
        const bd_origin *origin = &self->desc->origins[i];
        source_file *file = strcmp(origin->file, root->path) == 0 ? root : find_file(self, origin->file);
        if (!file) {
            const char *path = bd_copy_text(self->front, origin->file, strlen(origin->file));
            file = add_file(self, path, path);
            file->index = self->finished_count++;
        }
        add_origin(self, origin->line, file, origin->file_line);
    }
    root->index = self->finished_count;
}

void bd_compose(bd_front *front, const bd_module_desc *desc) {
    composer self = {.front = front, .desc = desc};
    const char *path = front->module.name =
        desc->path ? bd_copy_text(front, desc->path, strlen(desc->path)) : "shader.wgsl";
    source_file *root = add_file(&self, path, "");
    size_t size = desc->source && desc->source_size == 0 ? strlen(desc->source) : desc->source_size;
    int error = 0;
    const char *text = desc->source || !desc->path ? desc->source : load(&self, path, &size, &error);
    if (!text)
        bd_fail_spot(front, (bd_spot){.file = path}, "cannot read this shader: %s",
                     error ? strerror(error) : "it has neither a path nor a source");
    text = normalize(front, path, text, &size);
    if (has_directive(text, size)) {
        root->identity = simplify(front, path);
        root->hash = bd_hash_bytes(0, root->identity, strlen(root->identity));
        self.bytes_read = size;
        compose_file(&self, root, text, size);
        bd_front_copy_source(front, &front->draft);
    } else {
        adopt_origins(&self, root);
        bd_front_set_source(front, text, size);
    }
    bd_text_free(&front->file_text);
    publish(&self);
}
