// Mutants of real code, and the plans that a campaign comes back to.
#include "fixture.h"

#include "analysis/fuzz/cases.h"
#include "ir/support/words.h"

static const char sample[] = "define i32 @k(i32 %a, <2 x half> %h, ptr %p) {\n"
                             "entry:\n"
                             "  %sum = add i32 %a, 7\n"
                             "  %low = icmp ult i32 %sum, 9\n"
                             "  br i1 %low, label %then, label %done\n"
                             "then:\n"
                             "  %square = fmul <2 x half> %h, %h\n"
                             "  store <2 x half> %square, ptr %p\n"
                             "  %lane = call i32 @llvm.amdgcn.readlane(i32 %sum, i32 3)\n"
                             "  br label %done\n"
                             "done:\n"
                             "  %r = phi i32 [ %lane, %then ], [ %a, %entry ]\n"
                             "  ret i32 %r\n"
                             "}\n"
                             "declare i32 @llvm.amdgcn.readlane(i32, i32)\n";

Test(corpus, mutants_are_valid_and_many_and_keep_what_must_be_uniform)
{
    g_autoptr(WordSet) texts = words_new();
    for (uint64_t seed = 0; seed < 200; seed++) {
        g_autoptr(IrModule) module = parse("%s", sample);
        mutate_function(ir_module_find(module, "k"), &(Random){seed});
        g_autofree char *text = module_text(module);
        cr_assert(ir_module_verify(module, NULL), "%s", text);
        cr_assert(g_regex_match_simple("readlane.*, i32 3\\)", text, 0, 0), "%s", text);
        words_add(texts, "%s", text);
    }
    cr_expect_gt(g_hash_table_size(texts), 120);
}

static unsigned count_changed_lengths(const char *intrinsic)
{
    unsigned count = 0;
    for (uint64_t seed = 0; seed < 50; seed++) {
        g_autoptr(IrModule) module =
            parse("declare void @llvm.%s.p1.i32(ptr addrspace(1), i8, i32, i1)\n"
                  "define void @k(ptr addrspace(1) %%p) {\n"
                  "  call void @llvm.%s.p1.i32(ptr addrspace(1) %%p, i8 1, i32 24, i1 false)\n"
                  "  ret void\n"
                  "}\n",
                  intrinsic, intrinsic);
        mutate_function(ir_module_find(module, "k"), &(Random){seed});
        g_autofree char *text = module_text(module);
        count += !strstr(text, "i32 24,");
    }
    return count;
}

Test(corpus, an_inline_transfer_keeps_its_length)
{
    cr_expect_eq(count_changed_lengths("memset.inline"), 0);
    cr_expect_gt(count_changed_lengths("memset"), 0);
}

Test(corpus, cuts_give_valid_ir_or_nothing)
{
    g_autoptr(IrModule) module = parse("%s", sample);
    unsigned smaller = 0;
    for (unsigned i = 0, weight; i < cuts_count(module); i++) {
        g_autofree char *text = cut_apply(module, i, &weight);
        if (text)
            ir_module_free(parse("%s", text));
        smaller += text && weight < module_weight(module);
    }
    cr_expect_geq(smaller, 10);
}

static unsigned count_reuses(const CaseSource *source, uint64_t first)
{
    unsigned count = 0;
    for (uint64_t number = first; number < first + BATCH_KERNELS; number++)
        count += case_origin(source, number) == 7;
    return count;
}

Test(cases, a_plan_that_brought_something_new_comes_back_after_a_lag)
{
    json_auto_t *settings = json_object();
    g_autoptr(Ledger) ledger = ledger_new(settings, 1, 1);
    CaseSource source = {&(FuzzSubject){0}, 0, ledger};
    cr_expect_eq(count_reuses(&source, 10000), 0);
    cr_expect(ledger_add_feature(ledger, 99) && !ledger_add_feature(ledger, 99));
    g_array_append_vals(ledger->novelties, &(Novelty){7, 7}, 1);
    cr_expect_eq(count_reuses(&source, 1000), 0,
                 "batches that may run at once must not depend on each other");
    cr_expect_gt(count_reuses(&source, 10000), BATCH_KERNELS / 5);
    g_autofree char *text = ledger_print(ledger);
    source.ledger = ledger_parse("", text, strlen(text), NULL);
    cr_expect(!ledger_add_feature((Ledger *)source.ledger, 99) && count_reuses(&source, 10000));
    ledger_free((Ledger *)source.ledger);
}
