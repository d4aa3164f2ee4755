// The part of race_launch.h that judges races after the run.
#include "analysis/diagnose/race_launch.h"

#include "analysis/diagnose/race_trial.h"

typedef struct {
    const RaceLaunch *chosen;
    const char *spare;    // the name of the buffer that invented pointers share
    const Report *spread; // of the run on distinct numbers, or NULL
} RaceReview;

static bool has_race(const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++)
        if (((const Finding *)findings->pdata[i])->kind == FINDING_DATA_RACE)
            return true;
    return false;
}

static const char *place_of(const Remark *remark)
{
    return remark->source_position ? remark->source_position : remark->position;
}

// Either access of a race may come first.
static bool has_race_at(const GPtrArray *findings, const char *place)
{
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        for (guint j = 0; finding->kind == FINDING_DATA_RACE && j < finding->remarks->len; j++)
            if (g_strcmp0(place_of(finding->remarks->pdata[j]), place) == 0)
                return true;
    }
    return false;
}

// Why a race may be none, and what to do about that; or NULL.
static const char *find_doubt(const RaceReview *review, const Finding *race)
{
    const char *place = place_of(race->remarks->pdata[0]);
    if (review->chosen && review->chosen->uses_no_id)
        return "the kernel uses no id and may be meant for one work-item, so give --block";
    if (strstr(finding_message(race), review->spare))
        return "invented pointers share a buffer, so give them buffers with --arg";
    return review->spread && !has_race_at(review->spread->findings, place) &&
                   !has_race_at(review->spread->warnings, place)
               ? "it goes away when the invented numbers are distinct, so give the inputs with "
                 "--arg"
               : NULL;
}

static void review_list(const RaceReview *review, Report *report, GPtrArray *list)
{
    for (guint i = list->len; i-- > 0;) {
        const Finding *finding = list->pdata[i];
        const char *doubt = finding->kind == FINDING_DATA_RACE ? find_doubt(review, finding) : NULL;
        if (!doubt)
            continue;
        const char *place = place_of(finding->remarks->pdata[0]);
        g_autofree char *text =
            g_strdup_printf("a race was seen at %s, but %s", place ? place : "an access", doubt);
        g_ptr_array_remove_index(list, i);
        if (list == report->findings && !report->inconclusive)
            report_conclude(report, true, "%s", text);
        else if (!report->inconclusive)
            report_note(report, "%s", text);
    }
}

// In several dimensions an integer is likely to be the length of a row. NULL if nothing changes.
static Launch *spread_launch(const RequestedKernel *kernel, const Launch *launch)
{
    const Signature *signature = kernel->executable->signature;
    InputId input = launch->id;
    spread_buffers(signature, kernel->request, &input.tweaks);
    if (launch->range.size[1] > 1 || launch->range.size[2] > 1)
        spread_sizes(signature, kernel->request, launch_width(launch->grid, launch->block),
                     &input.tweaks);
    return input.tweaks.count == launch->id.tweaks.count
               ? NULL
               : launch_new(signature, kernel->request, &input, NULL);
}

void race_launch_review(const RequestedKernel *kernel, const RaceLaunch *chosen, RunOptions options,
                        Diagnosis *diagnosis)
{
    Report *report = diagnosis->report;
    const Arguments *arguments = &diagnosis->outcome->arguments;
    if (chosen)
        report_note(report, "%s", chosen->note);
    if (!has_race(report->findings) && !has_race(report->warnings))
        return;
    g_autoptr(Launch) launch = spread_launch(kernel, arguments->launch);
    g_auto(Diagnosis) spread = {0};
    options.max_work = race_trial_options().max_work + 4 * outcome_work(diagnosis->outcome);
    bool has_ended =
        launch && race_trial_run(kernel->executable, kernel->program, launch, options, &spread) &&
        spread.outcome->stop.kind == FAULT_NONE;
    RaceReview review = {chosen, memory_object(arguments->memory, SLOT_SPARE)->name,
                         has_ended ? spread.report : NULL};
    review_list(&review, report, report->findings);
    review_list(&review, report, report->warnings);
}
