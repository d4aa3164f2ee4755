#include "sim/isa/inspect.h"

#include "sim/isa/execute/decode.h"

static bool is_register(const AsmOperand *operand)
{
    return operand->kind == OPERAND_VGPR || operand->kind == OPERAND_AGPR ||
           (operand->kind == OPERAND_SGPR && operand->first < SGPR_LOCAL_BASE);
}

static unsigned register_limit(const MachineCode *code, OperandKind kind)
{
    return kind == OPERAND_VGPR   ? code->descriptor.vector_count
           : kind == OPERAND_AGPR ? code->descriptor.accumulator_count
                                  : SGPR_LOCAL_BASE;
}

// No registers if the wave does not have them.
static RegisterRange range_of(const MachineCode *code, const AsmOperand *operand)
{
    unsigned limit = is_register(operand) ? register_limit(code, operand->kind) : 0;
    return operand->first < limit && operand->count <= limit - operand->first
               ? (RegisterRange){operand->kind, operand->count, operand->first}
               : (RegisterRange){0};
}

bool register_range_parse(const MachineCode *code, const char *text, RegisterRange *range,
                          GError **error)
{
    g_autofree char *copy = g_ascii_strdown(text, -1);
    AsmOperand operand = statement_parse_operand(copy);
    bool is_numbered_past_vcc = *copy == 's' && operand.first + operand.count > SGPR_VCC;
    *range = range_of(code, &operand);
    if (range->count && !is_numbered_past_vcc && !operand.half && !operand.negated)
        return true;
    return error_fail(error, ERROR_USAGE,
                      "%s is no register of this code, which has v0 to v%u; others are written as "
                      "v[2:3], s4, vcc or exec",
                      text, code->descriptor.vector_count - 1);
}

bool register_range_is_mask(RegisterRange range)
{
    return range.kind == OPERAND_SGPR && (range.first == SGPR_VCC || range.first == SGPR_EXEC);
}

char *register_range_name(RegisterRange range)
{
    static const struct {
        unsigned first;
        const char *name;
    } pairs[] = {{SGPR_VCC, "vcc"},
                 {SGPR_EXEC, "exec"},
                 {SGPR_FLAT_SCRATCH, "flat_scratch"},
                 {SGPR_XNACK_MASK, "xnack_mask"}};
    bool is_scalar = range.kind == OPERAND_SGPR;
    for (size_t i = 0; is_scalar && i < G_N_ELEMENTS(pairs); i++)
        if (range.first / 2 == pairs[i].first / 2)
            return g_strconcat(pairs[i].name,
                               range.count > 1   ? ""
                               : range.first % 2 ? "_hi"
                                                 : "_lo",
                               NULL);
    if (is_scalar && range.first == SGPR_M0)
        return g_strdup("m0");
    bool is_trap = is_scalar && range.first >= SGPR_TRAP;
    unsigned first = range.first - (is_trap ? SGPR_TRAP : 0);
    const char *bank = is_trap ? "ttmp" : is_scalar ? "s" : range.kind == OPERAND_VGPR ? "v" : "a";
    return range.count == 1 ? g_strdup_printf("%s%u", bank, first)
                            : g_strdup_printf("%s[%u:%u]", bank, first, first + range.count - 1);
}

uint32_t machine_register_word(const Wave *wave, RegisterRange range, unsigned word, unsigned lane)
{
    const MachineWave *own = (const MachineWave *)wave;
    unsigned number = range.first + word;
    if (range.kind == OPERAND_SGPR)
        return own->scalars[number];
    return own->vectors[number + (range.kind == OPERAND_AGPR) * own->code->descriptor.vector_count]
        .lanes[lane];
}

bool statement_writes(const MachineStatement *statement, RegisterRange registers)
{
    for (unsigned i = 0; i < statement->write_count; i++)
        if (register_ranges_overlap(statement->writes[i], registers))
            return true;
    return false;
}

