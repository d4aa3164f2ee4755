// A few sentences in the author's terms. Of all the causes, only those are told that the source has
// a word for: variables, elements of memory and conditions.
#include "viz/explain/causes.h"

#include "ir/attributes.h"
#include "ir/position.h"
#include "sim/value/text.h"
#include "viz/record/stores.h"
#include "viz/record/words.h"
#include "viz/source/syntax.h"

enum { MAX_CAUSES = 2000, MAX_SENTENCES = 4 };

// What one sentence is about.
typedef struct {
    uint32_t step;
    char *term; // NULL for a branch without a condition in the source
    bool is_branch;
    unsigned lanes[2];
    LaneCell cells[2];
    const DebugVariable *variable; // that the term names, or NULL
    DifferenceCause entry; // the last way other than an operand by which the chain came here
} Topic;

typedef struct {
    Recording *recording;
    Listing *listing;
    GArray *topics;
    DifferenceCause entry;
    bool in_header; // the chain began there and has not left it, so its names count too
} Story;

static Topic *topic_at(const Story *story, guint index)
{
    return &g_array_index(story->topics, Topic, index);
}

// Takes the term. A variable that only passes its value on is told once.
static void add_topic(Story *story, Topic topic)
{
    for (guint i = 0; topic.term && !topic.is_branch && i < story->topics->len; i++) {
        const Topic *earlier = topic_at(story, i);
        if (!earlier->is_branch && g_str_equal(earlier->term, topic.term)) {
            g_free(topic.term);
            return;
        }
    }
    topic.entry = story->entry;
    story->entry = CAUSE_OPERAND;
    g_array_append_val(story->topics, topic);
}

static char *quote(const char *text)
{
    return text ? g_strdup_printf("`%s`", text) : NULL;
}

static Topic topic_of(const Cause *cause, char *term)
{
    return (Topic){cause->step,
                   term,
                   false,
                   {cause->lanes[0], cause->lanes[1]},
                   {cause->cells[0], cause->cells[1]}};
}

static void add_held(Story *story, Watch watch, Topic topic)
{
    Holding holding;
    watch_held(story->recording, watch, topic.step, &holding);
    for (int side = 0; side < 2; side++)
        topic.cells[side] = holding.cells[topic.lanes[side]];
    add_topic(story, topic);
}

// The instruction's integer may be wider than the variable, and differ only in the other bits.
static void add_variable(Story *story, const Cause *cause, const DebugVariable *variable)
{
    Topic topic = topic_of(cause, NULL);
    for (int side = 0; side < 2 && variable->width && variable->width <= 64; side++) {
        LaneCell *cell = &topic.cells[side];
        cell->digest &= low_bits(variable->width);
        g_strlcpy(cell->text,
                  lane_text(defined_lane(cell->digest), integer_type(variable->width),
                            variable->is_unsigned)
                      .text,
                  sizeof cell->text);
    }
    if (topic.cells[0].digest == topic.cells[1].digest)
        return;
    // A variable in memory is told where it was set, and not where it is read.
    const IrValue *value = step_value(story->recording, cause->step);
    bool is_read = story->topics->len && value->opcode == LLVMLoad &&
                   cause->kind == CAUSE_OPERAND &&
                   cause->operand->llvm != LLVMGetOperand(value->llvm, 0);
    topic.step = is_read ? stores_find(story->recording, cause->step, cause->lanes[0]) : topic.step;
    topic.term = quote(variable->name);
    topic.variable = variable;
    add_topic(story, topic);
}

static void add_topics(Story *story, const Cause *cause)
{
    const VizInstruction *instruction = story->recording->steps[cause->step].instruction;
    const DebugVariable *variable =
        debug_variable_of(story->listing->variables, instruction->value);
    bool is_users = listing_is_users(story->listing, instruction_position(instruction)),
         is_first = !story->topics->len;
    story->in_header =
        (is_first || story->in_header) && !is_users && !(variable && variable->is_users);
    g_autofree char *expression = describe_expression(story->listing, instruction);
    Topic topic = topic_of(cause, NULL);
    if ((topic.is_branch = !ir_value_has_result(instruction->value))) {
        topic.term = is_users || story->in_header ? quote(expression) : NULL;
        if (is_first || topic.term || is_users)
            add_held(story, (Watch){instruction}, topic);
        return;
    }
    if (variable && (variable->is_users || story->in_header))
        add_variable(story, cause, variable);
    if (expression && (is_users || story->in_header))
        add_topic(story, topic_of(cause, quote(expression)));
    if (!story->topics->len)
        add_topic(story, topic_of(cause, describe_value(instruction->value)));
}

// The step that a variable's difference comes from, or NO_STEP.
static uint32_t start_at_variable(Story *story, const DebugVariable *variable, uint32_t step,
                                  const unsigned lanes[2])
{
    Recording *recording = story->recording;
    add_held(
        story, (Watch){.variable = variable},
        (Topic){step, quote(variable->name), false, {lanes[0], lanes[1]}, .variable = variable});
    uint32_t a = topic_at(story, 0)->cells[0].step, b = topic_at(story, 0)->cells[1].step;
    Mask pair = lane_bit(lanes[0]) | lane_bit(lanes[1]);
    story->entry = a == b ? CAUSE_OPERAND : CAUSE_STORES;
    story->in_header = !variable->is_users;
    if (a != b)
        return causes_parting(recording, MAX(a, b), pair);
    const IrValue *at = step_value(recording, a);
    const Formula *formula = &debug_assignment(variable, at)->formula;
    for (unsigned i = 0; i < formula->operand_count; i++) {
        const IrValue *operand = ir_function_value(at->function, formula->operands[i]);
        Holding held = {0};
        if (operand)
            snapshots_held(recording, operand, a, pair, &held);
        if (!holding_differs(&held, lanes[0], lanes[1]))
            continue;
        a = held.cells[lanes[0]].step;
        b = held.cells[lanes[1]].step;
        story->entry = a == b ? CAUSE_OPERAND : CAUSE_ROUNDS;
        return a == b ? a : causes_parting(recording, MAX(a, b), pair);
    }
    return NO_STEP;
}

