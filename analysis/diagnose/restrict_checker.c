// Adds a finding for each pair of places that break a restrict parameter.
#include "analysis/diagnose/restrict_checker.h"

#include "analysis/diagnose/checkers.h"
#include "analysis/diagnose/read_pointers.h"
#include "analysis/diagnose/variables.h"
#include "analysis/promises/noalias.h"
#include "ir/attributes.h"
#include "ir/libraries.h"
#include "ir/names.h"

#include <inttypes.h>

typedef struct {
    const CheckedRun *run;
    Provenance *provenance;
    Observer follower; // the provenance's
    NoaliasUses *uses;
    GHashTable *parameters; // by function: a GArray of the positions of its restrict parameters
    GHashTable *reported;
    unsigned regions; // a bit for each Region into which a restrict parameter has pointed
} RestrictCheck;

// clang also puts noalias on the memory of structs that are passed or returned by value.
static bool is_restrict(const IrValue *argument)
{
    return ir_argument_attribute(argument, "noalias") && !ir_argument_attribute(argument, "sret") &&
           !ir_argument_attribute(argument, "byval") && !ir_argument_attribute(argument, "byref");
}

// The positions, as uint32_t. An OpenCL kernel only calls a copy of itself, which adds nothing.
static GArray *restrict_parameters(const IrFunction *function, const IrFunction *entry)
{
    GArray *positions = g_array_new(false, false, sizeof(uint32_t));
    bool counts =
        function == entry || !(ir_is_library_code(function) || ir_is_kernel_copy(function, entry));
    for (uint32_t i = 0; counts && i < function->argument_count; i++)
        if (is_restrict(&function->values[i]))
            g_array_append_val(positions, i);
    return positions;
}

static bool has_restrict(const Program *program, uint32_t function)
{
    g_autoptr(GArray) positions =
        restrict_parameters(program_function(program, function), program_function(program, 0));
    return positions->len;
}

bool launch_may_break_restrict(const Program *program, const Launch *launch)
{
    return launch_has_aliases(launch) && has_restrict(program, 0);
}

bool calls_may_break_restrict(const Program *program, const IrFunction *optimised,
                              const Launch *launch)
{
    for (uint32_t i = 1; i < program_function_count(program); i++) {
        const IrFunction *function = program_function(program, i);
        g_autoptr(GArray) positions = restrict_parameters(function, program_function(program, 0));
        for (guint j = 0; j < positions->len; j++)
            if (launch_has_aliases(launch) ||
                !is_from_read_parameter(program, optimised,
                                        &function->values[g_array_index(positions, uint32_t, j)]))
                return true;
    }
    return false;
}

static const GArray *parameters_at(RestrictCheck *check, const Wave *wave, unsigned depth)
{
    const IrFunction *function = provenance_activation(check->provenance, wave, depth)->function;
    GArray *positions = g_hash_table_lookup(check->parameters, function);
    if (!positions) {
        positions = restrict_parameters(
            function, provenance_activation(check->provenance, wave, 0)->function);
        g_hash_table_insert(check->parameters, (void *)function, positions);
    }
    return positions;
}

static const char *pointer_label(const IrValue *base)
{
    return base && !base->block ? ir_argument_label(base) : "another pointer";
}

static const char *participle(AccessKind kind)
{
    return kind & ACCESS_WRITE ? "written" : "read";
}

static void report_clash(RestrictCheck *check, const Wave *wave, const Access *access,
                         const IrValue *parameter, NoaliasUse later, NoaliasUse earlier)
{
    // Where both pointers are restrict, each sees the clash.
    size_t pair = (size_t)later.site.handle ^ (size_t)earlier.site.handle;
    if (!g_hash_table_add(check->reported, GSIZE_TO_POINTER(pair)))
        return;
    const CheckedRun *run = check->run;
    const IrModule *module = parameter->function->module;
    g_autofree char *name = source_name_of_object(module, access->object->name);
    Finding *finding = finding_add(
        run->report->findings, FINDING_UNDEFINED_BEHAVIOUR, later.site,
        "%s is a %s parameter of %s, but memory that is %s through %s was %s through %s",
        ir_argument_label(parameter), module->is_compiled ? "restrict" : "noalias",
        ir_function_label(parameter->function), participle(later.kind), pointer_label(later.base),
        participle(earlier.kind), pointer_label(earlier.base));
    finding_locate_lane(finding, run->signature->name, &run->launch->id, &wave->place,
                        access->lane);
    finding_remark(finding, earlier.site, "it was %s here, at offset %" PRId64 " of %s",
                   participle(earlier.kind), (int64_t)(access->offset - access->object->origin),
                   name ? name : "a temporary");
}

