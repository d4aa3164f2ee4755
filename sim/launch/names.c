#include "sim/launch/names.h"

#include "ir/support/symbols.h"
#include "sim/launch/host.h"
#include "sim/launch/values.h"

#include <inttypes.h>

enum { VARIABLES_LISTED = 12 };

// What a name starts with.
typedef struct {
    const Parameter *parameter;
    const GlobalVariable *variable, *namesake; // a second one that answers to it
    const char *steps;
} NameBase;

static guint variable_count(const Signature *signature)
{
    return signature->variables ? signature->variables->len : 0;
}

static void find_variable(const Signature *signature, const char *name, NameBase *base)
{
    name += *name == '@';
    for (guint i = 0; *name && i < variable_count(signature); i++) {
        const GlobalVariable *variable = &g_array_index(signature->variables, GlobalVariable, i);
        if (g_str_equal(variable->symbol, name)) {
            base->variable = variable;
            base->namesake = NULL;
            return;
        }
        if (symbol_answers_to(variable->symbol, name))
            *(base->variable ? &base->namesake : &base->variable) = variable;
    }
}

// Names in IR may have dots of their own, so the longest start counts.
static NameBase find_base(const Signature *signature, const char *name)
{
    NameBase base = {.steps = name + strlen(name)};
    for (; base.steps > name; base.steps--) {
        if (!strchr(".[@", *base.steps))
            continue;
        g_autofree char *start = g_strndup(name, base.steps - name);
        if (!(base.parameter = signature_find(signature, start)))
            find_variable(signature, start, &base);
        if (base.parameter || base.variable)
            break;
    }
    return base;
}

bool name_is_known(const Signature *signature, const char *name)
{
    NameBase base = find_base(signature, name);
    return base.parameter || base.variable;
}

char *names_list(const Signature *signature)
{
    g_autofree char *arguments = signature_list(signature);
    GString *list = g_string_new(arguments);
    for (guint i = 0, listed = 0; i < variable_count(signature) && listed < VARIABLES_LISTED; i++) {
        const GlobalVariable *variable = &g_array_index(signature->variables, GlobalVariable, i);
        g_autofree char *label = variable->is_fixed ? NULL : symbol_label(variable->symbol);
        if (label)
            g_string_append_printf(list, "%s%s", listed++ ? ", " : "; the variables are: ", label);
    }
    return g_string_free(list, false);
}

// clang passes a struct that holds only a pointer as that pointer.
static const Field *own_field(const Parameter *parameter)
{
    const Record *record = parameter->record;
    return record && record->fields->len == 1 ? &g_array_index(record->fields, Field, 0) : NULL;
}

static ObjectFacts facts_of_argument(const Signature *signature, const Parameter *parameter,
                                     const ArgumentSpec *spec)
{
    ObjectFacts facts = {parameter->label, spec, parameter};
    if (parameter->is_pointer && !is_struct_by_value(signature, parameter)) {
        facts.contents = &parameter->pointee;
        facts.evidence = parameter->evidence;
        facts.record = own_field(parameter) ? own_field(parameter)->target : NULL;
        facts.size = spec->kind == ARGUMENT_BUFFER ? spec->size : INVENTED_BYTES;
        return facts;
    }
    facts.contents = parameter->is_pointer ? &parameter->fields : &parameter->shape;
    facts.evidence = parameter->is_untyped ? TYPE_UNKNOWN : TYPE_DECLARED;
    facts.record = parameter->record;
    facts.size = spec->kind == ARGUMENT_BUFFER
                     ? spec->size
                     : MAX(facts.contents->stride, parameter->segment_size);
    return facts;
}

ObjectFacts object_facts(const Signature *signature, const LaunchRequest *request, uint32_t object)
{
    if (object < request->argument_count) {
        ObjectFacts facts = facts_of_argument(signature, &signature->parameters[object],
                                              &request->arguments[object]);
        ArgumentKind kind = facts.spec->kind;
        if (request->host && facts.contents == &facts.parameter->pointee &&
            (kind == ARGUMENT_INVENTED || kind == ARGUMENT_POINTER))
            facts.size =
                host_bytes_from(request->host, host_argument_address(request->host, object));
        return facts;
    }
    const GivenObject *given =
        &g_array_index(request->objects, GivenObject, object - request->argument_count);
    return (ObjectFacts){given->name,
                         &given->spec,
                         .variable = given->variable,
                         &given->contents,
                         given->evidence,
                         given->record,
                         given->variable ? given->variable->size : given->spec.size};
}

bool object_is_in_memory(const ObjectFacts *facts)
{
    const Parameter *parameter = facts->parameter;
    return !parameter ||
           (parameter->is_pointer && parameter->shape.elements[0].type.kind == KIND_POINTER &&
            facts->spec->kind != ARGUMENT_SCALAR &&
            (facts->spec->kind != ARGUMENT_POINTER || facts->size) &&
            region_of_space(parameter_space(parameter)) == REGION_GLOBAL);
}

