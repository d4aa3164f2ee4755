#include "analysis/check/diff/guilt.h"

#include "analysis/check/diff/pair.h"
#include "analysis/check/pipeline.h"

#include <errno.h>

const Transformed *inquiry_prefix(Inquiry *inquiry, unsigned count, GError **error)
{
    Transformed *prefix = &inquiry->prefixes[count - 1];
    if (prefix->module || prefix->failure)
        return prefix;
    transformed_clear(prefix);
    return transform(inquiry->before, inquiry->compiler, inquiry->passes, count, NO_STEP_LIMIT,
                     prefix, error)
               ? prefix
               : NULL;
}

// Whether the finding's own run goes wrong with this result too. opt verifies only at the end of a
// list, so invalid IR in the middle can go on to become a miscompile.
static bool is_guilty(const Inquiry *inquiry, const Transformed *result, const IrFunction *function,
                      const Finding *finding)
{
    if (!function || !result->module)
        return !result->module;
    Trials trials = *inquiry->trials;
    trials.seed = finding->seed;
    trials.runs = 1;
    g_autoptr(Verdicts) verdicts = inquiry->query->scalarize
                                       ? compiler_verdicts(inquiry->compiler, result->module, NULL)
                                       : NULL;
    g_autoptr(Report) report = judge_pair(function, result->module, verdicts, &trials, NULL);
    return report && (report->findings->len ||
                      (report->warnings->len && g_str_equal(finding->kind, "convergence-open")));
}

typedef struct {
    char *pass;
    GBytes *before, *after; // `after` is NULL if the pass crashed
} Culprit;

static void replace_text(GBytes **text, GBytes *with)
{
    g_bytes_unref(*text);
    *text = with ? g_bytes_ref(with) : NULL;
}

// Bisects the steps of a pass such as default<O3>, which is the last of `count`.
static void look_inside(const Inquiry *inquiry, unsigned count, const IrFunction *function,
                        const Finding *finding, Culprit *culprit)
{
    g_auto(Transformed) whole = {0};
    if (!transform(inquiry->before, inquiry->compiler, inquiry->passes, count, INT_MAX, &whole,
                   NULL) ||
        !whole.steps)
        return;
    int innocent = -1, guilty = (int)whole.steps->len;
    while (guilty - innocent > 1) {
        int middle = (innocent + guilty) / 2;
        g_auto(Transformed) part = {0};
        if (!transform(inquiry->before, inquiry->compiler, inquiry->passes, count, middle, &part,
                       NULL))
            return;
        bool wrong = is_guilty(inquiry, &part, function, finding);
        *(wrong ? &guilty : &innocent) = middle;
        replace_text(wrong ? &culprit->after : &culprit->before, part.text);
    }
    if (!guilty)
        return;
    const char *step = whole.steps->pdata[guilty - 1], *end = strstr(step, " on ");
    g_free(culprit->pass);
    culprit->pass = g_strndup(step, end ? (size_t)(end - step) : strlen(step));
    json_object_set_new(finding->facts, "pass_step", json_integer(guilty));
}

static bool keep_text(Inquiry *inquiry, Finding *finding, const char *stem, GBytes *text,
                      GError **error)
{
    size_t size;
    const char *data = g_bytes_get_data(text, &size);
    g_autofree char *number =
        inquiry->kept > 1 ? g_strdup_printf("-%u", inquiry->kept) : g_strdup("");
    g_autofree char *name =
        g_strconcat(stem, number, size > 1 && memcmp(data, "BC", 2) == 0 ? ".bc" : ".ll", NULL);
    g_autofree char *path = g_build_filename(inquiry->query->keep, name, NULL);
    if (g_mkdir_with_parents(inquiry->query->keep, 0777) != 0)
        return fail(error, ERROR_USAGE, "--keep %s: cannot make this folder: %s",
                    inquiry->query->keep, g_strerror(errno));
    g_autofree char *field = g_strconcat(stem, "_file", NULL);
    json_object_set_new(finding->facts, field, json_text(path));
    finding_remark(finding, NULL, "the IR just %s it is in %s", stem, path);
    return g_file_set_contents(path, size ? data : "", (gssize)size, error);
}

static bool record_culprit(Inquiry *inquiry, const Culprit *culprit, const char *within,
                           Finding *finding, GError **error)
{
    json_object_set_new(finding->facts, "pass", json_text(culprit->pass));
    json_int_t step = json_integer_value(json_object_get(finding->facts, "pass_step"));
    g_autofree char *detail =
        step ? g_strdup_printf(" in %s, at -opt-bisect-limit=%d", within, (int)step) : g_strdup("");
    finding_remark(finding, NULL, "first guilty pass: %s%s%s", culprit->pass, detail,
                   inquiry->query->keep ? "" : " (--keep DIR saves the IR around it)");
    if (!inquiry->query->keep)
        return true;
    inquiry->kept++;
    return keep_text(inquiry, finding, "before", culprit->before, error) &&
           (!culprit->after || keep_text(inquiry, finding, "after", culprit->after, error));
}

bool name_guilty_pass(Inquiry *inquiry, const IrFunction *function, Finding *finding,
                      GError **error)
{
    if (function && inquiry->query->scalarize &&
        is_guilty(inquiry, &(Transformed){.module = (IrModule *)inquiry->before}, function,
                  finding)) {
        finding_remark(finding, NULL,
                       "no pass is guilty: under --scalarize the input is wrong already");
        return true;
    }
    GBytes *input = inquiry->before->source;
    const Transformed *result;
    unsigned count = 1;
    for (; (result = inquiry_prefix(inquiry, count, error)); count++) {
        if (!inquiry->passes[count] || is_guilty(inquiry, result, function, finding))
            break;
        input = result->text ? result->text : input;
    }
    if (!result)
        return false;
    const char *pass = inquiry->passes[count - 1];
    Culprit culprit = {g_strdup(pass), g_bytes_ref(input)};
    replace_text(&culprit.after, result->text);
    if (inquiry->compiler->opt && pipeline_is_compound(pass))
        look_inside(inquiry, count, function, finding, &culprit);
    bool recorded = record_culprit(inquiry, &culprit, pass, finding, error);
    g_free(culprit.pass);
    g_bytes_unref(culprit.before);
    g_bytes_unref(culprit.after);
    return recorded;
}