// All work-items of a kernel make one call.
static uint64_t call_number(const Activation *activation, unsigned depth, unsigned lane)
{
    return !depth && ir_target(activation->function).convention == CONVENTION_KERNEL
               ? 0
               : stir(activation->number, lane);
}

static void check_call(RestrictCheck *check, const Wave *wave, const Access *access, unsigned depth)
{
    const GArray *positions = parameters_at(check, wave, depth);
    const Activation *activation = provenance_activation(check->provenance, wave, depth);
    for (guint i = 0; i < positions->len; i++) {
        uint32_t position = g_array_index(positions, uint32_t, i);
        if (view_find(&wave->memory, activation->arguments[position]) != access->object)
            continue;
        PointerBase base = provenance_base(
            check->provenance, provenance_of_access(check->provenance, wave, access), activation);
        NoaliasUse use = {wave_site_in_main_file(wave, access->site), base.value, access->kind};
        const NoaliasUse *earlier =
            base.is_known ? noalias_record(check->uses, wave, access, activation, position,
                                           call_number(activation, depth, access->lane), use)
                          : NULL;
        if (earlier)
            report_clash(check, wave, access, &activation->function->values[position], use,
                         *earlier);
    }
}

static void watch_access(void *context, const Wave *wave, const Access *access)
{
    RestrictCheck *check = context;
    if (!site_ir_value(access->site))
        return;
    check->follower.access(check->provenance, wave, access);
    // Nearly all accesses of unoptimised code are to its own variables.
    if (!(check->regions >> access->object->region & 1))
        return;
    for (unsigned depth = 0; depth <= wave->depth; depth++)
        check_call(check, wave, access, depth);
}

static void watch_value(void *context, const Sample *sample)
{
    RestrictCheck *check = context;
    check->follower.value(check->provenance, sample);
    const IrValue *value = site_ir_value(sample->site);
    if (value->block || !is_restrict(value))
        return;
    const Wave *wave = sample->wave;
    const Object *target = view_find(
        &wave->memory,
        provenance_activation(check->provenance, wave, wave->depth)->arguments[value->index]);
    check->regions |= target ? 1U << target->region : 0;
}

static void watch_block(void *context, const Wave *wave, Site start)
{
    const RestrictCheck *check = context;
    check->follower.block(check->provenance, wave, start);
}

static void watch_edge(void *context, const Wave *wave, Site branch, Site target, Mask lanes)
{
    const RestrictCheck *check = context;
    check->follower.edge(check->provenance, wave, branch, target, lanes);
}

static Observer start(const CheckedRun *run)
{
    if (run->atomics != ATOMICS_SHOWN) {
        report_note(run->report, "restrict is not checked in machine code; run the IR");
        return (Observer){0};
    }
    Provenance *provenance = provenance_new();
    RestrictCheck *check = g_new(RestrictCheck, 1);
    *check = (RestrictCheck){run,
                             provenance,
                             provenance_observer(provenance),
                             noalias_uses_new(),
                             g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                             g_hash_table_new(NULL, NULL)};
    return (Observer){check, .value = watch_value, .block = watch_block, .edge = watch_edge,
                      .access = watch_access};
}

static void finish(void *context, G_GNUC_UNUSED const CheckedRun *run)
{
    RestrictCheck *check = context;
    if (!check)
        return;
    provenance_free(check->provenance);
    noalias_uses_free(check->uses);
    g_hash_table_unref(check->parameters);
    g_hash_table_unref(check->reported);
    g_free(check);
}

const Checker restrict_checker = {"restrict", "broken restrict parameters, in all of a launch",
                                  start, finish};