static bool starts_with_any(const char *text, const char *const *prefixes)
{
    while (*prefixes && !g_str_has_prefix(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

// How many of the first operands it writes.
static unsigned count_destinations(const Instruction *instruction, const Statement *statement)
{
    static const char *const only_read[] = {"s_cmp",  "s_bitcmp", "s_setpc",   "s_setreg",
                                            "s_wait", "exp",      "s_set_gpr", NULL};
    static const char *const with_carry[] = {"v_div_scale", "v_mad_u64", "v_mad_i64", NULL};
    const char *name = statement->mnemonic;
    if (instruction->access)
        return instruction->loaded.count != 0;
    if (starts_with_any(name, only_read) ||
        (g_str_has_prefix(name, "v_cmpx") && instruction->code->generation >= 10))
        return 0;
    return *name == 'v' && (strstr(name, "_co_") || starts_with_any(name, with_carry)) ? 2 : 1;
}

// The first type in a name is that of the result, except in a comparison.
static ScalarKind result_kind(const char *name)
{
    g_autoptr(GRegex) type = g_regex_new("_([fiub])(16|32|64)(_|$)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *found = g_regex_match(type, name, 0, &match) && !strstr(name, "_pk") &&
                                     !strstr(name, "_cmp") && !strstr(name, "_cvt_flr")
                                 ? g_match_info_fetch(match, 0)
                                 : g_strdup("");
    return g_str_has_prefix(found, "_f32")   ? KIND_FLOAT
           : g_str_has_prefix(found, "_f64") ? KIND_DOUBLE
                                             : KIND_INTEGER;
}

static void add_operands(MachineStatement *listed, const Instruction *instruction,
                         const Statement *statement)
{
    unsigned destinations = count_destinations(instruction, statement);
    for (unsigned i = 0; i < statement->operand_count; i++) {
        RegisterRange range = range_of(instruction->code, &statement->operands[i]);
        if (range.count && i < destinations)
            listed->writes[listed->write_count++] = range;
        else if (range.count)
            listed->reads[listed->read_count++] = range;
    }
}

static void describe_result(MachineStatement *listed, const Instruction *instruction,
                            const Statement *statement)
{
    const MachineCode *code = instruction->code;
    const char *name = statement->mnemonic;
    bool writes_exec = strstr(name, "saveexec") || strstr(name, "wrexec") || strstr(name, "cmpx");
    RegisterRange exec = {OPERAND_SGPR, code->descriptor.wave_size / 32, SGPR_EXEC};
    if (writes_exec)
        listed->writes[listed->write_count++] = exec;
    unsigned data = g_str_has_prefix(name, "buffer_") ? 0 : 1;
    listed->result = writes_exec           ? exec
                     : listed->write_count ? listed->writes[0]
                     : instruction->access & ACCESS_WRITE && data < statement->operand_count
                         ? range_of(code, &statement->operands[data])
                         : (RegisterRange){0};
    listed->result_kind = instruction->access ? KIND_INTEGER : result_kind(name);
    listed->gives_mask = register_range_is_mask(listed->result) || g_str_has_prefix(name, "v_cmp");
    listed->enables_all_lanes =
        listed->result.first == SGPR_EXEC && listed->result.kind == OPERAND_SGPR &&
        (g_str_has_suffix(instruction->text, ", -1") || g_str_has_prefix(name, "s_wqm"));
}

static StatementFlow flow_of(const Instruction *instruction, const char *name)
{
    if (g_str_has_prefix(name, "s_call") || g_str_has_prefix(name, "s_swappc"))
        return FLOW_CALL;
    if (instruction->target)
        return g_str_equal(name, "s_branch") ? FLOW_JUMP : FLOW_BRANCH;
    return g_str_has_prefix(name, "s_endpgm") || g_str_has_prefix(name, "s_setpc") ? FLOW_LEAVE
                                                                                   : FLOW_ON;
}

static MachineStatement describe(const Instruction *instruction, uint64_t start)
{
    MachineStatement listed = {machine_site(instruction), instruction->address - start,
                               instruction->target ? instruction->target->address - start : 0};
    g_auto(GStrv) texts = g_strsplit(instruction->text ? instruction->text : "", PAIR_SEPARATOR, 2);
    for (char **text = texts; *text; text++) {
        Statement statement;
        if (!statement_parse(*text, &statement))
            continue;
        add_operands(&listed, instruction, &statement);
        if (text != texts)
            continue;
        describe_result(&listed, instruction, &statement);
        listed.flow = flow_of(instruction, statement.mnemonic);
    }
    return listed;
}

GArray *machine_list_function(Site inside, const char **name)
{
    const Instruction *known = inside.handle;
    MachineCode *code = known->code;
    CodeSymbol function = machine_enclosing(code->object, known->address);
    const CodeSection *section = code_object_section_at(code->object, known->address);
    uint64_t end = function.size ? function.address + function.size
                   : section     ? section->address + section->size
                                 : 0;
    GArray *statements = g_array_new(false, false, sizeof(MachineStatement));
    *name = function.name;
    for (uint64_t at = function.address, next; at < MAX(end, known->address + 1); at = next) {
        const Instruction *instruction = instruction_at(code, at);
        instruction_decode(instruction);
        MachineStatement statement = describe(instruction, function.address);
        g_array_append_val(statements, statement);
        // Data among the code must not hide the instruction that was asked for.
        next = at + MAX(instruction->size, sizeof(uint32_t));
        next = at < known->address ? MIN(next, known->address) : next;
    }
    return statements;
}
