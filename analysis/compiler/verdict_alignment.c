// The list of the earlier LLVM is a pattern for the other, in which each upgraded call is a
// wildcard. It is matched once from each end, and only what both matches agree on is taken.
#include "analysis/compiler/verdict_alignment.h"

#include "ir/text.h"

typedef struct {
    const char *const *texts;
    uint32_t count;
} TextList;

// The local names in an instruction's first line, or NULL if one is a number: upgrading renumbers.
static char *local_names(const char *text)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const char *at = text_find_unquoted(text, "%\n"); *at == '%';
         at = text_find_unquoted(at, "%\n")) {
        if (g_ascii_isdigit(at[1]))
            return NULL;
        const char *end = text_find_unquoted(at, " ,()[]{}*\n");
        g_string_append_len(names, at, end - at);
        at = end;
    }
    return g_string_free(g_steal_pointer(&names), false);
}

// What follows the "@" of a called intrinsic, or NULL.
static const char *intrinsic_in(const char *text)
{
    g_autofree char *mnemonic = ir_mnemonic(text);
    const char *callee = g_str_equal(mnemonic, "call") ? text_find_unquoted(text, "@\n") : NULL;
    return callee && g_str_has_prefix(callee, "@llvm.") ? callee + 1 : NULL;
}

bool text_describes(const char *text, const IrValue *value)
{
    if (intrinsic_in(text))
        return value->opcode == LLVMAtomicRMW || intrinsic_in(ir_value_text(value));
    g_autofree char *theirs = ir_mnemonic(text);
    g_autofree char *ours = ir_mnemonic(ir_value_text(value));
    g_autofree char *their_names = local_names(text);
    g_autofree char *our_names = local_names(ir_value_text(value));
    return g_str_equal(theirs, ours) &&
           (!their_names || !our_names || g_str_equal(their_names, our_names));
}

// An upgrade may add or drop type suffixes.
static bool is_same_intrinsic(const char *left, const char *right)
{
    size_t length = MIN(strcspn(left, "("), strcspn(right, "("));
    return strncmp(left, right, length) == 0 && strchr(".(", left[length]) &&
           strchr(".(", right[length]);
}

// The length of the "%name" that an instruction defines; 0 if that is a number, or there is none.
static size_t result_name_length(const char *text)
{
    return text[0] == '%' && !g_ascii_isdigit(text[1]) ? text_find_unquoted(text, " ") - text : 0;
}

static bool have_one_name(const char *left, const char *right)
{
    size_t length = result_name_length(left);
    return length == result_name_length(right) && strncmp(left, right, length) == 0;
}

// Operands are not compared, since an upgraded call may have been folded to a constant.
static bool are_alike(const char *left, const char *right)
{
    const char *left_callee = intrinsic_in(left), *right_callee = intrinsic_in(right);
    if (left_callee || right_callee)
        return left_callee && right_callee && is_same_intrinsic(left_callee, right_callee);
    g_autofree char *left_mnemonic = ir_mnemonic(left);
    g_autofree char *right_mnemonic = ir_mnemonic(right);
    return g_str_equal(left_mnemonic, right_mnemonic) && have_one_name(left, right);
}

// The calls in `pattern` whose intrinsic is nowhere in `other`. Free with g_free.
static bool *find_upgraded(TextList pattern, TextList other)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < other.count; i++) {
        const char *callee = intrinsic_in(other.texts[i]);
        if (callee)
            g_hash_table_add(names, g_strndup(callee, strcspn(callee, "(") + 1));
    }
    g_autofree const char **called = (const char **)g_hash_table_get_keys_as_array(names, NULL);
    bool *upgraded = g_new(bool, pattern.count + 1);
    for (uint32_t i = 0; i < pattern.count; i++) {
        const char *callee = intrinsic_in(pattern.texts[i]);
        upgraded[i] = callee != NULL;
        for (const char **name = called; upgraded[i] && *name; name++)
            upgraded[i] = !is_same_intrinsic(callee, *name);
    }
    return upgraded;
}

