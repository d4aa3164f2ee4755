// The module's variables: their addresses and their initial contents.
#include "sim/llvm/describe/initializer.h"
#include "sim/llvm/lower/builder.h"

#include "ir/attributes.h"
#include "ir/text.h"

static bool is_dynamic_local(LLVMValueRef global, uint64_t size)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_LOCAL && size == 0;
}

static uint64_t size_of_variable(const IrModule *module, LLVMValueRef global)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    return LLVMTypeIsSized(type) ? LLVMABISizeOfType(module->layout, type) : 0;
}

// What a variable is an array of, for inventing and for reports.
static Shape record_of(const IrModule *module, LLVMTypeRef type)
{
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    return shape_of_record(module, type);
}

static uint32_t next_slot(Program *program, Region region)
{
    return region == REGION_LOCAL ? program->executable.local_slot_count++
                                  : program->global_slot_count++;
}

static Variable *add_variable(LowerBuilder *b, LLVMValueRef global)
{
    Program *program = b->program;
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
    Region region = region_of_space(space) == REGION_LOCAL ? REGION_LOCAL : REGION_GLOBAL;
    uint64_t size = size_of_variable(b->module, global);
    uint64_t most = region == REGION_GLOBAL ? MAX_VARIABLE_BYTES : MAX_NARROW_OBJECT_BYTES;
    uint32_t slot =
        is_dynamic_local(global, size) ? SLOT_DYNAMIC_LOCAL : next_slot(program, region);
    if (!b->error && (size > most || (region == REGION_LOCAL && slot >= FIRST_ALIAS_SLOT)))
        error_fail(&b->error, ERROR_INPUT,
                   "%s: @%s is past the limit of %" G_GUINT64_FORMAT
                   " KiB for one variable, or of %d local variables",
                   b->module->path, ir_raw_name(global), most >> 10, FIRST_ALIAS_SLOT - 1);
    bool external = LLVMIsDeclaration(global);
    LLVMLinkage linkage = LLVMGetLinkage(global);
    Variable *variable = g_new(Variable, 1);
    *variable = (Variable){
        .name = g_strconcat("@", ir_raw_name(global), NULL),
        .is_unknown = external && space != SPACE_LOCAL,
        .record = record_of(b->module, LLVMGlobalGetValueType(global)),
        .image = {.base = slot_address(region, slot),
                  .region = region,
                  .limit = !size && (external || region == REGION_LOCAL) ? DEFAULT_LOCAL_BYTES
                                                                         : MIN(size, most),
                  .read_only = LLVMIsGlobalConstant(global),
                  .is_output = region == REGION_GLOBAL && linkage != LLVMInternalLinkage &&
                               linkage != LLVMPrivateLinkage && *ir_raw_name(global)}};
    g_ptr_array_add(program->executable.variables, variable);
    g_ptr_array_add(program->globals, global);
    return variable;
}

// Local memory from address 0 on, as one object.
static void add_absolute_local(Program *program)
{
    if (g_hash_table_contains(program->variable_of, program))
        return;
    Variable *variable = g_new(Variable, 1);
    *variable = (Variable){{.region = REGION_LOCAL, .limit = MAX_NARROW_OBJECT_BYTES},
                           g_strdup("LDS"),
                           .record = shape_of_scalar(integer_type(32))};
    g_ptr_array_add(program->executable.variables, variable);
    g_ptr_array_add(program->globals, NULL);
    g_hash_table_insert(program->variable_of, program, variable);
}

uint64_t export_address(Program *program, unsigned target, ExportPart part, ScalarType shown_as)
{
    const Variable *known = export_variable(&program->executable, target, part);
    if (known)
        return known->image.base;
    g_autofree char *name = export_name(target, part);
    Variable *variable = export_variable_new(name, shown_as);
    variable->image.base = slot_address(REGION_GLOBAL, next_slot(program, REGION_GLOBAL));
    g_ptr_array_add(program->executable.variables, variable);
    g_ptr_array_add(program->globals, NULL);
    return variable->image.base;
}

static bool has_unplaced_local(const Program *program, const Signature *signature)
{
    bool has = false;
    for (guint i = 0; i < program->executable.variables->len; i++)
        has |= ((const Variable *)program->executable.variables->pdata[i])->image.region ==
               REGION_LOCAL;
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        has |= signature->parameters[i].is_pointer &&
               parameter_space(&signature->parameters[i]) == SPACE_LOCAL;
    return has;
}

