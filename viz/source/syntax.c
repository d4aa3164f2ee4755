#include "viz/source/syntax.h"

#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>="
#define ENDS_OPERAND "; , { } return else " ASSIGNMENTS
#define MEMBER_OPERATORS ". -> ::"

// Deeper statements and longer conditions are left unread. No search goes further than such a
// condition could, so the time stays linear.
enum { MAX_NESTING = 500, MAX_CONDITION_TOKENS = 500 };

// The token after one, or after the bracket that closes it.
static uint32_t after(const SourceText *text, uint32_t token)
{
    return token < text->tokens->len ? MAX(source_token(text, token)->partner, token) + 1 : token;
}

// From `token` on, the first of `stops` or unpaired closing bracket, outside other brackets.
static uint32_t find_right(const SourceText *text, uint32_t token, const char *stops)
{
    for (unsigned steps = 0;
         steps <= MAX_CONDITION_TOKENS && token < text->tokens->len &&
         !source_token_is(text, token, stops) && !source_token_is(text, token, ") ] }");
         steps++)
        token = after(text, token);
    return token;
}

// The mirror image: the token after the stop.
static uint32_t find_left(const SourceText *text, uint32_t end, const char *stops)
{
    for (unsigned steps = 0;
         steps <= MAX_CONDITION_TOKENS && end && !source_token_is(text, end - 1, stops) &&
         !source_token_is(text, end - 1, "( [ {");
         steps++) {
        uint32_t start = MIN(source_token(text, end - 1)->partner, end - 1);
        if (source_token_is(text, start - 1, "if for while") && start != end - 1)
            break;
        end = start;
    }
    return end;
}

static uint32_t parentheses_of(const SourceText *text, uint32_t keyword)
{
    return keyword + 1 + source_token_is(text, keyword + 1, "constexpr");
}

static uint32_t statement_end(const SourceText *text, uint32_t start, unsigned depth)
{
    if (source_token_is(text, start, "{"))
        return after(text, start);
    if (depth < MAX_NESTING && source_token_is(text, start, "if for while switch")) {
        uint32_t end = statement_end(text, after(text, parentheses_of(text, start)), depth + 1);
        return source_token_is(text, start, "if") && source_token_is(text, end, "else")
                   ? statement_end(text, end + 1, depth + 1)
                   : end;
    }
    if (depth < MAX_NESTING && source_token_is(text, start, "do"))
        start = statement_end(text, start + 1, depth + 1);
    uint32_t end = find_right(text, start, ";");
    return end + source_token_is(text, end, ";");
}

// The first token of the last statement in a body.
static uint32_t last_statement(const SourceText *text, TokenRange body)
{
    uint32_t last = body.first;
    for (uint32_t at = last + 1, next; source_token_is(text, body.first, "{") && at + 1 < body.end;
         at = MAX(next, at + 1)) {
        last = at;
        next = statement_end(text, at, 0);
    }
    return last;
}

// The optimizer leaves nothing of a jump, so the code that it skips stands for the `else`.
static Choice read_if(const SourceText *text, uint32_t keyword)
{
    uint32_t open = parentheses_of(text, keyword), body = after(text, open),
             end = statement_end(text, body, 0);
    Choice choice = {CHOICE_PLAIN, {keyword, body}, {open + 1, body - 1}, {body, end}};
    uint32_t last = last_statement(text, choice.when_true);
    if (source_token_is(text, end, "else"))
        choice.when_false = (TokenRange){end + 1, statement_end(text, end + 1, 0)};
    else if (source_token_is(text, last, "return"))
        choice.when_false = (TokenRange){end, text->tokens->len};
    else if (source_token_is(text, last, "break continue goto"))
        choice.when_false = (TokenRange){end, find_right(text, end, "")};
    choice.kind = source_token_is(text, last, "break") ? CHOICE_BREAK : CHOICE_PLAIN;
    return choice;
}

static Choice read_loop(const SourceText *text, uint32_t keyword)
{
    uint32_t body = after(text, keyword + 1), first = find_right(text, keyword + 2, ";");
    TokenRange condition = {keyword + 2, body - 1};
    if (source_token_is(text, first, ";"))
        condition = (TokenRange){first + 1, find_right(text, first + 1, ";")};
    return (Choice){CHOICE_LOOP,
                    {keyword, condition.end},
                    condition,
                    {condition.end, statement_end(text, body, 0)}};
}

// Its branch stands at the end of the body.
static Choice read_do(const SourceText *text, uint32_t keyword)
{
    uint32_t tail = statement_end(text, keyword + 1, 0), end = after(text, tail + 1);
    return (Choice){CHOICE_LOOP, {tail - 1, end}, {tail + 2, end - 1}, {keyword, tail}};
}

static Choice read_conditional(const SourceText *text, uint32_t mark)
{
    uint32_t first = find_left(text, mark, ENDS_OPERAND " ? :"), colon = mark;
    for (int open = 1; open > 0 && open <= MAX_NESTING && source_token_is(text, colon, "? :");) {
        colon = find_right(text, colon + 1, "? : ;");
        open += source_token_is(text, colon, "?") ? 1 : -1;
    }
    return (Choice){CHOICE_PLAIN,
                    {first, mark + 1},
                    {first, mark},
                    {mark + 1, colon},
                    {colon + 1, find_right(text, colon + 1, "; ,")}};
}

