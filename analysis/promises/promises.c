#include "analysis/promises/promises.h"

#include "analysis/promises/attributes.h"
#include "analysis/promises/metadata.h"

Outcome *run_checking_promises(const Program *program, const Launch *launch, RunOptions options,
                               Breaches *breaches)
{
    Provenance *provenance = provenance_new();
    AttributeCheck *attributes = attribute_check_new(provenance, breaches);
    MetadataCheck *metadata = metadata_check_new(breaches);
    const Observer own[] = {provenance_observer(provenance), attribute_check_observer(attributes),
                            metadata_check_observer(metadata)};
    g_autoptr(GArray) observers = g_array_new(false, false, sizeof(Observer));
    g_array_append_vals(observers, options.observers.items, options.observers.count);
    g_array_append_vals(observers, own, G_N_ELEMENTS(own));
    options.observers = (ObserverList){(const Observer *)observers->data, observers->len};
    Outcome *outcome = run_program(program, launch, options);
    metadata_check_free(metadata);
    attribute_check_free(attributes);
    provenance_free(provenance);
    return outcome;
}
