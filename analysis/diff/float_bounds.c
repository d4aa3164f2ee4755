#include "analysis/diff/float_bounds.h"

#include <math.h>

enum {
    ROUNDS = 3,     // each of two runs with opposite choices
    SLACK = 4,      // how many times the error that was seen is allowed
    NEAR_STEPS = 2, // units in the last place that need no run
};

// What the perturbed runs have put in the place of one mismatch.
typedef struct __attribute__((packed)) {
    bool is_open : 1;      // it is still to be judged
    bool was_matched : 1;  // one had the new value
    bool has_moved : 1;    // one had other bits than the old value
    bool is_unbounded : 1; // one had undef, or a number for a NaN or the reverse
    double low, high;
} Envelope;

static double number_in(Lane value, ScalarType type)
{
    return number_real(number_of_bits(value.bits & low_bits(type.width), type));
}

bool are_nearly_equal(Lane before, Lane after, ScalarType type)
{
    if (!is_float(type) || !(before.marks & MARK_FLOAT) ||
        after.marks & (MARK_POISON | MARK_UNMODELLED))
        return false;
    double a = number_in(before, type), b = number_in(after, type);
    if (isnan(a) || isnan(b))
        return isnan(a) && isnan(b);
    double unit = fmax(ldexp(fabs(a), -(int)float_fraction_bits(type)), float_decode(1, type));
    return isfinite(a) && isfinite(b) && (a != 0 || b != 0) && fabs(a - b) <= NEAR_STEPS * unit;
}

bool are_all_close(const Comparison *comparison)
{
    FOR_EACH_MISMATCH (walk, comparison->mismatches) {
        const Mismatch *mismatch = &walk.mismatch;
        double a = number_in(mismatch->before, mismatch->type),
               b = number_in(mismatch->after, mismatch->type);
        if (!(is_float(mismatch->type) && is_defined(mismatch->after) &&
              fabs(a - b) <= ldexp(fabs(a), -(int)float_fraction_bits(mismatch->type) / 2)))
            return false;
    }
    return !comparison->old_effect && !comparison->new_effect;
}

static void widen(Envelope *envelope, const Mismatch *mismatch, Lane value)
{
    double number = number_in(value, mismatch->type);
    envelope->was_matched |= value.bits == mismatch->after.bits;
    envelope->has_moved |= value.bits != mismatch->before.bits;
    envelope->is_unbounded |=
        !is_defined(value) || isnan(number) != isnan(number_in(mismatch->before, mismatch->type));
    envelope->low = fmin(envelope->low, number);
    envelope->high = fmax(envelope->high, number);
}

static bool is_inside(const Envelope *envelope, const Mismatch *mismatch, double slack)
{
    double before = number_in(mismatch->before, mismatch->type),
           after = number_in(mismatch->after, mismatch->type);
    double error = fmax(envelope->high - before, before - envelope->low);
    // With an infinity the error is no number, and any value between is possible.
    return envelope->was_matched || (envelope->low < after && after < envelope->high) ||
           (error > 0 && isfinite(error) && fabs(after - before) <= slack * error);
}

// Bits that are not known to be one float have no distance, and a small change may move them
// anywhere.
static bool is_ill_conditioned(const Envelope *envelope, const Mismatch *mismatch)
{
    // A double cannot tell large integers apart.
    if (!is_float(mismatch->type))
        return envelope->has_moved;
    double spread = envelope->high - envelope->low;
    return spread > 0 && !(spread < fabs(number_in(mismatch->before, mismatch->type)));
}

static Behaviour *perturbed_run(const Behaviour *old, unsigned number, bool is_wide)
{
    RunOptions options = old->options;
    options.perturbation = (Perturbation){stir(is_wide, number / 2), number % 2 ? 1 : -1, is_wide};
    return behaviour_record(old->program, old->launch, options, (Observer){0}, old->effort);
}