Shape object_shape(const ObjectFacts *facts)
{
    return facts->spec->element.width ? shape_of_scalar(facts->spec->element)
           : facts->contents->count && facts->contents->stride ? shape_copy(facts->contents)
                                                               : shape_of_scalar(integer_type(8));
}

static uint32_t object_of_variable(LaunchRequest *request, const GlobalVariable *variable)
{
    guint index = 0;
    while (index < request->objects->len &&
           g_array_index(request->objects, GivenObject, index).variable != variable)
        index++;
    if (index == request->objects->len) {
        GivenObject given = {symbol_label(variable->symbol), variable,
                             .contents = shape_copy(&variable->contents), variable->evidence,
                             variable->record};
        g_array_append_val(request->objects, given);
    }
    return request->argument_count + index;
}

// A number after one of ".[@". The text moves past it.
static bool take_number(const char **steps, char opening, uint64_t *number)
{
    if (**steps != opening || !g_ascii_isdigit((*steps)[1]))
        return false;
    char *end;
    *number = g_ascii_strtoull(*steps + 1, &end, 10);
    *number = MIN(*number, MAX_BUFFER_BYTES);
    if (opening == '[' && *end++ != ']')
        return false;
    *steps = end;
    return true;
}

static bool starts_with_path(const char *steps, const char *path)
{
    return *path && g_str_has_prefix(steps, path) && strchr(".[@", steps[strlen(path)]);
}

static bool is_pointer_to_elements(const ObjectFacts *facts)
{
    return !facts->variable && (!facts->parameter || facts->contents == &facts->parameter->pointee);
}

// How steps see an object. What the code does with a pointer tells less than debug info, and less
// than a stated type unless it shows a struct.
static Shape stepping_shape(const ObjectFacts *facts)
{
    if (facts->evidence == TYPE_UNKNOWN && !facts->record)
        return object_shape(facts);
    if (!is_pointer_to_elements(facts))
        return shape_copy(facts->contents);
    if (facts->record)
        return record_shape(facts->record);
    bool shows_more =
        facts->contents->count > 1 || facts->contents->elements[0].type.kind == KIND_POINTER;
    return shows_more ? shape_copy(facts->contents) : object_shape(facts);
}

static bool take_field_by_name(const ObjectFacts *facts, const char **steps, Element *element,
                               GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; facts->record && i < facts->record->fields->len; i++) {
        const Field *field = &g_array_index(facts->record->fields, Field, i);
        if (starts_with_path(*steps, field->path)) {
            *steps += strlen(field->path);
            *element = field->element;
            return true;
        }
        if (*field->path && i < VARIABLES_LISTED)
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", field->path + 1);
    }
    if (facts->record)
        return error_fail(error, ERROR_USAGE, "%s has no field '%s'; its fields are: %s",
                          facts->name, *steps + (**steps == '.'), list->len ? list->str : "none");
    return error_fail(error, ERROR_USAGE,
                      "the names of %s's fields are not known without debug info; give %s%s%sa "
                      "byte, such as %s@8",
                      facts->name, facts->evidence ? "a position, such as " : "",
                      facts->evidence ? facts->name : "", facts->evidence ? ".0, or " : "",
                      facts->name);
}

static bool take_field(const ObjectFacts *facts, const Shape *shape, const char **steps,
                       Element *element, GError **error)
{
    uint64_t position = 0;
    bool has_position = take_number(steps, '.', &position);
    if (!has_position && **steps == '.' &&
        (shape->count > 1 || shape->elements[0].type.kind != KIND_POINTER ||
         (facts->record && *g_array_index(facts->record->fields, Field, 0).path)))
        return take_field_by_name(facts, steps, element, error);
    if (has_position && facts->evidence == TYPE_UNKNOWN && !facts->record)
        return error_fail(error, ERROR_USAGE,
                          "the fields of %s are not known; give a byte, such as %s@8", facts->name,
                          facts->name);
    if (position >= shape->count || (!has_position && shape->count > 1))
        return error_fail(error, ERROR_USAGE,
                          "%s is known to have %u field%s, counted from .0; or give a byte, such "
                          "as %s@8",
                          facts->name, shape->count, shape->count == 1 ? "" : "s", facts->name);
    *element = shape->elements[position];
    return true;
}

// What is known to start at a byte; else a word of no known type.
static void take_byte(const ObjectFacts *facts, const Shape *shape, uint64_t byte,
                      NamedPlace *named)
{
    named->place.offset = byte;
    named->type = integer_type(32);
    named->is_untyped = true;
    bool is_sure = facts->record || facts->evidence == TYPE_DECLARED;
    for (uint32_t i = 0; is_sure && i < shape->count; i++) {
        if (shape->elements[i].offset == byte % shape->stride) {
            named->type = shape->elements[i].type;
            named->is_untyped = false;
        }
    }
}

