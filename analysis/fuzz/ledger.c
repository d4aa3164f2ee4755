#include "analysis/fuzz/ledger.h"

#include <inttypes.h>

// Far beyond any campaign, and small enough for sums over all shards.
#define MAX_COUNT ((json_int_t)1 << 46)

typedef struct {
    const char *name;
    enum { FIELD_COUNT, FIELD_TEXT, FIELD_TRAITS } type;
    size_t offset;
    bool is_optional; // release 0.1.0 did not write it
} Field;

#define FIELD(owner, name, type) {#name, FIELD_##type, offsetof(owner, name)}
#define OPTIONAL(owner, name, type) {#name, FIELD_##type, offsetof(owner, name), true}

static const Field ledger_fields[] = {
    FIELD(Ledger, shard, COUNT),        FIELD(Ledger, shard_count, COUNT),
    FIELD(Ledger, next, COUNT),         FIELD(Ledger, next_hit, COUNT),
    FIELD(Ledger, kernels, COUNT),      FIELD(Ledger, kernels_when_shrunk, COUNT),
    FIELD(Ledger, inconclusive, COUNT), FIELD(Ledger, doubt, TEXT),
    OPTIONAL(Ledger, changed, COUNT),   OPTIONAL(Ledger, uncounted, COUNT),
    OPTIONAL(Ledger, known, COUNT),     {NULL}};

static const Field group_fields[] = {FIELD(Group, kind, TEXT),
                                     FIELD(Group, symptom, TEXT),
                                     FIELD(Group, pass, TEXT),
                                     FIELD(Group, traits, TRAITS),
                                     FIELD(Group, needs, TRAITS),
                                     FIELD(Group, count, COUNT),
                                     FIELD(Group, count_when_shrunk, COUNT),
                                     FIELD(Group, file, TEXT),
                                     FIELD(Group, options, TEXT),
                                     FIELD(Group, message, TEXT),
                                     FIELD(Group, instructions, COUNT),
                                     OPTIONAL(Group, known_bug, TEXT),
                                     OPTIONAL(Group, fingerprint, TEXT),
                                     OPTIONAL(Group, essences, TEXT),
                                     OPTIONAL(Group, similar, TEXT),
                                     {NULL}};

void group_free(void *group)
{
    for (const Field *field = group_fields; field->name; field++)
        if (field->type == FIELD_TEXT)
            g_free(G_STRUCT_MEMBER(char *, group, field->offset));
    g_free(group);
}

Group *group_copy(const Group *group)
{
    Group *copy = g_memdup2(group, sizeof *group);
    for (const Field *field = group_fields; field->name; field++)
        if (field->type == FIELD_TEXT)
            G_STRUCT_MEMBER(char *, copy, field->offset) =
                g_utf8_make_valid(G_STRUCT_MEMBER(char *, group, field->offset), -1);
    return copy;
}

Ledger *ledger_new(json_t *settings, uint64_t shard, uint64_t shard_count)
{
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){json_incref(settings),
                       shard,
                       shard_count,
                       .doubt = g_strdup(""),
                       .groups = g_ptr_array_new_with_free_func(group_free),
                       .novelties = g_array_new(false, false, sizeof(Novelty))};
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    if (!ledger)
        return;
    json_decref(ledger->settings);
    g_ptr_array_unref(ledger->groups);
    g_array_unref(ledger->novelties);
    g_free(ledger->doubt);
    g_free(ledger);
}

bool ledger_add_feature(Ledger *ledger, uint16_t feature)
{
    bool is_new = !(ledger->features[feature / 8] >> feature % 8 & 1);
    ledger->features[feature / 8] |= 1 << feature % 8;
    return is_new;
}

void ledger_merge(Ledger *total, const Ledger *shard)
{
    total->kernels += shard->kernels;
    total->inconclusive += shard->inconclusive;
    total->changed += shard->changed;
    total->uncounted += shard->uncounted;
    total->known += shard->known;
    total->seconds += shard->seconds;
    if (!*total->doubt) {
        g_free(total->doubt);
        total->doubt = g_strdup(shard->doubt);
    }
    for (FuzzTrait trait = 0; trait < TRAIT_COUNT; trait++)
        total->coverage[trait] += shard->coverage[trait];
    for (guint i = 0; i < shard->groups->len; i++)
        ledger_add(total, shard->groups->pdata[i]);
}

