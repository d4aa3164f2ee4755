#include "sim/llvm/lower/constraints.h"

#include "sim/llvm/describe/literal.h"
#include "sim/llvm/describe/types.h"

#include <inttypes.h>
#include <string.h>

enum { GENERAL_SGPRS = 102, MAX_OPERAND_WORDS = 32 };

// OPERAND_OTHER if the name is no register's.
static OperandKind parse_span(const char *name, size_t length, RegisterSpan *span)
{
    bool is_scc = g_str_has_prefix(name, "scc");
    g_autofree char *text = g_strdup_printf("_ %s%.*s", is_scc ? "src_" : "", (int)length, name);
    Statement statement;
    const AsmOperand *named = statement.operands;
    if (!statement_parse(text, &statement) || named->kind < OPERAND_SGPR ||
        named->kind > OPERAND_AGPR || !named->count || named->count > MAX_OPERAND_WORDS ||
        named->first > VECTOR_SPAN - named->count)
        return OPERAND_OTHER;
    *span = (RegisterSpan){first_of_file(named->kind) + named->first, is_scc ? 1 : named->count};
    return named->kind;
}

// Of several choices a constant takes the text, and anything else the first register.
static void parse_code(AssemblyOperand *operand, LLVMValueRef value)
{
    const char *code = operand->code, *letter = strpbrk(code, "vsraV");
    if (*code == '{') {
        operand->file = parse_span(code + 1, strcspn(code + 1, "}"), &operand->span);
        operand->is_placed = operand->file != OPERAND_OTHER;
    } else if (value && (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) &&
               !has_members(operand->type) && operand->width <= 64 && !strchr(code, 'V') &&
               strpbrk(code, "inIJABC")) {
        operand->constant = value;
    } else if (letter) {
        operand->file = *letter == 'a'                    ? OPERAND_AGPR
                        : g_ascii_tolower(*letter) == 'v' ? OPERAND_VGPR
                                                          : OPERAND_SGPR;
    }
}

static void clear_operand(void *operand)
{
    g_free(((AssemblyOperand *)operand)->code);
}

static AssemblyOperand parse_constraint(const char *text)
{
    size_t flags = strspn(text, "=~&*%");
    return (AssemblyOperand){*text == '='   ? ASSEMBLY_OUTPUT
                             : *text == '~' ? ASSEMBLY_CLOBBER
                                            : ASSEMBLY_INPUT,
                             g_strdup(text + flags),
                             memchr(text, '&', flags),
                             memchr(text, '*', flags),
                             NOT_TIED,
                             .file = OPERAND_OTHER};
}

static void tie(const GArray *operands, AssemblyOperand *input, unsigned index)
{
    for (unsigned i = 0; i < index; i++) {
        AssemblyOperand *output = assembly_operand(operands, i);
        bool is_named = g_ascii_isdigit(*input->code)
                            ? strtoul(input->code, NULL, 10) == i
                            : input->is_placed && g_str_equal(input->code, output->code);
        if (output->role == ASSEMBLY_OUTPUT && is_named) {
            output->tied = (int)index;
            input->tied = (int)i;
            input->file = output->file;
        }
    }
}

GArray *assembly_operands(const IrModule *module, LLVMValueRef call)
{
    size_t length;
    const char *raw = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    g_autofree char *whole = g_strndup(raw, length);
    g_auto(GStrv) constraints = g_strsplit(whole, ",", 0);
    GArray *operands = g_array_new(false, false, sizeof(AssemblyOperand));
    g_array_set_clear_func(operands, clear_operand);

    LLVMTypeRef result = LLVMTypeOf(call);
    for (unsigned i = 0, inputs = 0, outputs = 0; constraints[i]; i++) {
        AssemblyOperand operand = parse_constraint(constraints[i]);
        LLVMValueRef value = NULL;
        if (operand.role == ASSEMBLY_OUTPUT && !operand.is_indirect) {
            operand.position = outputs++;
            operand.type = LLVMGetTypeKind(result) == LLVMStructTypeKind
                               ? member_type(result, operand.position)
                               : result;
        } else if (operand.role != ASSEMBLY_CLOBBER) {
            value = LLVMGetOperand(call, operand.position = inputs++);
            operand.type = LLVMTypeOf(value);
        }
        operand.width = operand.type && LLVMTypeIsSized(operand.type)
                            ? LLVMSizeOfTypeInBits(module->layout, operand.type)
                            : 0;
        parse_code(&operand, value);
        if (operand.role == ASSEMBLY_INPUT)
            tie(operands, &operand, i);
        g_array_append_val(operands, operand);
    }
    return operands;
}

static void take(bool *taken, RegisterSpan span)
{
    memset(taken + span.first, true, span.count);
}

static void take_named(bool *taken, const char *text)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("\\b[sva](\\d+|\\[\\d+(:\\d+)?\\])", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 0);
        RegisterSpan span;
        if (parse_span(name, strlen(name), &span) != OPERAND_OTHER)
            take(taken, span);
    }
}