// The call in the user's file within which a step lies, or NULL.
static char *describe_call(const Story *story, uint32_t step)
{
    const VizInstruction *own = story->recording->steps[step].instruction,
                         *call = own->line ? own : visit_at(story->recording, step)->caller;
    const SourceText *text = story->listing->source;
    TokenRange range =
        call && call->has_position
            ? source_call_at(text, source_token_at(text, ir_source_position(call->value)))
            : (TokenRange){0};
    return range.first < range.end ? source_quote(text, range) : NULL;
}

static const char *name_origin(const IrValue *value, DifferenceCause kind)
{
    size_t length;
    const char *name = value->opcode == LLVMCall ? ir_intrinsic_name(value->llvm, &length) : NULL;
    return kind == CAUSE_ROUTE ? "other lanes"
           : value->opcode == LLVMAtomicRMW || value->opcode == LLVMAtomicCmpXchg
               ? "the order of atomic operations"
           : !name                                             ? NULL
           : g_str_has_prefix(name, "llvm.amdgcn.workitem.id") ? "the work-item's id"
           : g_str_has_prefix(name, "llvm.amdgcn.mbcnt")       ? "the lane's number"
                                                               : NULL;
}

// `last` is NULL if no cause was found.
static char *describe_origin(const Story *story, const Cause *last)
{
    DifferenceCause kind = last ? last->kind : story->entry;
    if (kind != CAUSE_ROUTE && kind != CAUSE_SOURCE)
        return g_strdup(kind == CAUSE_OPERAND ? "" : ", because they went different ways before");
    const char *origin = name_origin(step_value(story->recording, last->step), kind);
    g_autofree char *call = describe_call(story, last->step),
                    *end = origin ? NULL : cause_describe_end(story->recording, last);
    return origin && call && !story->in_header
               ? g_strdup_printf(", because it comes from `%s`, which depends on %s", call, origin)
           : origin ? g_strdup_printf(", because it depends on %s", origin)
           : end    ? g_strdup_printf(", because %s", end)
                    : g_strdup("");
}

static char *place_of(const Story *story, const Topic *topic)
{
    return describe_place(story->listing, story->recording->steps[topic->step].instruction,
                          step_line(story->recording, topic->step));
}

static char *describe_next(const Story *story, const Topic *next)
{
    g_autofree char *place = place_of(story, next);
    return !next->is_branch ? g_strdup_printf(", because %s differs", next->term)
           : next->entry == CAUSE_ROUNDS
               ? g_strdup_printf(", because they left the loop at %s in different rounds", place)
               : g_strdup_printf(", because they went different ways at %s", place);
}

// A variable's value may be made deep in a header, far from where it is declared.
static char *name_topic(const Story *story, const Topic *topic)
{
    const VizInstruction *instruction = story->recording->steps[topic->step].instruction;
    uint32_t line = topic->variable
                        ? listing_line_of_variable(story->listing, topic->variable, instruction)
                        : 0;
    g_autofree char *place = place_of(story, topic);
    return !topic->variable                    ? g_strdup_printf("%s (%s)", topic->term, place)
           : topic->variable->is_users && line ? g_strdup_printf("%s (line %u)", topic->term, line)
                                               : g_strdup(topic->term);
}

static void add_link(GArray *links, const Story *story, const Topic *topic, const char *because)
{
    g_autofree char *name = topic->term ? name_topic(story, topic) : place_of(story, topic);
    if (topic->term)
        links_add(links, topic->step, "%s is %s in lane %u and %s in lane %u%s", name,
                  topic->cells[0].text, topic->lanes[0], topic->cells[1].text, topic->lanes[1],
                  because);
    else
        links_add(links, topic->step, "The branch at %s parts lanes %u and %u%s", name,
                  topic->lanes[0], topic->lanes[1], because);
}

static void clear_topic(void *topic)
{
    g_free(((Topic *)topic)->term);
}

void explain_in_source(GArray *links, Recording *recording, Watch watch, uint32_t step,
                       const unsigned lanes[2])
{
    g_autoptr(GArray) topics = g_array_new(false, false, sizeof(Topic));
    g_array_set_clear_func(topics, clear_topic);
    Story story = {recording, recording_listing(recording), topics};
    if (watch.variable)
        step = start_at_variable(&story, watch.variable, step, lanes);
    g_autoptr(GArray) causes = causes_of(recording, step, lanes, MAX_CAUSES);
    const Cause *last = NULL;
    for (guint i = 0; i < causes->len; i++) {
        add_topics(&story, last = &g_array_index(causes, Cause, i));
        story.entry = last->kind == CAUSE_OPERAND ? story.entry : last->kind;
    }
    // What is left out lies between the others, so each sentence still holds.
    if (topics->len > MAX_SENTENCES)
        g_array_remove_range(topics, MAX_SENTENCES - 1, topics->len - MAX_SENTENCES);
    for (guint i = 0; i < topics->len; i++) {
        g_autofree char *because = i + 1 < topics->len
                                       ? describe_next(&story, topic_at(&story, i + 1))
                                       : describe_origin(&story, last);
        add_link(links, &story, topic_at(&story, i), because);
    }
}
