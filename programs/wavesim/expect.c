#include "programs/wavesim/expect.h"

#include "sim/launch/values.h"
#include "sim/value/floats.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const Expectation *expectation;
    const BufferView *view;
    Shape record; // of the file; borrowed
    bool is_signed;
    const Launch *launch;
    KernelName kernel;
    Report *report;
} Comparison;

static bool parse_tolerance(const char *text, double *tolerance, GError **error)
{
    char *end;
    *tolerance = g_ascii_strtod(text, &end);
    return (end > text && !*end && *tolerance >= 0 && isfinite(*tolerance)) ||
           error_fail(error, ERROR_USAGE,
                      "--tolerance %s: expected a number from 0 up, such as 1e-6", text);
}

bool expectation_read(Expectation *expectation, const char *text, const char *tolerance,
                      GError **error)
{
    bool has_prefix = (*text == '@' || (value_states_type(text) && strchr(text, ':')[1] == '@')) &&
                      !g_file_test(text, G_FILE_TEST_EXISTS);
    g_autofree char *value = g_strconcat(has_prefix ? "" : "@", text, NULL);
    *expectation = (Expectation){has_prefix ? strchr(text, '@') + 1 : text,
                                 .has_tolerance = tolerance != NULL};
    if (!g_file_test(expectation->path, G_FILE_TEST_EXISTS))
        return error_fail(error, ERROR_USAGE, "there is no file %s", expectation->path);
    return value_parse_buffer(value, &(Shape){0}, TYPE_UNKNOWN, &expectation->file, error) &&
           (!tolerance || parse_tolerance(tolerance, &expectation->tolerance, error));
}

static Finding *add_mismatch(const Comparison *comparison)
{
    Finding *finding =
        finding_add(comparison->report->findings, FINDING_MISMATCH, NO_SITE, "%s is not as in %s",
                    comparison->view->name, comparison->expectation->path);
    finding_locate(finding, comparison->kernel, &comparison->launch->id, NULL, NULL);
    json_object_set_new(finding->facts, "buffer", json_text(comparison->view->name));
    return finding;
}

static ScalarType expected_type(const Comparison *comparison, uint64_t index)
{
    return shape_array_element(&comparison->record, index).type;
}

static Word expected_bits(const Comparison *comparison, uint64_t index)
{
    const uint8_t *bytes = g_bytes_get_data(comparison->expectation->file.bytes, NULL);
    ScalarType type = expected_type(comparison, index);
    Word bits = 0;
    memcpy(&bits, bytes + shape_array_offset(&comparison->record, index), size_in_memory(type));
    return bits & low_bits(type.width);
}

static void show_element(const Comparison *comparison, Finding *finding, uint64_t index)
{
    const BufferView *view = comparison->view;
    finding_remark(finding, NO_SITE, "%s[%" PRIu64 "] is %s, but should be %s", view->name, index,
                   buffer_view_text(view, index).text,
                   lane_text(defined_lane(expected_bits(comparison, index)),
                             expected_type(comparison, index), !comparison->is_signed)
                       .text);
    json_object_set_new(finding->facts, "element", json_integer((json_int_t)index));
}

static void compare_bytes(const Comparison *comparison)
{
    const BufferView *view = comparison->view;
    const uint8_t *expected = g_bytes_get_data(comparison->expectation->file.bytes, NULL),
                  *actual = buffer_view_bytes(view);
    uint64_t wrong = 0, first = 0;
    for (uint64_t i = view->size; i-- > 0;) {
        if (actual[i] != expected[i] || buffer_view_is_undefined(view, i)) {
            first = i;
            wrong++;
        }
    }
    if (!wrong)
        return;
    Finding *finding = add_mismatch(comparison);
    uint64_t index = 0;
    while (index + 1 < view->count && shape_array_offset(&view->record, index + 1) <= first)
        index++;
    if (view->count)
        show_element(comparison, finding, index);
    finding_remark(finding, NO_SITE, "%" PRIu64 " of %" PRIu64 " bytes differ", wrong, view->size);
}

static Word extend(Word bits, ScalarType type, bool is_signed)
{
    return is_signed ? (Word)sign_extend(bits, type.width) : bits;
}

static double as_double(Word bits, ScalarType type, bool is_signed)
{
    return is_float(type) ? float_decode(bits, type)
           : is_signed    ? (double)sign_extend(bits, type.width)
                          : (double)bits;
}

