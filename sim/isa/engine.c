// Sets waves up for the runtime. Whatever a kernel is not given holds seeded garbage.
#include "sim/isa/execute/decode.h"
#include "sim/isa/execute/hostcall.h"
#include "sim/isa/parts.h"

typedef enum { GARBAGE_SCALARS, GARBAGE_VECTORS, GARBAGE_LOCAL, GARBAGE_PRIVATE } GarbageUse;

// A wave, and how it starts in all workgroups of one size.
typedef struct {
    MachineWave wave;
    uint32_t first_scalars[SGPR_COUNT];
    VectorRegister *first_vectors;
} PreparedWave;

static uint64_t garbage_key(const Wave *wave, GarbageUse use)
{
    return stir(stir(wave_seed(wave), use), wave->place.wave);
}

static size_t vector_bytes(const MachineWave *wave)
{
    return code_vector_count(wave->code) * sizeof(VectorRegister);
}

static const Executable *for_events(const Executable *executable, G_GNUC_UNUSED EventSet events)
{
    return executable;
}

static void attach(Worker *worker)
{
    for (uint32_t i = 0; i < worker->wave_count; i++) {
        PreparedWave *own = (PreparedWave *)worker->waves[i];
        MachineWave *wave = &own->wave;
        wave->code = (MachineCode *)worker->executable;
        wave->vectors = g_aligned_alloc(2 * code_vector_count(wave->code) + SPARE_VECTORS,
                                        sizeof(VectorRegister), VECTOR_BYTES);
        own->first_vectors = wave->vectors + code_vector_count(wave->code) + SPARE_VECTORS;
    }
}

static void detach(Worker *worker)
{
    for (uint32_t i = 0; i < worker->wave_count; i++) {
        MachineWave *wave = (MachineWave *)worker->waves[i];
        g_aligned_free(wave->vectors);
        g_clear_pointer(&wave->hostcall, hostcall_free);
    }
}

void set_constant_registers(MachineWave *wave)
{
    scalar_write(wave, scalar_pair(SGPR_LOCAL_BASE), (uint64_t)LOCAL_APERTURE << 32);
    scalar_write(wave, scalar_pair(SGPR_PRIVATE_BASE), (uint64_t)PRIVATE_APERTURE << 32);
    scalar_write(wave, scalar_pair(SGPR_SCC), wave->scalars[SGPR_SCC] & 1);
    scalar_write(wave, scalar_pair(SGPR_ZERO), 0);
}

static void prepare(PreparedWave *own)
{
    MachineWave *wave = &own->wave;
    garbage_bytes(garbage_key(&wave->wave, GARBAGE_SCALARS), 0, sizeof wave->scalars,
                  (uint8_t *)wave->scalars);
    garbage_bytes(garbage_key(&wave->wave, GARBAGE_VECTORS), 0, vector_bytes(wave),
                  (uint8_t *)wave->vectors);
    set_constant_registers(wave);
    // A shader that is generated to call a function takes this as its argument.
    if (wave->code->is_shader)
        scalar_write(wave, scalar_pair(0), slot_address(REGION_GLOBAL, SLOT_KERNEL_ARGUMENTS));
    else
        prepare_kernel(wave);
    memcpy(own->first_scalars, wave->scalars, sizeof wave->scalars);
    memcpy(own->first_vectors, wave->vectors, vector_bytes(wave));
}

static void make_segment(Object *object, Region region, const char *name, uint64_t limit,
                         uint64_t key)
{
    object_reuse(object, region, SLOT_SEGMENT, name, limit);
    object->base = 0;
    object->starts_as_garbage = true;
    object->key = key;
}

// Only code for gfx12, or with the feature architected-sgprs, reads these. Shaders have them too.
static void set_trap_registers(MachineWave *wave)
{
    const Place *place = &wave->wave.place;
    wave->scalars[SGPR_TRAP + 7] = place->workgroup[2] << 16 | (place->workgroup[1] & 0xffff);
    wave->scalars[SGPR_TRAP + 8] = place->wave << 25;
    wave->scalars[SGPR_TRAP + 9] = place->workgroup[0];
}

static void start(Wave *base)
{
    PreparedWave *own = (PreparedWave *)base;
    MachineWave *wave = &own->wave;
    const MachineCode *code = wave->code;
    if (base->has_new_ids)
        prepare(own);
    memcpy(wave->scalars, own->first_scalars, sizeof wave->scalars);
    memcpy(wave->vectors, own->first_vectors, vector_bytes(wave));
    if (!base->place.wave)
        make_segment(&base->memory.locals[SLOT_SEGMENT], REGION_LOCAL, "LDS", code->local_limit,
                     garbage_key(base, GARBAGE_LOCAL));
    make_segment(&base->memory.privates[SLOT_SEGMENT], REGION_PRIVATE, "scratch memory",
                 code->private_limit, garbage_key(base, GARBAGE_PRIVATE));
    scalar_write(wave, scalar_pair(SGPR_EXEC), base->alive);
    wave->mode = code->descriptor.mode;
    wave->next = code->entry;
    wave->last_jump = NULL;
    base->depth = 0;
    wave->clock = 0;
    waits_reset(&wave->waits);
    set_trap_registers(wave);
    if (!code->is_shader)
        start_kernel(wave);
    if (code->places->len)
        place_arguments(wave);
    base->fuel = -1;
}

static void resume(Wave *base)
{
    MachineWave *wave = (MachineWave *)base;
    machine_wave_run(wave);
    if (base->state == WAVE_DONE && wave->code->places->len)
        collect_returned(wave);
}

static Site next_site(const Wave *wave)
{
    return machine_site(((const MachineWave *)wave)->next);
}

static Site caller(const Wave *wave, unsigned up)
{
    return machine_site(((const MachineWave *)wave)->calls[wave->depth - 1 - up]);
}

const Engine machine_engine = {
    sizeof(PreparedWave), for_events, attach, detach, start, resume, next_site, caller};
