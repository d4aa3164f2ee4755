// When two reproducers count as one cause, and when a finding is counted in a group unshrunk.
#include "fixture.h"

#include "analysis/fuzz/ledger.h"
#include "analysis/triage/fingerprint.h"

Test(fingerprint, rare_operations_decide)
{
    cr_expect_eq(fingerprint_compare("~add ~ubfe", "~i16 ~ubfe ~xor", false), CAUSE_SAME);
    cr_expect_eq(fingerprint_compare("~sbfe ~ubfe", "~ubfe", false), CAUSE_SAME_AND_SIMPLER);
    cr_expect_eq(fingerprint_compare("~add ~ubfe", "~add ~fma", false), CAUSE_OTHER);
    cr_expect_eq(fingerprint_compare("~add", "~add ~fma", true), CAUSE_OTHER);
}

Test(fingerprint, a_guilty_pass_joins_shapes_of_control_flow)
{
    const char *loop = "~branch ~loop ~phi", *other = "~add ~branch ~switch";
    cr_expect_eq(fingerprint_compare(loop, other, true), CAUSE_SAME);
    cr_expect_eq(fingerprint_compare(loop, other, false), CAUSE_OTHER);
    cr_expect_eq(fingerprint_compare(loop, "~add", true), CAUSE_OTHER);
}

Test(fingerprint, plain_arithmetic_must_be_included)
{
    cr_expect_eq(fingerprint_compare("~ashr ~or", "~and ~ashr ~or", false), CAUSE_SAME);
    cr_expect_eq(fingerprint_compare("~ashr ~or", "~mul ~or", false), CAUSE_OTHER);
}

Test(fingerprint, the_essence_is_what_the_original_had_too)
{
    g_autofree char *essence =
        fingerprint_essence("~add ~ctpop ~fshl ~half", "ctpop kind:miscompile ~add ~ctpop ~half");
    cr_expect_str_eq(essence, "ctpop kind:miscompile");
}

static Group *add(Ledger *ledger, const char *file, const char *fingerprint, const char *known_bug)
{
    g_autofree char *essence = fingerprint_essence(fingerprint, fingerprint);
    char none[] = "", kind[] = "miscompile";
    return ledger_add(ledger,
                      &(Group){kind, none, none, .count = 1, .file = (char *)file, none, none, 5,
                               (char *)known_bug, (char *)fingerprint, essence, none});
}

Test(ledger, one_cause_makes_one_group_that_the_simplest_reproducer_leads)
{
    json_auto_t *settings = json_object();
    g_autoptr(Ledger) ledger = ledger_new(settings, 1, 1);
    add(ledger, "a.ll", "~sbfe ~ubfe", "");
    const Group *group = add(ledger, "b.ll", "~ubfe", "");
    cr_expect(group->count == 2 && g_str_equal(group->file, "b.ll") &&
              group_names_file(group, "a.ll"));
    cr_expect_eq(add(ledger, "c.ll", "~fma", "one"), add(ledger, "d.ll", "~fadd", "one"));
    add(ledger, "e.ll", "~fma", "another");
    cr_expect_eq(ledger->groups->len, 3);
    cr_expect_eq(ledger_explain(ledger, "miscompile", "", 0, "~add ~ubfe"), group);
    cr_expect_null(ledger_explain(ledger, "miscompile", "", 0, "~add ~sbfe"));
}