static unsigned words_of(const AssemblyOperand *operand)
{
    return (operand->width + 31) / 32;
}

static unsigned end_of_file(OperandKind file)
{
    return file == OPERAND_SGPR ? GENERAL_SGPRS : first_of_file(file) + VECTOR_SPAN;
}

static bool place_freely(AssemblyOperand *operand, bool *taken)
{
    unsigned words = words_of(operand), step = words > 2 ? 4 : words;
    for (unsigned first = first_of_file(operand->file); first + words <= end_of_file(operand->file);
         first += step) {
        if (!memchr(taken + first, true, words)) {
            take(taken, operand->span = (RegisterSpan){first, words});
            return true;
        }
    }
    return false;
}

// A lane mask as an i1 is not modelled. A wide operand may name only its first register.
static bool can_have_register(const AssemblyOperand *operand)
{
    unsigned words = words_of(operand);
    if (operand->is_indirect || operand->file == OPERAND_OTHER || operand->width <= 1 ||
        words > MAX_OPERAND_WORDS || LLVMGetTypeKind(operand->type) == LLVMStructTypeKind)
        return false;
    return !operand->is_placed || operand->span.first + words <= end_of_file(operand->file) ||
           (operand->span.count == words && operand->span.first < SGPR_EXEC);
}

bool assembly_place_operands(GArray *operands, const char *text)
{
    bool taken[FRAGMENT_REGISTERS] = {0};
    take_named(taken, text);
    for (guint i = 0; i < operands->len; i++) {
        AssemblyOperand *operand = assembly_operand(operands, i);
        if (operand->role != ASSEMBLY_CLOBBER && !operand->constant && !can_have_register(operand))
            return false;
        if (operand->role != ASSEMBLY_CLOBBER && operand->is_placed)
            operand->span.count = words_of(operand);
        take(taken, operand->span);
    }
    for (guint i = 0; i < operands->len; i++) {
        AssemblyOperand *operand = assembly_operand(operands, i);
        if (operand->role == ASSEMBLY_CLOBBER || operand->constant || operand->is_placed)
            continue;
        if (operand->role == ASSEMBLY_INPUT && operand->tied != NOT_TIED)
            operand->span = assembly_operand(operands, operand->tied)->span;
        else if (!place_freely(operand, taken))
            return false;
        if (operand->span.count != words_of(operand))
            return false;
    }
    return true;
}

static void append_register(GString *out, const AssemblyOperand *operand, bool names_halves)
{
    unsigned first = operand->span.first % VECTOR_SPAN;
    const char *letter = operand->file == OPERAND_SGPR   ? "s"
                         : operand->file == OPERAND_VGPR ? "v"
                                                         : "a";
    if (operand->span.first >= end_of_file(operand->file))
        g_string_append_len(out, operand->code + 1, (gssize)strcspn(operand->code + 1, "}"));
    else if (operand->span.count > 1)
        g_string_append_printf(out, "%s[%u:%u]", letter, first, first + operand->span.count - 1);
    else
        g_string_append_printf(out, "%s%u%s", letter, first,
                               names_halves && *letter == 'v' && operand->width == 16 ? ".l" : "");
}

// Returns what follows the reference, such as "0" or "{0:c}"; or NULL.
static const char *append_reference(GString *out, const GArray *operands, const char *text,
                                    bool names_halves)
{
    char *end;
    bool is_braced = *text == '{';
    unsigned long index = strtoul(text + is_braced, &end, 10);
    const AssemblyOperand *operand =
        end > text + is_braced && index < operands->len ? assembly_operand(operands, index) : NULL;
    const char *modifier = is_braced && *end == ':' && end[1] ? end + 1 : "r",
               *rest = is_braced ? strchr(end, '}') : end;
    if (!operand || operand->role == ASSEMBLY_CLOBBER || !rest ||
        !strchr(operand->constant ? "rcn" : "r", *modifier))
        return NULL;
    uint64_t number = operand->constant
                          ? sign_extend(literal_bits(operand->constant), MAX(operand->width, 2))
                          : 0;
    if (operand->constant)
        g_string_append_printf(out, "%" PRId64, (int64_t)(*modifier == 'n' ? -number : number));
    else
        append_register(out, operand, names_halves);
    return rest + is_braced;
}

char *assembly_fill_in(const GArray *operands, const char *text, bool names_halves)
{
    static const char *const words[][2] = {
        {"$$", "$"}, {"${:uid}", "0"}, {"${:comment}", ";"}, {"${:private}", ".L"}};
    GString *out = g_string_new(NULL);
    while (text && *text) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(words) && !g_str_has_prefix(text, words[i][0]))
            i++;
        if (i < G_N_ELEMENTS(words)) {
            g_string_append(out, words[i][1]);
            text += strlen(words[i][0]);
        } else if (*text == '$') {
            text = append_reference(out, operands, text + 1, names_halves);
        } else {
            g_string_append_c(out, *text++);
        }
    }
    return g_string_free(out, !text);
}