json_t *traits_json(FuzzTraits traits)
{
    json_t *names = json_array();
    for (FuzzTrait trait = 0; trait < TRAIT_COUNT; trait++)
        if (traits >> trait & 1)
            json_array_append_new(names, json_string(trait_name(trait)));
    return names;
}

json_t *coverage_json(const Ledger *ledger)
{
    json_t *object = json_object();
    for (FuzzTrait trait = 0; trait < TRAIT_COUNT; trait++)
        json_object_set_new(object, trait_name(trait), json_integer(ledger->coverage[trait]));
    return object;
}

static json_t *write_fields(json_t *object, const Field *fields, const void *owner)
{
    for (const Field *field = fields; field->name; field++) {
        const void *member = (const char *)owner + field->offset;
        json_object_set_new(object, field->name,
                            field->type == FIELD_TEXT ? json_string(*(char *const *)member)
                            : field->type == FIELD_TRAITS
                                ? traits_json(*(const FuzzTraits *)member)
                                : json_integer(*(const uint64_t *)member));
    }
    return object;
}

static void write_feedback(json_t *object, const Ledger *ledger)
{
    g_autoptr(GString) novelties = g_string_new(NULL);
    for (guint i = 0; i < ledger->novelties->len; i++) {
        const Novelty *novelty = &g_array_index(ledger->novelties, Novelty, i);
        g_string_append_printf(novelties, "%s%" PRIu64 ":%" PRIu64, i ? " " : "", novelty->number,
                               novelty->origin);
    }
    g_autofree char *features =
        novelties->len ? g_base64_encode(ledger->features, sizeof ledger->features) : NULL;
    if (features)
        json_object_update_new(
            object, json_pack("{ss ss}", "features", features, "novelties", novelties->str));
}

char *ledger_print(const Ledger *ledger)
{
    json_t *groups = json_array();
    for (guint i = 0; i < ledger->groups->len; i++)
        json_array_append_new(groups,
                              write_fields(json_object(), group_fields, ledger->groups->pdata[i]));
    json_t *object = json_pack("{si sO}", "format", LEDGER_FORMAT, "settings", ledger->settings);
    write_fields(object, ledger_fields, ledger);
    json_object_update_new(object, json_pack("{sf so so}", "seconds", ledger->seconds, "coverage",
                                             coverage_json(ledger), "groups", groups));
    write_feedback(object, ledger);
    char *text = json_dumps(object, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    json_decref(object);
    return text;
}

static bool read_count(const json_t *value, uint64_t *count)
{
    *count = json_integer_value(value);
    return json_is_integer(value) && *count <= MAX_COUNT;
}

// A later wavesim may know more traits.
static bool read_traits(const json_t *names, FuzzTraits *traits)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        *traits |= trait_named(json_string_value(json_array_get(names, i)));
    return json_is_array(names);
}

// Returns the name of a field that is missing or wrong, or NULL.
static const char *read_fields(const json_t *object, const Field *fields, void *owner)
{
    for (const Field *field = fields; field->name; field++) {
        const json_t *value = json_object_get(object, field->name);
        void *member = (char *)owner + field->offset;
        bool is_left_out = !value && field->is_optional;
        if (field->type == FIELD_TEXT) {
            g_free(*(char **)member);
            if (!(*(char **)member = g_strdup(is_left_out ? "" : json_string_value(value))))
                return field->name;
        } else if (!is_left_out && !(field->type == FIELD_COUNT ? read_count(value, member)
                                                                : read_traits(value, member))) {
            return field->name;
        }
    }
    return NULL;
}