// How far an element is off, in the tolerance's terms; infinite if no tolerance would do.
static double deviation(const Comparison *comparison, uint64_t index)
{
    const BufferView *view = comparison->view;
    ScalarType type = buffer_view_type(view, index), file_type = expected_type(comparison, index);
    Lane value = buffer_view_element(view, index);
    Word bits = expected_bits(comparison, index);
    if (!is_defined(value))
        return INFINITY;
    if (!is_float(type) && !is_float(file_type))
        return extend(value.bits, type, view->is_signed) ==
                       extend(bits, file_type, comparison->is_signed)
                   ? 0
                   : INFINITY;
    double actual = as_double(value.bits, type, view->is_signed),
           expected = as_double(bits, file_type, comparison->is_signed);
    // No result can be closer than the nearest of its type.
    double nearest = is_float(type) ? float_decode(float_encode(expected, type), type) : expected;
    if (actual == nearest || (isnan(actual) && isnan(expected)))
        return 0;
    return is_float(type) && isfinite(actual) && isfinite(expected)
               ? fabs(actual - expected) / fmax(fabs(expected), 1)
               : INFINITY;
}

static void compare_elements(const Comparison *comparison)
{
    const Expectation *expectation = comparison->expectation;
    const BufferView *view = comparison->view;
    uint64_t wrong = 0, worst = 0;
    double most = 0;
    for (uint64_t i = 0; i < view->count; i++) {
        double off = deviation(comparison, i);
        wrong += off > expectation->tolerance;
        worst = off > most ? i : worst;
        most = fmax(off, most);
    }
    if (!wrong && most > 0)
        report_note(comparison->report,
                    "%s is within the tolerance of %s; the worst element, %s[%" PRIu64
                    "], is off by %.3g",
                    view->name, expectation->path, view->name, worst, most);
    if (!wrong)
        return;
    Finding *finding = add_mismatch(comparison);
    show_element(comparison, finding, worst);
    g_autofree char *amount = isfinite(most) ? g_strdup_printf(", off by %.3g", most) : NULL;
    finding_remark(finding, NO_SITE, "that is the worst%s; %" PRIu64 " of %" PRIu64 " elements %s",
                   amount ? amount : "", wrong, view->count,
                   expectation->has_tolerance ? "are outside the tolerance" : "differ");
    if (expectation->has_tolerance && !is_float(buffer_view_type(view, worst)))
        finding_remark(finding, NO_SITE, "the tolerance is for floats; integers must be equal");
}

// Code may move anything as integers, and bytes stand for anything.
static bool is_type_sure(const BufferView *view)
{
    ScalarType type = shape_common_type(&view->record);
    return view->evidence == TYPE_DECLARED ? type.width != 8
                                           : view->evidence == TYPE_ACCESSED && is_float(type);
}

// Whether the file holds the same numbers in another type, and not the same bytes.
static bool is_converted(const BufferView *view, const ArgumentSpec *file)
{
    ScalarType own = shape_common_type(&view->record), theirs = file->element;
    if (!own.width || !theirs.width ||
        (own.width == theirs.width && !is_float(theirs) &&
         (!is_float(own) || own.kind == KIND_BFLOAT)))
        return false;
    bool has_same_bytes = view->size == file->size && (own.width == 8 || theirs.width == 8);
    return !has_same_bytes && (own.kind != theirs.kind || own.width != theirs.width);
}

bool expectation_check(const Expectation *expectation, BufferView *view, const Launch *launch,
                       KernelName kernel, Report *report, GError **error)
{
    const ArgumentSpec *file = &expectation->file;
    if (file->element.width && view->size == file->size && !is_type_sure(view))
        buffer_view_retype(view, file->element, file->is_signed);
    if (expectation->has_tolerance && view->evidence == TYPE_UNKNOWN)
        return error_fail(error, ERROR_USAGE,
                          "--tolerance: the type of %s is not known; state it, as in --expect "
                          "%s=f32:@%s",
                          view->name, view->name, expectation->path);
    if (file->element.width && !view->is_stated)
        view->is_signed = file->is_signed || is_float(file->element);
    bool converts = is_converted(view, file);
    unsigned unit = size_in_memory(file->element);
    Comparison comparison = {expectation,
                             view,
                             converts ? (Shape){&(Element){file->element}, 1, unit} : view->record,
                             converts ? file->is_signed : view->is_signed,
                             launch,
                             kernel,
                             report};
    if (converts && view->count != file->size / unit)
        finding_remark(add_mismatch(&comparison), NO_SITE,
                       "it has %" PRIu64 " elements, and the file has %" PRIu64, view->count,
                       file->size / unit);
    else if (!converts && view->size != file->size)
        finding_remark(add_mismatch(&comparison), NO_SITE,
                       "it has %" PRIu64 " bytes, and the file has %" PRIu64, view->size,
                       file->size);
    else if (converts || (expectation->has_tolerance && view->size % view->record.stride == 0))
        compare_elements(&comparison);
    else
        compare_bytes(&comparison);
    return true;
}

uint64_t expectation_size(const Expectation *expectation, const BufferView *view)
{
    const ArgumentSpec *file = &expectation->file;
    ScalarType own = shape_common_type(&view->record);
    return is_type_sure(view) && own.width && file->element.width > 8
               ? file->size / size_in_memory(file->element) * size_in_memory(own)
               : file->size;
}