void note_absolute_local(LowerBuilder *b, LLVMValueRef value)
{
    LLVMTypeRef type = element_type(LLVMTypeOf(value));
    b->program->uses_absolute_local |=
        LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
        LLVMGetPointerAddressSpace(type) == SPACE_LOCAL &&
        (LLVMIsNull(value) || LLVMIsAIntToPtrInst(value) ||
         (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMIntToPtr));
}

void allow_absolute_local(Program *program)
{
    if (program->uses_absolute_local && !program->module->is_compiled &&
        !has_unplaced_local(program, program->executable.signature))
        add_absolute_local(program);
}

// The address that !absolute_symbol gives a variable in local memory, or NULL.
static LLVMValueRef absolute_address(LLVMValueRef global)
{
    LLVMValueRef node = LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_LOCAL
                            ? ir_metadata(global, "absolute_symbol")
                            : NULL,
                 bounds[2];
    if (!node || LLVMGetMDNodeNumOperands(node) != G_N_ELEMENTS(bounds))
        return NULL;
    LLVMGetMDNodeOperands(node, bounds);
    return literal_bits(bounds[0]) + 1 == literal_bits(bounds[1]) &&
                   literal_bits(bounds[0]) < MAX_NARROW_OBJECT_BYTES
               ? bounds[0]
               : NULL;
}

Word variable_address(LowerBuilder *b, LLVMValueRef global)
{
    if (absolute_address(global)) {
        add_absolute_local(b->program);
        return literal_bits(absolute_address(global));
    }
    // All dynamic local arrays of a kernel start at one address.
    void *key = is_dynamic_local(global, size_of_variable(b->module, global)) ? NULL : global;
    Variable *variable = g_hash_table_lookup(b->program->variable_of, key);
    if (!variable) {
        variable = add_variable(b, global);
        g_hash_table_insert(b->program->variable_of, key, variable);
    }
    return variable->image.base;
}

static void write_leaf(LowerBuilder *b, Object *image, uint64_t offset, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (shape_count(type) > MAX_ELEMENTS)
        return;
    RegisterList stored = lower_as_stored(b, lower_constant(b, constant), &type);
    g_auto(Shape) shape = shape_of(b->module, type);
    object_reach_range(image, offset, offset + LLVMStoreSizeOfType(b->module->layout, type));
    for (uint32_t i = 0; i < stored.count; i++) {
        Lane value = builder_virtual(b, stored.regs[i])->value;
        if (b->program->options.track_nondeterminism && stored.regs[i].type.kind == KIND_POINTER &&
            value.bits)
            value.marks |= MARK_ADDRESS;
        object_write(image, offset + shape.elements[i].offset, size_in_memory(stored.regs[i].type),
                     0, value);
    }
}

static void write_constant(LowerBuilder *b, Object *image, uint64_t offset, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (LLVMIsNull(constant))
        return;
    if (LLVMIsUndef(constant)) {
        uint64_t size = LLVMStoreSizeOfType(b->module->layout, type);
        object_reach_range(image, offset, offset + size);
        for (uint64_t i = 0; i < size; i++)
            object_write(image, offset + i, 1, 0, (Lane){.marks = MARK_UNWRITTEN});
    } else if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind) {
        for (uint64_t i = 0; i < member_count(type); i++)
            write_constant(b, image, offset + member_offset(b->module, type, i),
                           LLVMGetAggregateElement(constant, i));
    } else {
        write_leaf(b, image, offset, constant);
    }
}

bool initialize_variable(Program *program, uint32_t index, GError **error)
{
    Variable *variable = program->executable.variables->pdata[index];
    LLVMValueRef global = program->globals->pdata[index],
                 initializer = global ? variable_initializer(global) : NULL;
    if (!initializer || LLVMIsUndef(initializer))
        return true;
    g_autoptr(GPtrArray) allocations = g_ptr_array_new_with_free_func(g_free);
    LowerBuilder b = builder_new(program, &(Code){.allocations = allocations});
    b.folding = true;
    object_start_as_zero(&variable->image);
    write_constant(&b, &variable->image, 0, initializer);
    return builder_finish(&b, error);
}