static const char *read_groups(const json_t *groups, Ledger *ledger)
{
    for (size_t i = 0; i < json_array_size(groups); i++) {
        Group *group = g_new0(Group, 1);
        g_ptr_array_add(ledger->groups, group);
        const char *wrong = read_fields(json_array_get(groups, i), group_fields, group);
        if (wrong || strchr(group->file, '/') || strchr(group->similar, '/'))
            return wrong ? wrong : "file";
    }
    return json_is_array(groups) ? NULL : "groups";
}

static bool read_novelty(const char *text, Ledger *ledger)
{
    g_auto(GStrv) numbers = g_strsplit(text, ":", -1);
    GArray *list = ledger->novelties;
    uint64_t least = list->len ? g_array_index(list, Novelty, list->len - 1).number : 0;
    Novelty novelty;
    if (g_strv_length(numbers) != 2 ||
        !g_ascii_string_to_unsigned(numbers[0], 10, least, MAX_COUNT, &novelty.number, NULL) ||
        !g_ascii_string_to_unsigned(numbers[1], 10, 0, novelty.number, &novelty.origin, NULL))
        return false;
    g_array_append_val(list, novelty);
    return true;
}

static const char *read_feedback(const json_t *object, Ledger *ledger)
{
    const char *features = json_string_value(json_object_get(object, "features"));
    const char *novelties = json_string_value(json_object_get(object, "novelties"));
    gsize size = 0;
    g_autofree guchar *bytes = features ? g_base64_decode(features, &size) : NULL;
    if (features && size != sizeof ledger->features)
        return "features";
    if (features)
        memcpy(ledger->features, bytes, size);
    g_auto(GStrv) items = g_strsplit(novelties ? novelties : "", " ", -1);
    for (char **item = items; *item; item++)
        if (!read_novelty(*item, ledger))
            return "novelties";
    return NULL;
}

static const char *read_ledger(const json_t *object, Ledger *ledger)
{
    const char *wrong = read_fields(object, ledger_fields, ledger);
    if (wrong || !json_is_object(ledger->settings))
        return wrong ? wrong : "settings";
    if (!ledger->shard || ledger->shard > ledger->shard_count || ledger->shard_count > MAX_SHARDS)
        return "shard";
    if (ledger->inconclusive > ledger->kernels || ledger->kernels_when_shrunk > ledger->kernels)
        return "kernels";
    const json_t *seconds = json_object_get(object, "seconds");
    ledger->seconds = json_number_value(seconds);
    if (!json_is_number(seconds) || ledger->seconds < 0 || ledger->seconds > (double)MAX_COUNT)
        return "seconds";
    for (FuzzTrait trait = 0; trait < TRAIT_COUNT; trait++) {
        const json_t *count =
            json_object_get(json_object_get(object, "coverage"), trait_name(trait));
        if (count && !read_count(count, &ledger->coverage[trait]))
            return "coverage";
    }
    if (!json_object_get(object, "changed"))
        ledger->uncounted = ledger->kernels;
    wrong = read_feedback(object, ledger);
    return wrong ? wrong : read_groups(json_object_get(object, "groups"), ledger);
}

Ledger *ledger_parse(const char *path, const void *bytes, size_t size, GError **error)
{
    json_error_t cause;
    json_auto_t *object = json_loadb(size ? bytes : "", size, 0, &cause);
    if (!object) {
        error_fail(error, ERROR_INPUT, "%s:%d:%d: the campaign's file is damaged: %s", path,
                   cause.line, cause.column, cause.text);
        return NULL;
    }
    json_int_t format = json_integer_value(json_object_get(object, "format"));
    if (format > LEDGER_FORMAT) {
        error_fail(error, ERROR_INPUT,
                   "%s: a newer wavesim wrote this campaign in format %lld; this one "
                   "reads format %d",
                   path, format, LEDGER_FORMAT);
        return NULL;
    }
    g_autoptr(Ledger) ledger = ledger_new(json_object_get(object, "settings"), 0, 0);
    const char *wrong = format == LEDGER_FORMAT ? read_ledger(object, ledger) : "format";
    if (!wrong)
        return g_steal_pointer(&ledger);
    error_fail(error, ERROR_INPUT, "%s: the campaign's file is damaged: \"%s\" is missing or wrong",
               path, wrong);
    return NULL;
}