// Wildcards take as little as they can. False if there is no match.
static bool match_from_end(TextList pattern, const bool *upgraded, TextList other, bool backwards,
                           uint32_t *places)
{
    uint32_t retry = NOT_LISTED, retry_place = 0;
    for (uint32_t done = 0, used = 0; done < pattern.count || used < other.count;) {
        uint32_t i = backwards ? pattern.count - 1 - done : done;
        uint32_t place = backwards ? other.count - 1 - used : used;
        if (done < pattern.count && upgraded[i]) {
            places[i] = NOT_LISTED;
            retry = ++done;
            retry_place = used;
        } else if (done < pattern.count && used < other.count &&
                   are_alike(pattern.texts[i], other.texts[place])) {
            places[i] = place;
            done++;
            used++;
        } else if (retry != NOT_LISTED && retry_place < other.count) {
            done = retry;
            used = ++retry_place;
        } else {
            return false;
        }
    }
    return true;
}

// The result of an upgraded call keeps its name. Without one, it is the last of what the call
// became, which is known if its neighbours are.
static uint32_t place_of_result(TextList pattern, TextList other, const uint32_t *places,
                                uint32_t call)
{
    if (result_name_length(pattern.texts[call])) {
        for (uint32_t i = 0; i < other.count; i++)
            if (have_one_name(pattern.texts[call], other.texts[i]))
                return i;
    }
    if (call + 1 == pattern.count || places[call + 1] == NOT_LISTED ||
        (call && places[call - 1] == NOT_LISTED))
        return NOT_LISTED;
    return places[call + 1] > (call ? places[call - 1] + 1 : 0) ? places[call + 1] - 1 : NOT_LISTED;
}

static bool match(TextList pattern, TextList other, uint32_t *places)
{
    g_autofree bool *upgraded = find_upgraded(pattern, other);
    g_autofree uint32_t *latest = g_new(uint32_t, pattern.count);
    if (!memchr(upgraded, true, pattern.count) ||
        !match_from_end(pattern, upgraded, other, false, places) ||
        !match_from_end(pattern, upgraded, other, true, latest))
        return false;
    for (uint32_t i = 0; i < pattern.count; i++)
        places[i] = places[i] == latest[i] ? places[i] : NOT_LISTED;
    for (uint32_t i = 0; i < pattern.count; i++)
        if (upgraded[i])
            places[i] = place_of_result(pattern, other, places, i);
    return true;
}

// The same, but with the place in `pattern` of each text of `other`.
static bool match_reversed(TextList pattern, TextList other, uint32_t *places)
{
    g_autofree uint32_t *in_other = g_new(uint32_t, pattern.count);
    if (!match(pattern, other, in_other))
        return false;
    for (uint32_t i = 0; i < other.count; i++)
        places[i] = NOT_LISTED;
    for (uint32_t i = 0; i < pattern.count; i++)
        if (in_other[i] != NOT_LISTED)
            places[in_other[i]] = i;
    return true;
}

bool align_instructions(const IrBlock *block, const char *const *listed, uint32_t listed_count,
                        uint32_t *positions)
{
    uint32_t count = block->instruction_count;
    bool in_step = count == listed_count;
    for (uint32_t i = 0; in_step && i < count; i++) {
        in_step = text_describes(listed[i], &block->instructions[i]);
        positions[i] = i;
    }
    if (in_step)
        return true;
    g_autofree const char **texts = g_new(const char *, count);
    for (uint32_t i = 0; i < count; i++)
        texts[i] = ir_value_text(&block->instructions[i]);
    TextList ours = {texts, count}, theirs = {listed, listed_count};
    // Upgrades mostly add instructions, so the shorter list is tried as the pattern first.
    if (count <= listed_count)
        return match(ours, theirs, positions) || match_reversed(theirs, ours, positions);
    return match_reversed(theirs, ours, positions) || match(ours, theirs, positions);
}
