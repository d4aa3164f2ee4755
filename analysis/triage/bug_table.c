// Rows for narrow cases come before those for wide ones.
#include "analysis/triage/known_bugs.h"

#define VERDICT "kind:false-uniform "
#define IRREDUCIBLE "pass:fix-irreducible|pass:fixirreduciblepass ~irreducible "
#define INSTCOMBINE "pass:instcombine* "
#define COMBINER "pass:amdgpu*uniform*intrinsic*combine* "
#define SIMPLIFYCFG "kind:convergence pass:simplifycfg* "
// The selector itself, whose combines -opt-bisect-limit can switch off.
#define SELECTOR "llc kind:miscompile pass:none|pass:amdgpu-isel "
#define DAG SELECTOR "!global-isel "
#define GLOBAL "llc kind:miscompile global-isel "

// clang-format off
const KnownBug known_bugs[] = {
    {"loop-exit-phi-of-constants", VERDICT "at:a_phi_at_a_loop's_exit", 24},
    {"nest-exit-into-next-loop", VERDICT "at:a_use_after_a_loop ~nest !~irreducible"},
    {"exit-beside-shared-latch", VERDICT "at:a_use_after_a_loop !~irreducible"},
    {"join-after-long-arms", VERDICT "at:a_phi_at_a_join", 21},
    {"self-phi-with-undef", VERDICT "at:a_phi_that_feeds_itself ~undef"},
    {"nodivergencesource-divergent-argument", VERDICT "at:a_call", 23},
    {"set-inactive-fills-idle-lanes", VERDICT "at:llvm.amdgcn.set.inactive", 23},
    {"ds-permute-uniform-operands", VERDICT "at:llvm.amdgcn.ds.permute"},
    {"ds-permute-uniform-operands", COMBINER "ds.permute"},
    {"bpermute-one-half-active", VERDICT "at:llvm.amdgcn.ds.bpermute wave:64 gpu:gfx10??|gpu:gfx11??"},
    {"bpermute-one-half-active", INSTCOMBINE "ds.bpermute wave:64 gpu:gfx10??|gpu:gfx11??"},

    {"guarded-two-exit-loop-stops-early", "kind:miscompile pass:structurizecfg* ~loop"},
    {"fix-irreducible-two-edges", IRREDUCIBLE "kind:invalid-ir at:PHINode_should_have_one_entry*", 23},
    {"fix-irreducible-self-loop", IRREDUCIBLE "kind:miscompile|kind:invalid-ir ~self-loop"},
    {"fix-irreducible-nested-guards", IRREDUCIBLE "kind:miscompile"},
    {"negated-ballot-leaves-divergent-loop", COMBINER "ballot ~loop", 24},
    {"wave-sum-of-constant", "!pass:none !pass:si-* wave.reduce.add|wave.reduce.sub|wave.reduce.xor", 23},
    {"bpermute-of-constant", INSTCOMBINE "ds.bpermute"},
    {"fneg-ninf-moves-to-fdiv", INSTCOMBINE "fneg fdiv"},
    {"legacy-multiply-keeps-sign", INSTCOMBINE "fmul.legacy|fma.legacy"},
    {"narrow-sdiv-most-negative-by-minus-one", "pass:amdgpu*codegenprepare* sdiv", 23},
    {"threading-skips-loop-reconvergence", SIMPLIFYCFG "~loop", 24},
    {"inverse-ballot-sunk-into-join", SIMPLIFYCFG "inverse.ballot", 22},
    {"peeled-last-round", "pass:loop*unroll* ~loop readfirstlane|readlane|ballot|wave.*|*dpp*|ds.*|permlane*"},
    {"ballot-reused-under-narrower-mask", "kind:convergence pass:gvn*", 17},
    {"active-mask-reused-inside-branch", "kind:convergence pass:early*cse* ballot", 19},

    {"inreg-argument-in-wrong-register", SELECTOR "~inreg gpu:gfx90?|gpu:gfx10??"},
    {"token-does-not-extend-cycle", SELECTOR "experimental.convergence.loop"},
    {"dynamic-alloca-scaled-by-wave", SELECTOR "alloca ~branch =s_add_i32 =s_and_saveexec* phi !~loop !global-isel"},
    {"perm-drops-sign-bytes", DAG "=v_perm_b32 ashr|sext or", 23},
    {"dot4-swallows-xor", DAG "=v_dot4* xor|or|sub|and", 24},
    {"unsigned-product-made-signed", DAG "=v_mul_hi_i32_i24* zext", 19},
    {"mad-i48-unmasked-operand", DAG "=v_mad_*64_?32 odd mul", 23},
    {"ubfe-of-sbfe-keeps-sign", DAG "ubfe =?_bfe_i32|sbfe|ashr", 24},
    {"narrow-ctlz-counts-32-bits", DAG "ctlz|cttz select i8|i16|odd"},
    {"negation-pushed-into-med3", SELECTOR "=v_med3_f*+_-? fmed3", 24},
    {"negation-pushed-into-legacy-product", SELECTOR "fneg|fsub fmul.legacy|fma.legacy"},
    {"pow-of-negative-base", SELECTOR "pow|powi"},
    {"bfloat-fma-rounds-twice", SELECTOR "bfloat fma"},
    {"narrowed-product-loses-minus-zero", SELECTOR "=v_fma_mix??_f16|=v_mad_mix??_f16 fmul", 24},
    {"zero-minus-becomes-negation", DAG "fsub =v_*+_-? !floor"},
    {"mask-of-one-holds-for-nan", SELECTOR "=v_cmp_neq_f* fcmp !i1 !select"},
    {"fract-of-infinity", "llc =v_fract_f* floor"},
    {"comparisons-merged-past-signalling-nan", DAG "fcmp and|or =v_m??3_*f??|=v_m??_f*|=v_m??_num_f*"},
    {"float-to-bit-compares-with-one", SELECTOR "fptoui|fptosi i1 =v_cmp_eq_f*"},
    {"nsz-of-comparison-reaches-select", DAG "fcmp select =v_min_*f*|=v_max_*f* !minnum !maxnum", 24},
    {"wide-integer-to-half-wraps", "llc uitofp|sitofp odd half", 23},
    {"wild-insert-overwrites-register", DAG "insertelement =s_set_gpr_idx_on|=v_movreld*"},
    {"buffer-offset-split-despite-wrap", SELECTOR "s.buffer.load"},
    {"whole-wave-region-erased", DAG "strict.wwm readlane", 21},
    {"mask-of-uniform-bit-has-idle-lanes", DAG "icmp i1 i64 ~branch =s_cselect_b64 phi !~loop !select", 24},
    {"negated-mask-branch", DAG "~icmp ~i64 ~i16 ~branch !~phi !~loop !~select !~add", 24},
    {"select-reads-stale-scc", "llc select ~branch =s_cselect* pass:si-shrink-instructions|pass:si-pre-emit-peephole", 24},
    {"vector-op-sunk-out-of-loop", "pass:machine-sink ~loop", 18},
    {"dpp8-sunk-into-branch", "pass:machine-sink mov.dpp8", 23},
    {"readfirstlane-after-loop-reads-last-round", "pass:si-fold-operands readfirstlane ~loop", 24},
    {"or-all-ones-keeps-operand", "pass:si-fold-operands or|and|xor !~loop", 23},
    {"sdwa-drops-zero-extension", "pass:si-peephole-sdwa =*+sext", 23},
    {"whole-wave-constant-reused", "pass:machine-cse ~strict.wwm"},
    {"gisel-field-of-32-bits", GLOBAL "=v_bfe_u32 i64", 24},
    {"gisel-d16-load-passes-store", GLOBAL "insertelement vector i16 gpu:gfx9*|gpu:gfx1* !~branch !~add !~shufflevector"},
    {"gisel-scalar-leaves-loop", GLOBAL "pass:none ~loop", 23},
    {"gisel-divergent-phi-in-sgpr", GLOBAL "pass:none ~branch ~phi", 23},
    {NULL},
};
// clang-format on
