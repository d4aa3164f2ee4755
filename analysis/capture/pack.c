#include "analysis/capture/pack.h"

#include "analysis/capture/capture.h"
#include "ir/source.h"
#include "sim/isa/object/lines.h"

#define OVERLAY_FILE "headers.json"

static void clear_file(void *pointer)
{
    PackedFile *file = pointer;
    g_free(file->name);
    g_bytes_unref(file->bytes);
    g_free(file->saved);
}

void code_pack_free(CodePack *pack)
{
    if (!pack)
        return;
    json_decref(pack->code);
    g_array_unref(pack->files);
    g_free(pack);
}

static void add_file(CodePack *pack, const char *name, GBytes *bytes)
{
    PackedFile file = {g_strdup(name), bytes ? g_bytes_ref(bytes) : NULL};
    g_array_append_val(pack->files, file);
}

static CodePack *pack_new(CodeKind kind, const char *gpu, const char *file, GBytes *bytes)
{
    CodePack *pack = g_new(CodePack, 1);
    *pack = (CodePack){json_pack("{ss ss ss s[]}", "kind", code_kind_name(kind), "gpu", gpu, "file",
                                 file, "copies"),
                       g_array_new(false, false, sizeof(PackedFile))};
    g_array_set_clear_func(pack->files, clear_file);
    add_file(pack, file, bytes);
    return pack;
}

// Fails if the text is not UTF-8.
static bool append_text(json_t *list, const char *text)
{
    return json_array_append_new(list, json_string(text)) == 0;
}

static bool add_copy(CodePack *pack, const char *path)
{
    g_autofree char *original = g_canonicalize_filename(path, NULL);
    g_autofree char *name = g_strconcat(CAPTURE_COPIES, original, NULL);
    for (guint i = 0; i < pack->files->len; i++)
        if (g_str_equal(g_array_index(pack->files, PackedFile, i).name, name))
            return true;
    g_autoptr(GBytes) bytes =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_read(path, NULL) : NULL;
    if (!bytes || !append_text(json_object_get(pack->code, "copies"), original))
        return false;
    add_file(pack, name, bytes);
    return true;
}

// An #include of "../x.h" passes through a folder that may hold no header.
static void add_passed_folders(CodePack *pack, const char *header)
{
    for (const char *up = header; (up = strstr(up, "/../")); up++) {
        g_autofree char *start = g_strndup(header, up + 1 - header);
        g_autofree char *folder = g_canonicalize_filename(start, NULL);
        g_autofree char *name = g_strconcat(CAPTURE_COPIES, folder, NULL);
        add_file(pack, name, NULL);
    }
}

// It leads clang to the copy where a header is included by its absolute path, or found without -I.
static void add_overlay(CodePack *pack)
{
    const json_t *copies = json_object_get(pack->code, "copies");
    json_auto_t *overlay = json_pack("{si sb s[]}", "version", 0, "overlay-relative", 1, "roots");
    for (size_t i = 0; i < json_array_size(copies); i++) {
        const char *original = json_string_value(json_array_get(copies, i));
        json_array_append_new(json_object_get(overlay, "roots"),
                              json_pack("{ss ss ss+}", "type", "file", "name", original,
                                        "external-contents", CAPTURE_COPIES, original));
    }
    char *text = json_dumps(overlay, JSON_INDENT(2));
    g_autoptr(GBytes) bytes = g_bytes_new_with_free_func(text, strlen(text), free, text);
    add_file(pack, OVERLAY_FILE, bytes);
    json_object_set_new(pack->code, "overlay", json_string(OVERLAY_FILE));
}

static bool add_headers(CodePack *pack, char *const *headers)
{
    for (; *headers; headers++) {
        // Each clang has its own.
        if (g_regex_match_simple("/lib(64)?/clang/[^/]+/include/", *headers, G_REGEX_RAW, 0))
            continue;
        if (!add_copy(pack, *headers))
            return false;
        add_passed_folders(pack, *headers);
    }
    if (json_array_size(json_object_get(pack->code, "copies")))
        add_overlay(pack);
    return true;
}

