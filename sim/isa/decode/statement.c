#include "sim/isa/decode/statement.h"

bool words_contain(const char *words, const char *word, size_t length)
{
    for (size_t size; *words; words += size + (words[size] == ' ')) {
        size = strchrnul(words, ' ') - words;
        if (size == length && memcmp(words, word, length) == 0)
            return true;
    }
    return false;
}

// Ends the text at its first separator outside brackets, and returns what follows; or NULL.
static char *cut_at(char *text, char separator)
{
    for (int depth = 0; *text; text++) {
        depth += (*text == '[' || *text == '(') - (*text == ']' || *text == ')');
        if (!depth && *text == separator) {
            *text = '\0';
            return text + 1 + (text[1] == ' ');
        }
    }
    return NULL;
}

static bool strip_suffix(char *text, const char *suffix)
{
    bool has = g_str_has_suffix(text, suffix);
    text[strlen(text) - (has ? strlen(suffix) : 0)] = '\0';
    return has;
}

static bool unwrap(char **text, const char *opening, const char *closing)
{
    bool is_wrapped = g_str_has_prefix(*text, opening) && strip_suffix(*text + 1, closing);
    *text += is_wrapped ? strlen(opening) : 0;
    return is_wrapped;
}

static bool parse_named_register(const char *text, AsmOperand *operand)
{
    static const struct {
        const char *name;
        unsigned first, count;
    } names[] = {{"vcc", SGPR_VCC, 2},
                 {"exec", SGPR_EXEC, 2},
                 {"m0", SGPR_M0, 1},
                 {"null", SGPR_ZERO, 2},
                 {"flat_scratch", SGPR_FLAT_SCRATCH, 2},
                 {"xnack_mask", SGPR_XNACK_MASK, 2},
                 {"src_shared_base", SGPR_LOCAL_BASE, 2},
                 {"src_private_base", SGPR_PRIVATE_BASE, 2},
                 {"src_scc", SGPR_SCC, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *rest =
            g_str_has_prefix(text, names[i].name) ? text + strlen(names[i].name) : "?";
        if (*rest && !g_str_equal(rest, "_lo") && !g_str_equal(rest, "_hi"))
            continue;
        operand->first = names[i].first + g_str_equal(rest, "_hi");
        operand->count = *rest ? 1 : names[i].count;
        return true;
    }
    return false;
}

static bool take(const char **at, const char *wanted)
{
    bool found = g_str_has_prefix(*at, wanted);
    *at += found ? strlen(wanted) : 0;
    return found;
}

static bool take_register_number(const char **at, unsigned *number)
{
    if (!g_ascii_isdigit(**at))
        return false;
    unsigned long found = strtoul(*at, (char **)at, 10);
    *number = found;
    return found <= UINT8_MAX;
}

// "3", "[3]" or "[0:3]".
static bool take_register_numbers(const char **at, unsigned *first, unsigned *last)
{
    bool is_range = take(at, "[");
    if (!take_register_number(at, first))
        return false;
    *last = *first;
    return !is_range ||
           ((!take(at, ":") || take_register_number(at, last)) && take(at, "]") && *first <= *last);
}

// "v3", "v3.h" or "s[0:3]".
static OperandKind parse_register(const char *text, AsmOperand *operand)
{
    const char *at = text;
    bool is_trap = take(&at, "ttmp");
    bool is_numbered = is_trap || take(&at, "s") || take(&at, "v") || take(&at, "a");
    unsigned first, last;
    if (!is_numbered || !take_register_numbers(&at, &first, &last))
        return parse_named_register(text, operand) ? OPERAND_SGPR : OPERAND_OTHER;
    operand->first = first + (is_trap ? SGPR_TRAP : 0);
    operand->count = last - first + 1;
    operand->half = take(&at, ".l") ? HALF_LOW : take(&at, ".h") ? HALF_HIGH : HALF_NONE;
    if (*at)
        return OPERAND_OTHER;
    return *text == 'v' ? OPERAND_VGPR : *text == 'a' ? OPERAND_AGPR : OPERAND_SGPR;
}

static OperandKind parse_number(const char *text, AsmOperand *operand)
{
    char *end;
    if (strchr(text, '.')) {
        operand->real = g_ascii_strtod(text, &end);
        return *end ? OPERAND_OTHER : OPERAND_FLOAT;
    }
    operand->integer = (int64_t)g_ascii_strtoull(text, &end, 0);
    return *end ? OPERAND_OTHER : strchr(text, 'x') ? OPERAND_LITERAL : OPERAND_INLINE;
}

AsmOperand statement_parse_operand(char *text)
{
    AsmOperand operand = {0};
    operand.negated = unwrap(&text, "neg(", ")") ||
                      (*text == '-' && !g_ascii_isdigit(text[1]) && unwrap(&text, "-", ""));
    operand.absolute = unwrap(&text, "|", "|");
    operand.sign_extended = unwrap(&text, "sext(", ")");
    unwrap(&text, "lit(", ")");
    operand.kind = !*text                                ? OPERAND_OTHER
                   : g_str_equal(text, "off")            ? OPERAND_OFF
                   : g_ascii_isdigit(text[*text == '-']) ? parse_number(text, &operand)
                                                         : parse_register(text, &operand);
    return operand;
}

static void parse_mnemonic(char *text, Statement *statement)
{
    statement->is_dpp = strip_suffix(text, "_dpp");
    statement->is_sdwa = strip_suffix(text, "_sdwa");
    strip_suffix(text, "_e32");
    strip_suffix(text, "_e64");
    if (g_str_has_prefix(text, "v_dual_"))
        *(text += strlen("_dual")) = 'v';
    statement->mnemonic = text;
}

// Only commas tell an operand from a modifier.
bool statement_parse(char *text, Statement *statement)
{
    *statement = (Statement){0};
    char *rest = cut_at(text, ' '), *modifiers = NULL;
    parse_mnemonic(text, statement);
    for (char *piece; (piece = rest);) {
        if (statement->operand_count == MAX_ASM_OPERANDS)
            return false;
        rest = cut_at(piece, ',');
        modifiers = rest ? NULL : cut_at(piece, ' ');
        statement->operands[statement->operand_count++] = statement_parse_operand(piece);
    }
    for (char *piece; (piece = modifiers);) {
        if (statement->modifier_count == MAX_ASM_MODIFIERS)
            return false;
        modifiers = cut_at(piece, ' ');
        const char *value = cut_at(piece, ':');
        statement->modifiers[statement->modifier_count++] =
            (AsmModifier){piece, value ? value : ""};
    }
    return true;
}

const char *statement_take(Statement *statement, const char *name)
{
    for (unsigned i = 0; i < statement->modifier_count; i++) {
        if (g_str_equal(statement->modifiers[i].name, name)) {
            statement->modifiers[i].is_taken = true;
            return statement->modifiers[i].value;
        }
    }
    return NULL;
}

int64_t statement_take_number(Statement *statement, const char *name)
{
    const char *value = statement_take(statement, name);
    return value ? g_ascii_strtoll(value, NULL, 0) : 0;
}

unsigned statement_take_bits(Statement *statement, const char *name, unsigned otherwise)
{
    const char *value = statement_take(statement, name);
    unsigned bits = 0;
    for (size_t i = 0; value && 2 * i + 1 < strlen(value); i++)
        bits |= (value[2 * i + 1] == '1') << i;
    return value ? bits : otherwise;
}

bool statement_take_any(Statement *statement, const char *names)
{
    bool any = false;
    for (unsigned i = 0; i < statement->modifier_count; i++) {
        AsmModifier *modifier = &statement->modifiers[i];
        if (words_contain(names, modifier->name, strlen(modifier->name)))
            any = modifier->is_taken = true;
    }
    return any;
}

bool statement_is_all_taken(const Statement *statement)
{
    for (unsigned i = 0; i < statement->modifier_count; i++)
        if (!statement->modifiers[i].is_taken)
            return false;
    return true;
}
