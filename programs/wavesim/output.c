#include "programs/wavesim/output.h"

#include "ir/text.h"

#include <sys/mman.h>
#include <unistd.h>

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"
#define MAGENTA "\033[1;35m"
#define CYAN "\033[1;36m"
#define PLAIN "\033[0m"

enum { EXCERPT_CHARACTERS = 400 };

static const char *const status_words[] = {[STATUS_OK] = "ok",
                                           [STATUS_FINDING] = "finding",
                                           [STATUS_INCONCLUSIVE] = "inconclusive",
                                           [STATUS_KNOWN] = "known"};

bool wants_colour(FILE *stream)
{
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(fileno(stream)) && !(refusal && *refusal) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void print_safely(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = text_printable(text);
    fputs(safe, stream);
}

// Prints text that belongs on one line, in a colour.
static void print_styled(const Output *output, const char *style, const char *text)
{
    g_autofree char *safe = text_printable(text);
    g_autoptr(GString) line = g_string_new(safe);
    g_string_replace(line, "\n", "\\0A", 0);
    bool styled = output->colour && *style;
    printf("%s%s%s", styled ? style : "", line->str, styled ? PLAIN : "");
}

static void print_excerpt(uint32_t line, const char *indent, const char *text)
{
    int length = (int)MIN(strcspn(text, "\n"), EXCERPT_CHARACTERS);
    if (line)
        printf("%5u | ", line);
    else
        printf("   IR | ");
    print_safely(stdout, "%s%.*s%s\n", indent, length, text, text[length] ? " ..." : "");
}

static void print_caret(const Output *output, const char *text, uint32_t column)
{
    if (!column || column > MIN(strlen(text), EXCERPT_CHARACTERS))
        return;
    printf("      | ");
    for (const char *at = text; at < text + column - 1; at++)
        if ((*at & 0xc0) != 0x80) // not a further byte of a UTF-8 character
            putchar(*at == '\t' ? '\t' : ' ');
    print_styled(output, GREEN, "^");
    putchar('\n');
}

static void print_remark(const Output *output, const Remark *remark, const char *position,
                         const char *label, const char *style, const char *kind)
{
    print_styled(output, BOLD, remark->source_position ? remark->source_position : position);
    printf(": ");
    print_styled(output, style, label);
    g_auto(GStrv) lines = g_strsplit(remark->message, "\n", remark->position ? 1 : -1);
    print_styled(output, kind ? BOLD : "", lines[0] ? lines[0] : "");
    printf(kind ? " [%s]\n" : "\n", kind);
    for (guint i = 1; i < g_strv_length(lines); i++)
        print_safely(stdout, "    %s\n", lines[i]);
    if (remark->source_text) {
        print_excerpt(remark->source_line, "", remark->source_text);
        print_caret(output, remark->source_text, remark->source_column);
    }
    if (remark->listing)
        print_safely(stdout, "%s\n", remark->listing);
    else if (remark->text && *remark->text)
        print_excerpt(remark->source_position ? 0 : remark->line,
                      g_str_has_prefix(remark->text, "define") ? "" : "  ", remark->text);
}

static char *replay_of(const Output *output, const Finding *finding)
{
    return options_replay(output->options, output->path, output->after, finding);
}

static void print_finding(const Output *output, const Report *report, const Finding *finding,
                          bool is_warning)
{
    for (guint i = 0; i < finding->remarks->len; i++) {
        const Remark *remark = finding->remarks->pdata[i];
        if (i == 0) {
            print_remark(output, remark, remark->position ? remark->position : report->file,
                         is_warning ? "warning: " : "error: ", is_warning ? MAGENTA : RED,
                         finding_kind_name(finding->kind));
        } else if (remark->position) {
            print_remark(output, remark, remark->position, "note: ", CYAN, NULL);
        } else {
            printf("  ");
            print_styled(output, "", remark->message);
            putchar('\n');
        }
    }
    g_autofree char *replay = replay_of(output, finding);
    print_safely(stdout, "  replay: %s\n", replay);
}

static void print_report(const Output *output, const Report *report)
{
    static const char *const styles[] = {[STATUS_OK] = GREEN,
                                         [STATUS_FINDING] = RED,
                                         [STATUS_INCONCLUSIVE] = YELLOW,
                                         [STATUS_KNOWN] = MAGENTA};
    for (guint i = 0; i < report->findings->len; i++)
        print_finding(output, report, report->findings->pdata[i], false);
    for (guint i = 0; i < report->warnings->len; i++)
        print_finding(output, report, report->warnings->pdata[i], true);
    Status status = report_status(report);
    g_autofree char *subject = g_strdup_printf("%s: @%s: ", report->file, report->name);
    print_styled(output, "", subject);
    print_styled(output, styles[status], status_words[status]);
    printf(*report->summary ? ": " : "");
    print_styled(output, "", report->summary);
    putchar('\n');
    for (guint i = 0; i < report->notes->len; i++) {
        printf("  ");
        print_styled(output, CYAN, "note: ");
        print_styled(output, "", report->notes->pdata[i]);
        putchar('\n');
    }
}

static json_t *remark_json(const Remark *remark)
{
    const char *const fields[][2] = {
        {"message", remark->message},        {"position", remark->position},
        {"instruction", remark->text},       {"listing", remark->listing},
        {"source", remark->source_position}, {"source_text", remark->source_text}};
    json_t *object = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (fields[i][1])
            json_object_set_new(object, fields[i][0], json_text(fields[i][1]));
    if (remark->source_line || remark->line)
        json_object_set_new(object, "line",
                            json_integer(remark->source_line ? remark->source_line : remark->line));
    return object;
}

static json_t *findings_json(const Output *output, const GPtrArray *findings)
{
    json_t *array = json_array();
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        json_t *object = json_pack("{ss}", "kind", finding_kind_name(finding->kind)),
               *notes = json_array();
        json_object_update_new(object, remark_json(finding->remarks->pdata[0]));
        json_object_update(object, finding->facts);
        for (guint j = 1; j < finding->remarks->len; j++)
            json_array_append_new(notes, remark_json(finding->remarks->pdata[j]));
        g_autofree char *replay = replay_of(output, finding);
        json_object_set_new(object, "notes", notes);
        json_object_set_new(object, "replay", json_text(replay));
        json_array_append_new(array, object);
    }
    return array;
}

