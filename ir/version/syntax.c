#include "ir/version/syntax.h"

#include "ir/version/api.h"

typedef enum {
    TOKEN_OTHER = 1,
    TOKEN_FLOAT_TYPE,
    TOKEN_FLOAT_BITS,
    TOKEN_FLOAT,
    TOKEN_DENORMALS,
    TOKEN_HINT,
    TOKEN_ALIGNMENT,
    TOKEN_TARGET_MEMORY,
    TOKEN_FLAGGED_CAST,
} TokenKind;

#define FLAGGED_DOMAIN "(\n(!\\d+) = distinct !\\{\\2), i1 (?:true|false)"
#define END "(?![-\\w$.:])"

// One group for each TokenKind. The last alternative passes over any other word whole.
static const char token_pattern[] =
    "(\"[^\"]*+\"|;[^\n]*+|[%@!$][-\\w$.\\\\]++)"
    "|(half|bfloat|float|double|fp128)" END "|f0x([[:xdigit:]]++)" END
    "|([-+](?:inf|qnan|s?nan\\(0x[[:xdigit:]]++\\))|[-+]?\\d++\\.\\d*+(?:[eE][-+]?\\d++)?"
    "|[-+]?0x[[:xdigit:]]++\\.[[:xdigit:]]*+[pP][-+]?\\d++)" END
    "|denormal_fpenv\\(([a-z|,: ]*+)\\)"
    "|(flatten|noipa|nooutline|nofreeobj|dead_on_return(?=\\())(?:\\(\\d++\\))?" END
    "|(prefalign\\(\\d++\\))"
    "|target_mem: (\\w++)"
    "|([su]itofp(?: (?:fast|nnan|ninf|nsz|arcp|contract|afn|reassoc|nneg))++)" END "|[-\\w$.]++";

typedef struct {
    LLVMContextRef context;
    LLVMTypeRef type; // the last float type named, which is that of the next literal
    unsigned width;
} Respelling;

static void note_type(Respelling *state, const char *name)
{
    static const struct {
        const char *name;
        LLVMTypeRef (*make)(LLVMContextRef context);
        unsigned width;
    } types[] = {{"half", LLVMHalfTypeInContext, 16},
                 {"bfloat", LLVMBFloatTypeInContext, 16},
                 {"float", LLVMFloatTypeInContext, 32},
                 {"double", LLVMDoubleTypeInContext, 64},
                 {"fp128", LLVMFP128TypeInContext, 128}};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_equal(name, types[i].name))
            *state = (Respelling){state->context, types[i].make(state->context), types[i].width};
}

static void append_constant(GString *text, LLVMValueRef constant)
{
    char *printed = LLVMPrintValueToString(constant);
    g_string_append(text, strchr(printed, ' ') + 1);
    LLVMDisposeMessage(printed);
}

static bool append_bits(const Respelling *state, const char *digits, GString *text)
{
    if (!state->type || strlen(digits) * 4 != state->width)
        return false;
    LLVMTypeRef integer = LLVMIntTypeInContext(state->context, state->width);
    append_constant(text, LLVMConstBitCast(LLVMConstIntOfString(integer, digits, 16), state->type));
    return true;
}

static bool append_float(const Respelling *state, const char *literal, GString *text)
{
    if (!state->type)
        return false;
    g_autoptr(GString) spelling = g_string_new(literal + (*literal == '+'));
    g_string_replace(spelling, "qnan", "nan", 1);
    append_constant(text, LLVMConstRealOfString(state->type, spelling->str));
    return true;
}

// "preservesign|ieee, float: dynamic" becomes one string attribute for each of its parts.
static void append_denormals(const char *modes, GString *text)
{
    g_auto(GStrv) parts = g_strsplit(modes, ",", -1);
    for (char **part = parts; *part; part++) {
        char *colon = strchr(*part, ':');
        g_autoptr(GString) mode = g_string_new(g_strstrip(colon ? colon + 1 : *part));
        g_string_replace(mode, "|", ",", 0);
        g_string_replace(mode, "preservesign", "preserve-sign", 0);
        g_string_replace(mode, "positivezero", "positive-zero", 0);
        g_string_append_printf(text, " \"denormal-fp-math%s\"=\"%s\"", colon ? "-f32" : "",
                               mode->str);
    }
}

// False leaves the token as it is.
static bool respell_token(Respelling *state, TokenKind kind, const char *word, GString *text)
{
    switch (kind) {
    case TOKEN_FLOAT_TYPE: note_type(state, word); return false;
    case TOKEN_FLOAT_BITS: return append_bits(state, word, text);
    case TOKEN_FLOAT: return append_float(state, word, text);
    case TOKEN_DENORMALS: append_denormals(word, text); return true;
    // These only steer the optimizer. A string keeps their attribute group from becoming empty.
    case TOKEN_HINT: g_string_append_printf(text, "\"%s\"", word); return true;
    case TOKEN_ALIGNMENT: return true;
    case TOKEN_TARGET_MEMORY:
        g_string_append_printf(text, "target_mem0: %s, target_mem1: %s", word, word);
        return true;
    // Without its fast-math flags, it is defined for more values.
    case TOKEN_FLAGGED_CAST:
        g_string_append_printf(text, "%.6s%s", word, strstr(word, " nneg") ? " nneg" : "");
        return true;
    default: return false;
    }
}