static const Record *target_at(const Record *record, uint64_t offset)
{
    for (guint i = 0; record && i < record->fields->len; i++) {
        const Field *field = &g_array_index(record->fields, Field, i);
        if (field->target && field->element.offset == offset % record->size)
            return field->target;
    }
    return NULL;
}

// Takes the steps that stay within one object.
static bool step_into(const ObjectFacts *facts, const char **steps, NamedPlace *named,
                      GError **error)
{
    g_auto(Shape) shape = stepping_shape(facts);
    if (!shape.count || !shape.stride || shape.bit_packed)
        return error_fail(error, ERROR_USAGE, "%s can only be given as a whole", facts->name);
    const char *first = *steps;
    uint64_t number = 0;
    *named = (NamedPlace){{named->place.object}};
    if (take_number(steps, '@', &number)) {
        take_byte(facts, &shape, number, named);
    } else {
        bool is_array = !facts->parameter || is_pointer_to_elements(facts);
        Element element = {0};
        if (!(is_array && take_number(steps, '[', &number)) && **steps != '.')
            return error_fail(error, ERROR_USAGE,
                              "cannot read '%s'; after %s may come %s.FIELD or @BYTE", first,
                              facts->name, is_array ? "[INDEX], " : "");
        if (!take_field(facts, &shape, steps, &element, error))
            return false;
        named->place.offset = number * shape.stride + element.offset;
        named->type = element.type;
        named->is_untyped = facts->evidence == TYPE_UNKNOWN && !facts->spec->element.width;
    }
    named->target = target_at(facts->record, named->place.offset);
    return named->place.offset + size_in_memory(named->type) <= facts->size ||
           error_fail(error, ERROR_USAGE, "that is past the %" PRIu64 " bytes of %s", facts->size,
                      facts->name);
}

static bool check_enterable(const ObjectFacts *facts, GError **error)
{
    if (facts->spec->kind == ARGUMENT_SHARED)
        return error_fail(error, ERROR_USAGE,
                          "%s has the buffer of another input; use that one's name", facts->name);
    return object_is_in_memory(facts) || !facts->parameter->is_pointer ||
           error_fail(error, ERROR_USAGE, "%s is not a buffer in global memory",
                      facts->parameter->declaration);
}

void name_follow_pointer(const LaunchRequest *request, NamedPlace *named)
{
    uint32_t object = named->place.object;
    const Patch *patch = named->is_whole ? NULL : patch_at(request->patches, named->place);
    if (patch && patch->is_pointer && patch->place.offset == named->place.offset)
        *named = (NamedPlace){patch->target, true};
    else if (named->is_whole && object < request->argument_count &&
             request->arguments[object].kind == ARGUMENT_SHARED)
        named->place = request->arguments[object].target;
}

static bool take_steps(const Signature *signature, const LaunchRequest *request, const char *name,
                       const char *steps, NamedPlace *named, GError **error)
{
    while (*steps) {
        if (!named->is_whole) {
            name_follow_pointer(request, named);
            if (!named->is_whole || named->place.object == UNRESOLVED_OBJECT || named->place.offset)
                return error_fail(error, ERROR_USAGE,
                                  "%.*s is not a pointer that was given a buffer of its own",
                                  (int)(steps - name), name);
        }
        ObjectFacts facts = object_facts(signature, request, named->place.object);
        if (!check_enterable(&facts, error) || !step_into(&facts, &steps, named, error))
            return false;
    }
    return true;
}

// A variable that is one pointer stands for that pointer, as an argument does.
static NamedPlace place_of_variable(LaunchRequest *request, const GlobalVariable *variable)
{
    ScalarType type = shape_common_type(&variable->contents);
    return (NamedPlace){{object_of_variable(request, variable)},
                        type.kind != KIND_POINTER || variable->size != size_in_memory(type),
                        type,
                        .target = target_at(variable->record, 0)};
}

bool name_resolve(const Signature *signature, LaunchRequest *request, const char *name,
                  NamedPlace *named, GError **error)
{
    NameBase base = find_base(signature, name);
    if (base.namesake)
        return error_fail(error, ERROR_USAGE, "that could be %s or %s; give one of those",
                          base.variable->symbol, base.namesake->symbol);
    *named = base.variable ? place_of_variable(request, base.variable)
                           : (NamedPlace){{base.parameter - signature->parameters}, true};
    const Record *record = base.variable ? base.variable->record : base.parameter->record;
    bool is_one_pointer = base.variable
                              ? !named->is_whole
                              : base.parameter->is_pointer && !base.parameter->by_reference;
    // A struct that holds only a pointer is passed as that pointer.
    const char *path = is_one_pointer && record ? g_array_index(record->fields, Field, 0).path : "";
    if (starts_with_path(base.steps, path))
        base.steps += strlen(path);
    else if (*path && starts_with_path(base.steps, ".0"))
        base.steps += strlen(".0");
    return take_steps(signature, request, name, base.steps, named, error);
}