// Widens the open envelopes until each holds its new value. False if a run did not end.
static bool sample_envelopes(const Behaviour *old, const Comparison *comparison,
                             Envelope *envelopes, bool is_wide)
{
    bool is_needed = true;
    for (unsigned number = 0; is_needed && number < 2 * ROUNDS; number++) {
        g_autoptr(Behaviour) run = perturbed_run(old, number, is_wide);
        if (!behaviour_is_whole(run))
            return false;
        is_needed = false;
        FOR_EACH_MISMATCH (walk, comparison->mismatches) {
            Envelope *envelope = &envelopes[walk.index];
            if (!envelope->is_open)
                continue;
            widen(envelope, &walk.mismatch, behaviour_value(run, &walk.mismatch));
            is_needed |=
                !envelope->is_unbounded && (is_wide || !is_inside(envelope, &walk.mismatch, SLACK));
        }
    }
    return true;
}

// Each of these closes the envelopes that it can judge, and returns how many are still open.
static size_t open_envelopes(const Behaviour *old, const Comparison *comparison,
                             Envelope *envelopes, bool *dropped, FloatVerdict *verdict)
{
    size_t open = 0;
    FOR_EACH_MISMATCH (walk, comparison->mismatches) {
        const Mismatch *mismatch = &walk.mismatch;
        double before = number_in(mismatch->before, mismatch->type);
        verdict->within += dropped[walk.index] =
            are_nearly_equal(mismatch->before, mismatch->after, mismatch->type);
        if (dropped[walk.index] ||
            !((mismatch->before.marks | old->outcome->control_marks) & MARK_FLOAT))
            continue;
        envelopes[walk.index] = (Envelope){true, .low = before, .high = before};
        open++;
    }
    return open;
}

static size_t judge_envelopes(const Comparison *comparison, Envelope *envelopes, bool is_wide,
                              bool *dropped, FloatVerdict *verdict)
{
    size_t open = 0;
    FOR_EACH_MISMATCH (walk, comparison->mismatches) {
        const Mismatch *mismatch = &walk.mismatch;
        Envelope *envelope = &envelopes[walk.index];
        if (!envelope->is_open)
            continue;
        bool inside =
            !(mismatch->after.marks & MARK_POISON) && is_inside(envelope, mismatch, SLACK);
        bool unbounded =
            envelope->is_unbounded || (is_wide && is_ill_conditioned(envelope, mismatch));
        if (inside && !is_wide) {
            verdict->within++;
        } else if (unbounded) {
            verdict->unbounded++;
        } else if (inside && !verdict->has_unclear) {
            verdict->has_unclear = true;
            verdict->unclear = *mismatch;
        }
        dropped[walk.index] = inside || unbounded;
        open += envelope->is_open = !dropped[walk.index];
    }
    return open;
}

FloatVerdict bound_floats(Behaviour *old, Comparison *comparison)
{
    FloatVerdict verdict = {0};
    size_t count = mismatches_count(comparison->mismatches);
    g_autofree Envelope *envelopes = g_new0(Envelope, count);
    g_autofree bool *dropped = g_new0(bool, count);
    size_t open = open_envelopes(old, comparison, envelopes, dropped, &verdict);
    for (int is_wide = 0; open && is_wide < 2 && !verdict.path_is_open; is_wide++) {
        verdict.path_is_open = !sample_envelopes(old, comparison, envelopes, is_wide);
        open = verdict.path_is_open
                   ? open
                   : judge_envelopes(comparison, envelopes, is_wide, dropped, &verdict);
    }
    for (size_t i = 0; verdict.path_is_open && i < count; i++)
        dropped[i] |= envelopes[i].is_open;
    mismatches_drop(comparison->mismatches, dropped);
    return verdict;
}

bool float_path_is_open(Behaviour *old)
{
    for (unsigned number = 0; old->outcome->control_marks & MARK_FLOAT && number < 2 * ROUNDS;
         number++) {
        g_autoptr(Behaviour) run = perturbed_run(old, number, true);
        g_auto(Comparison) comparison =
            behaviour_is_whole(run) ? behaviour_compare(old, run) : (Comparison){0};
        if (!comparison.mismatches || comparison.old_effect || comparison.new_effect)
            return true;
    }
    return false;
}