static gboolean respell_match(const GMatchInfo *match, GString *text, void *state)
{
    int group = g_match_info_get_match_count(match) - 1;
    g_autofree char *word = g_match_info_fetch(match, group);
    if (!respell_token(state, (TokenKind)group, word, text)) {
        g_autofree char *token = g_match_info_fetch(match, 0);
        g_string_append(text, token);
    }
    return false;
}

// Groups: the line up to the call, the call up to its third argument, and that argument's value.
static gboolean widen_records(const GMatchInfo *match, GString *text, void *count)
{
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const char *value = parts[3];
    if (*value == '%') {
        unsigned number = ++*(unsigned *)count;
        g_string_append_printf(text,
                               "  %%wide.records.%u = zext i32 %s to i64 %s%si64 %%wide.records.%u",
                               number, value, parts[1], parts[2], number);
    } else if (*value == '-') {
        g_string_append_printf(text, "%s%si64 %u", parts[1], parts[2],
                               (uint32_t)strtol(value, NULL, 10));
    } else {
        g_string_append_printf(text, "%s%si64 %s", parts[1], parts[2], value);
    }
    return false;
}

// LLVM 24 lets make.buffer.rsrc take its number of records as an i32. Free with g_free.
static char *respell_resources(const char *text)
{
    g_autoptr(GRegex) call = g_regex_new(
        "^([^;\n]*?)(@llvm\\.amdgcn\\.make\\.buffer\\.rsrc\\.p\\d\\.p\\d\\.i32\\((?:[^,\n]*,){2} *)"
        "i32(?: noundef)? ?([^,\n]*)(?=,)",
        G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_eval(call, text, -1, 0, 0, widen_records, &(unsigned){0}, NULL);
}

// LLVM 24 says of each domain of alias scopes whether they are disjoint. That only promises more.
// Free with g_free.
static char *respell_domains(const char *text)
{
    g_autoptr(GRegex) domain = g_regex_new(FLAGGED_DOMAIN, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(domain, text, -1, 0, "\\1", 0, NULL);
}

static gpointer compile_newer_operands(G_GNUC_UNUSED gpointer unused)
{
    return g_regex_new(FLAGGED_DOMAIN "|\\.make\\.buffer\\.rsrc\\.p8\\.p\\d\\.i32\\(",
                       G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

bool ir_has_newer_operands(GBytes *text)
{
    static GOnce once = G_ONCE_INIT;
    const GRegex *forms = g_once(&once, compile_newer_operands, NULL);
    size_t size;
    const char *data = g_bytes_get_data(text, &size);
    return size && g_regex_match_full(forms, data, (gssize)size, 0, 0, NULL, NULL);
}

GBytes *ir_respell_newer_syntax(GBytes *text)
{
    if ((unsigned)IR_LLVM_MAJOR >= IR_NEWER_SYNTAX_MAJOR)
        return NULL;
    size_t size;
    const char *data = g_bytes_get_data(text, &size);
    g_autoptr(GRegex) tokens = g_regex_new(token_pattern, G_REGEX_RAW, 0, NULL);
    Respelling state = {LLVMContextCreate()};
    char *respelled =
        g_regex_replace_eval(tokens, data, (gssize)size, 0, 0, respell_match, &state, NULL);
    LLVMContextDispose(state.context);
    if (respelled && ir_has_newer_operands(text)) {
        g_autofree char *first = respelled, *second = respell_resources(first);
        respelled = second ? respell_domains(second) : NULL;
    }
    g_autoptr(GBytes) result = respelled ? g_bytes_new_take(respelled, strlen(respelled)) : NULL;
    return result && !g_bytes_equal(result, text) ? g_steal_pointer(&result) : NULL;
}

char *ir_find_newer_attribute(GBytes *text)
{
    size_t size;
    const char *data = g_bytes_get_data(text, &size);
    g_autoptr(GRegex) tokens = g_regex_new(token_pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(tokens, data, (gssize)size, 0, 0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        TokenKind kind = (TokenKind)(g_match_info_get_match_count(match) - 1);
        if (kind == TOKEN_DENORMALS || kind == TOKEN_HINT || kind == TOKEN_ALIGNMENT)
            return g_match_info_fetch(match, 0);
    }
    return NULL;
}

bool ir_has_older_attribute(GBytes *text)
{
    static const char name[] = "\"denormal-fp-math";
    size_t size;
    const char *data = g_bytes_get_data(text, &size);
    return size && memmem(data, size, name, strlen(name));
}