static Choice read_logical(const SourceText *text, uint32_t sign)
{
    bool is_and = source_token_is(text, sign, "&&");
    uint32_t first = find_left(text, sign, is_and ? ENDS_OPERAND " ? : ||" : ENDS_OPERAND " ? :");
    TokenRange right = {sign + 1,
                        find_right(text, sign + 1, is_and ? "; , ? : || &&" : "; , ? : ||")},
               none = {0};
    return (Choice){CHOICE_PLAIN,
                    {first, sign + 1},
                    {first, sign},
                    is_and ? right : none,
                    is_and ? none : right};
}

static int by_size_of_head(const void *left, const void *right)
{
    TokenRange a = ((const Choice *)left)->head, b = ((const Choice *)right)->head;
    return (int)(a.end - a.first) - (int)(b.end - b.first);
}

static GArray *read_choices(const SourceText *text)
{
    static const struct {
        const char *words;
        Choice (*read)(const SourceText *text, uint32_t token);
    } readers[] = {{"if", read_if},
                   {"for while", read_loop},
                   {"do", read_do},
                   {"?", read_conditional},
                   {"&& ||", read_logical}};
    GArray *choices = g_array_new(false, false, sizeof(Choice));
    for (uint32_t token = 0; token < text->tokens->len; token++) {
        for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
            Choice choice = source_token_is(text, token, readers[i].words)
                                ? readers[i].read(text, token)
                                : (Choice){0};
            if (choice.condition.first < choice.condition.end &&
                choice.condition.end <= text->tokens->len &&
                choice.condition.end - choice.condition.first <= MAX_CONDITION_TOKENS)
                g_array_append_val(choices, choice);
        }
    }
    g_array_sort(choices, by_size_of_head);
    return choices;
}

GPtrArray *source_choices_at(SourceText *text, uint32_t token)
{
    if (!text->choices)
        text->choices = read_choices(text);
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < text->choices->len; i++)
        if (token_range_has(g_array_index(text->choices, Choice, i).head, token))
            g_ptr_array_add(found, &g_array_index(text->choices, Choice, i));
    return found;
}

// The start of the postfix expression whose last token is `last`.
static uint32_t postfix_start(const SourceText *text, uint32_t last)
{
    for (;;) {
        uint32_t start = MIN(source_token(text, last)->partner, last);
        bool follows_operand = start != last && (source_token_is_name(text, start - 1) ||
                                                 source_token_is(text, start - 1, "] )"));
        if (follows_operand && !source_token_is(text, start - 1, "return else if while for"))
            last = start - 1;
        else if (start >= 2 && source_token_is(text, start - 1, MEMBER_OPERATORS))
            last = start - 2;
        else
            return start;
    }
}

// Where the postfix expression that starts at a token ends, and its last two subscripts.
typedef struct {
    uint32_t end, last_subscript, earlier_subscript;
} PostfixEnds;

static PostfixEnds postfix_ends(const SourceText *text, uint32_t start)
{
    PostfixEnds ends = {after(text, start), start + 1, start + 1};
    for (;;) {
        if (source_token_is(text, ends.end, "[")) {
            ends.earlier_subscript = ends.last_subscript;
            ends.last_subscript = ends.end = after(text, ends.end);
        } else if (source_token_is(text, ends.end, MEMBER_OPERATORS) &&
                   source_token_is_name(text, ends.end + 1)) {
            ends.end += 2;
        } else {
            return ends;
        }
    }
}

TokenRange source_operand_at(const SourceText *text, uint32_t token, bool is_pointer)
{
    if (token == NO_TOKEN || !token)
        return (TokenRange){0};
    bool follows_operand =
        source_token_is_name(text, token - 1) || source_token_is(text, token - 1, "]");
    if (source_token_is(text, token, "++ -- " ASSIGNMENTS) && follows_operand) {
        uint32_t start = postfix_start(text, token - 1);
        return (TokenRange){start - source_token_is(text, start - 1, "*"), token};
    }
    if (source_token_is(text, token, "* ++ --") && !follows_operand)
        return (TokenRange){token + !source_token_is(text, token, "*"),
                            postfix_ends(text, token + 1).end};
    if (!source_token_is_name(text, token) || source_token_is(text, token + 1, "( <"))
        return (TokenRange){0};
    if (source_token_is(text, token - 1, ". ->"))
        return (TokenRange){postfix_start(text, token), token + 1};
    PostfixEnds ends = postfix_ends(text, token);
    return (TokenRange){token, is_pointer && ends.earlier_subscript > token + 1
                                   ? ends.earlier_subscript
                                   : ends.last_subscript};
}

TokenRange source_call_at(const SourceText *text, uint32_t token)
{
    if (!source_token_is_name(text, token))
        return (TokenRange){0};
    uint32_t end = postfix_ends(text, token).end;
    return (TokenRange){postfix_start(text, token),
                        source_token_is(text, end, "(") ? after(text, end) : end};
}
