#include "programs/wavesim/inputs.h"

#include "ir/libraries.h"
#include "programs/wavesim/command.h"

static int by_name(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void add_input(GArray *inputs, const char *path, bool from_folder)
{
    g_array_append_vals(inputs, &(InputFile){g_strdup(path), .from_folder = from_folder}, 1);
}

// `visited` holds the real paths of folders, since links can lead in a circle.
static void add_folder(GArray *inputs, const char *path, GHashTable *visited)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    char *real = folder ? realpath(path, NULL) : NULL;
    // Reading it as a file then says why it cannot be opened.
    if (!real)
        add_input(inputs, path, true);
    if (!real || !g_hash_table_add(visited, real))
        return;
    g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (*name != '.')
            g_ptr_array_add(children,
                            g_strconcat(path, g_str_has_suffix(path, "/") ? "" : "/", name, NULL));
    g_ptr_array_sort(children, by_name);
    for (guint i = 0; i < children->len; i++) {
        if (g_file_test(children->pdata[i], G_FILE_TEST_IS_DIR))
            add_folder(inputs, children->pdata[i], visited);
        else if (ir_file_kind(children->pdata[i]) != FILE_UNKNOWN)
            add_input(inputs, children->pdata[i], true);
    }
}

static void clear_input(void *pointer)
{
    InputFile *input = pointer;
    g_free(input->path);
    g_free(input->after);
}

GArray *list_inputs(const Options *options, bool in_pairs)
{
    GArray *inputs = g_array_new(false, false, sizeof(InputFile));
    g_array_set_clear_func(inputs, clear_input);
    char *const *files = options->files;
    for (uint32_t i = 0; i < (in_pairs ? 1 : options->file_count); i++) {
        g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
        if (options->command->most_files > 1 && g_file_test(files[i], G_FILE_TEST_IS_DIR))
            add_folder(inputs, files[i], visited);
        else
            add_input(inputs, files[i], false);
    }
    for (guint i = 0; in_pairs && i < inputs->len; i++) {
        InputFile *input = &g_array_index(inputs, InputFile, i);
        input->after = g_build_filename(files[1], input->path + strlen(files[0]), NULL);
    }
    return inputs;
}

Toolchain choose_toolchain(const Options *options)
{
    g_autoptr(Compiler) compiler = options->opt ? options_compiler(options, NULL) : NULL;
    unsigned version = compiler ? opt_major_version(compiler->opt) : 0;
    if (!version || version >= IR_LLVM_MAJOR)
        return (Toolchain){g_strdup(WAVESIM_LLVM_BINDIR), IR_LLVM_MAJOR};
    g_autofree char *link = g_find_program_in_path(options->opt);
    g_autofree char *program = realpath(link, NULL);
    return (Toolchain){g_path_get_dirname(program), version};
}

static IrModule *read_module(const Options *options, const char *path, GError **error)
{
    if (ir_is_source(ir_file_kind(path))) {
        g_auto(Toolchain) tools = choose_toolchain(options);
        return ir_compile(path, options->mcpu, &options->compile, &tools, error);
    }
    g_autoptr(GBytes) source = file_read(path, error);
    const char *name = g_str_equal(path, "-") ? "<stdin>" : path;
    return source ? ir_module_parse(name, source, options->mcpu, error) : NULL;
}

IrModule *load_module(const Options *options, const char *path, GError **error)
{
    g_autoptr(IrModule) module = read_module(options, path, error);
    // A command that launches nothing shows the IR as it was written.
    bool launches = command_takes(options->command, "grid");
    return module && (!launches || ir_link_libraries(module, error)) ? g_steal_pointer(&module)
                                                                     : NULL;
}
