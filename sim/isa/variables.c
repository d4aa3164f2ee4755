// The data of an image as variables. Each symbol is one, as in the IR, and so is each stretch
// between symbols, where the constants without a name lie.
#include "sim/isa/parts.h"
#include "sim/runtime/graphics.h"

static uint64_t next_address(const Executable *executable)
{
    return slot_address(REGION_GLOBAL, FIRST_FREE_SLOT + executable->signature->parameter_count +
                                           executable->variables->len);
}

// Takes `name`.
static Variable *add_variable(MachineCode *code, char *name, uint64_t address, uint64_t size)
{
    Executable *executable = &code->executable;
    Variable *variable = g_new(Variable, 1);
    *variable = (Variable){{.base = next_address(executable), .limit = size},
                           .record = shape_of_scalar(integer_type(8))};
    variable->name = name;
    g_ptr_array_add(executable->variables, variable);
    g_array_append_vals(code->windows, &(ImageWindow){address, size, variable->image.base}, 1);
    return variable;
}

// Pages of zeros are left out, so that a run need not copy them.
static void set_contents(Object *image, const uint8_t *bytes)
{
    static const uint8_t zeros[PAGE_BYTES];
    object_start_as_zero(image);
    for (uint64_t from = 0; from < image->limit; from += PAGE_BYTES) {
        uint64_t size = MIN(PAGE_BYTES, image->limit - from);
        if (memcmp(bytes + from, zeros, size) != 0 && object_reach_range(image, from, from + size))
            memcpy(image->bytes + from, bytes + from, size);
    }
}

static Variable *add_data(MachineCode *code, const CodeSection *section, char *name,
                          uint64_t address, uint64_t size)
{
    Variable *variable = add_variable(code, name, address, size);
    variable->image.read_only = !section->is_writable;
    set_contents(&variable->image, code_object_bytes(code->object, address));
    return variable;
}

static const Variable *find_model(const GPtrArray *models, const char *symbol)
{
    for (guint i = 0; models && i < models->len; i++) {
        const Variable *model = models->pdata[i];
        if (model->image.region == REGION_GLOBAL && !model->image.is_export &&
            g_str_equal(model->name + 1, symbol))
            return model;
    }
    return NULL;
}

// Of several names for one variable, that of the IR comes first.
static int by_address(const void *left, const void *right, void *models)
{
    const CodeSymbol *a = left, *b = right;
    return a->address != b->address ? (a->address > b->address) - (a->address < b->address)
                                    : !find_model(models, a->name) - !find_model(models, b->name);
}

static void add_section(MachineCode *code, const CodeSection *section, const GArray *symbols)
{
    uint64_t done = section->address, end = section->address + section->size;
    for (guint i = 0; i < symbols->len; i++) {
        const CodeSymbol *symbol = &g_array_index(symbols, CodeSymbol, i);
        if (!symbol->is_variable || !symbol->size || symbol->address < done ||
            symbol->address >= end || g_str_has_suffix(symbol->name, DESCRIPTOR_SUFFIX))
            continue;
        if (done < symbol->address)
            add_data(code, section, g_strdup(section->name), done, symbol->address - done);
        add_data(code, section, g_strconcat("@", symbol->name, NULL), symbol->address, symbol->size)
            ->image.is_output = symbol->is_global;
        done = symbol->address + symbol->size;
    }
    if (done < end)
        add_data(code, section, g_strdup(section->name), done, end - done);
}

static void add_undefined(MachineCode *code, const CodeSymbol *symbol, const Variable *model)
{
    Variable *variable = add_variable(code, g_strdup(model->name), symbol->address,
                                      MIN(model->image.limit, symbol->size));
    variable->image.read_only = model->image.read_only;
    variable->image.is_output = model->image.is_output;
    variable->is_unknown = model->is_unknown;
    shape_clear(&variable->record);
    variable->record = shape_copy(&model->record);
    object_copy_contents(&variable->image, &model->image);
}

static void add_exports(Executable *executable, const GPtrArray *models)
{
    for (guint i = 0; models && i < models->len; i++) {
        const Variable *model = models->pdata[i];
        if (!model->image.is_export)
            continue;
        Variable *variable = export_variable_new(model->name, model->record.elements[0].type);
        variable->image.base = next_address(executable);
        g_ptr_array_add(executable->variables, variable);
    }
}

static int by_window(const void *left, const void *right)
{
    uint64_t a = ((const ImageWindow *)left)->address, b = ((const ImageWindow *)right)->address;
    return (a > b) - (a < b);
}

// The others close ranks, so that they stay below the host's slots.
static void move_to_host(MachineCode *code, const HostLaunch *host)
{
    g_autoptr(GHashTable) addresses = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < host->buffers->len; i++) {
        HostBuffer *buffer = &g_array_index(host->buffers, HostBuffer, i);
        if (buffer->is_variable)
            g_hash_table_insert(addresses, buffer->name, &buffer->address);
    }
    uint32_t slot = FIRST_FREE_SLOT + code->executable.signature->parameter_count;
    for (guint i = 0; i < code->windows->len; i++) {
        Variable *variable = code->executable.variables->pdata[i];
        const uint64_t *address = g_hash_table_lookup(addresses, variable->name);
        variable->image.base = address ? *address : slot_address(REGION_GLOBAL, slot++);
        g_array_index(code->windows, ImageWindow, i).base = variable->image.base;
    }
}

void make_variables(MachineCode *code, const MachineEntry *entry)
{
    const GPtrArray *models = entry->variables;
    const CodeObject *object = code->object;
    g_autoptr(GArray) symbols = g_array_copy(object->symbols);
    g_array_sort_with_data(symbols, by_address, (void *)models);
    for (guint i = 0; i < object->sections->len; i++)
        if (!g_array_index(object->sections, CodeSection, i).is_code)
            add_section(code, &g_array_index(object->sections, CodeSection, i), symbols);
    for (guint i = 0; i < symbols->len; i++) {
        const CodeSymbol *symbol = &g_array_index(symbols, CodeSymbol, i);
        const Variable *model = symbol->is_defined ? NULL : find_model(models, symbol->name);
        if (model)
            add_undefined(code, symbol, model);
    }
    if (entry->host)
        move_to_host(code, entry->host);
    add_exports(&code->executable, models);
    g_array_sort(code->windows, by_window);
}