json_t *output_report_json(const Output *output, const Report *report)
{
    Status status = report_status(report);
    json_t *notes = json_array();
    for (guint i = 0; i < report->notes->len; i++)
        json_array_append_new(notes, json_text(report->notes->pdata[i]));
    json_t *object =
        json_pack("{so so ss so so so so}", "file", json_text(report->file), "name",
                  json_text(report->name), "status", status_words[status], "summary",
                  json_text(report->summary), "findings", findings_json(output, report->findings),
                  "warnings", findings_json(output, report->warnings), "notes", notes);
    if (status == STATUS_INCONCLUSIVE) {
        g_autoptr(GString) reason = g_string_new(report->summary);
        for (guint i = 0; i < report->notes->len; i++)
            g_string_append_printf(reason, "; %s", (const char *)report->notes->pdata[i]);
        json_object_set_new(object, "reason", json_text(reason->str));
    }
    if (output->baseline)
        json_object_set_new(object, "known", findings_json(output, report->known));
    json_object_update(object, report->facts);
    return object;
}

void output_count(Output *output, Report *report)
{
    if (output->options->strict)
        report_make_strict(report);
    output->tally->functions[report_status(report)]++;
    output->tally->known_gaps +=
        report_status(report) == STATUS_INCONCLUSIVE && report->was_inconclusive;
    if (report_status(report) == STATUS_KNOWN) {
        const char *first = finding_message(report->known->pdata[0]);
        report_conclude(report, false, "the baseline is wrong too: %.*s", (int)strcspn(first, "\n"),
                        first);
    }
    output->tally->warnings += report->warnings->len;
}

void output_report_with(Output *output, Report *report,
                        void (*more)(FILE *json, const void *context), const void *context)
{
    output_count(output, report);
    if (!output->json) {
        print_report(output, report);
        return;
    }
    json_t *object = output_report_json(output, report);
    fputs(ftell(output->json) ? ",\n{" : "{", output->json);
    json_dumpf(object, output->json, JSON_EMBED | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
    if (more)
        more(output->json, context);
    fputc('}', output->json);
    json_decref(object);
}

void output_report(Output *output, Report *report)
{
    output_report_with(output, report, NULL, NULL);
}

bool open_memory_file(FILE **file, GError **error)
{
    int descriptor = memfd_create("wavesim", MFD_CLOEXEC);
    *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    return *file || error_fail_system_call(error, "memfd_create", "hold back output");
}

void append_memory_file(GString *text, FILE *file)
{
    fseek(file, 0, SEEK_SET);
    char piece[1 << 16];
    for (size_t count; (count = fread(piece, 1, sizeof piece, file)) > 0;)
        g_string_append_len(text, piece, (gssize)count);
}

void tally_add(Tally *tally, const Tally *more)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tally->functions); i++)
        tally->functions[i] += more->functions[i];
    tally->known_gaps += more->known_gaps;
    tally->warnings += more->warnings;
}

// What a baseline leaves inconclusive too does not count, as long as something was judged.
ExitStatus tally_status(const Tally *tally)
{
    const uint32_t *functions = tally->functions;
    uint32_t excused = functions[STATUS_OK] + functions[STATUS_KNOWN] ? tally->known_gaps : 0;
    return functions[STATUS_FINDING]                  ? EXIT_FINDING
           : tally->errors                            ? EXIT_BAD_INPUT
           : functions[STATUS_INCONCLUSIVE] > excused ? EXIT_INCONCLUSIVE
                                                      : EXIT_NOTHING_FOUND;
}

json_t *compiler_json(Compiler *compiler)
{
    return json_pack("{so so}", "name", json_text(compiler_name(compiler)), "version",
                     json_text(compiler_version(compiler)));
}

void print_error(const char *message)
{
    fflush(stdout);
    fputs(wants_colour(stderr) ? "wavesim: " RED "error: " PLAIN : "wavesim: error: ", stderr);
    print_safely(stderr, "%s\n", message);
}

void print_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print_safely(stderr, "wavesim: warning: %s\n", message);
}

ExitStatus output_failure(const Options *options, const GError *error)
{
    print_error(error->message);
    if (options->json) {
        json_t *object = json_pack("{si s[] s[o]}", "schema", 1, "functions", "errors",
                                   json_text(error->message));
        json_dumpf(object, stdout, JSON_ENSURE_ASCII);
        putchar('\n');
        json_decref(object);
    }
    return EXIT_BAD_INPUT;
}