static bool add_flags(CodePack *pack, char *const *flags)
{
    json_t *others = json_array(), *includes = json_array();
    json_object_update_new(pack->code, json_pack("{so so}", "flags", others, "includes", includes));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    bool is_text = true;
    for (; *flags; flags++) {
        const char *flag = *flags;
        if (g_str_has_prefix(flag, "-I") && (flag[2] || flags[1])) {
            g_autofree char *folder = g_canonicalize_filename(flag[2] ? flag + 2 : *++flags, NULL);
            is_text &= append_text(includes, folder);
        } else if (g_str_equal(flag, "-include")) {
            return false; // it looks in the working folder
        } else {
            is_text &= append_text(others, flag);
            g_strv_builder_add(builder, flag);
        }
    }
    g_auto(GStrv) kept = g_strv_builder_end(builder);
    return is_text && !capture_find_unsafe_flag(kept);
}

// The source keeps its name, which none of its headers has.
static CodePack *pack_source(const IrModule *module, char *const *flags)
{
    g_autofree char *name = g_path_get_basename(module->path);
    g_autoptr(GBytes) text = file_read(module->path, NULL);
    g_autoptr(CodePack) pack = text && g_utf8_validate(name, -1, NULL)
                                   ? pack_new(CODE_OPENCL, module->cpu, name, text)
                                   : NULL;
    return pack && add_flags(pack, flags) && add_headers(pack, module->headers)
               ? g_steal_pointer(&pack)
               : NULL;
}

// Views show the lines of installed headers from where those are.
static void add_copy_for_views(CodePack *pack, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    if (!g_regex_match_simple("^/(dev|proc|usr/(include|lib)|opt/rocm[^/]*)/", whole, G_REGEX_RAW,
                              0))
        add_copy(pack, path);
}

static void add_debug_files(CodePack *pack, const IrModule *module)
{
    g_autoptr(GRegex) file = g_regex_new("!DIFile\\(filename: \"(/[^\"]*)\"", G_REGEX_RAW, 0, NULL);
    g_autofree char *text = bytes_to_string(module->source);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(file, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *path = g_match_info_fetch(match, 1);
        add_copy_for_views(pack, path);
    }
}

static CodePack *pack_ir(const IrModule *module)
{
    CodePack *pack = pack_new(CODE_IR, *module->cpu ? module->cpu : IR_SOURCE_CPU,
                              module->is_bitcode ? "code.bc" : "code.ll", module->source);
    json_object_set_new(pack->code, "optimised", json_boolean(module->is_optimised));
    if (module->written) {
        add_file(pack, "unoptimised.ll", module->written);
        json_object_set_new(pack->code, "unoptimised", json_string("unoptimised.ll"));
    }
    g_autofree char *source = g_canonicalize_filename(module->path, NULL);
    if (module->is_compiled && add_copy(pack, source))
        json_object_set_new(pack->code, "compiled_from", json_string(source));
    if (!module->is_bitcode)
        add_debug_files(pack, module);
    return pack;
}

CodePack *code_pack_of_module(const IrModule *module, char *const *flags)
{
    CodePack *pack = flags && module->headers ? pack_source(module, flags) : NULL;
    return pack ? pack : pack_ir(module);
}

CodePack *code_pack_of_object(const CodeObject *object, GBytes *file)
{
    CodePack *pack = pack_new(CODE_OBJECT, isa_gpu_name(object->gfx), "code.hsaco", file);
    CodeLines *lines = code_lines_new(object);
    g_auto(GStrv) paths = code_lines_files(lines);
    code_lines_free(lines);
    for (char **path = paths; *path; path++)
        add_copy_for_views(pack, *path);
    return pack;
}
