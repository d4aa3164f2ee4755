// The rule for each intrinsic. An amdgcn intrinsic that is not listed here is divergent.
#include "analysis/uniformity/rules.h"
#include "ir/attributes.h"

typedef enum {
    UNKNOWN = 1,
    FOLLOWS,
    ALWAYS_UNIFORM,
    CROSSES_LANES,
    PER_LANE,
    WORKITEM_ID,
    SET_INACTIVE,
    BPERMUTE,
    ADDRESS_CAST,
    READ_REGISTER,
    MAY_READ_MEMORY,
} IntrinsicRule;

// Names are without "llvm.amdgcn." and type suffixes. The first match wins.
static const struct {
    IntrinsicRule rule;
    const char *patterns;
} amdgcn_intrinsics[] = {
    // Scalar results, whatever the operands.
    {ALWAYS_UNIFORM,
     "if.break readfirstlane readlane ballot icmp fcmp wave.reduce.* workgroup.id.* "
     "cluster.id.* cluster.workgroup.* wave.id wavefrontsize dispatch.id "
     "dispatch.ptr implicitarg.ptr implicit.buffer.ptr kernarg.segment.ptr "
     "queue.ptr groupstaticsize lds.kernel.id reloc.constant s.getpc s.getreg "
     "s.memtime s.memrealtime s.get.* s.sendmsg.rtn s.barrier.signal.isfirst "
     "pops.exiting.wave.id"},
    // Cross-lane operations that differ on equal operands: a source lane may be missing or idle.
    {CROSSES_LANES, "update.dpp mov.dpp mov.dpp8 permlane* ds.swizzle ds.permute writelane "
                    "cvt.scale.*"},
    // Results that depend on the lane's number.
    {PER_LANE, "mbcnt.* inverse.ballot if else loop ps.live live.mask interp.* "
               "lds.param.load lds.direct.load"},
    // Rules of their own.
    {WORKITEM_ID, "workitem.id.x workitem.id.y workitem.id.z"},
    {SET_INACTIVE, "set.inactive"},
    {BPERMUTE, "ds.bpermute ds.bpermute.fi.b32"},
    {ADDRESS_CAST, "addrspacecast.nonnull"},
    // Copies, and reads that give all lanes the same for equal operands.
    {FOLLOWS, "strict.wwm wwm wqm softwqm strict.wqm wave.shuffle s.buffer.load "
              "raw.buffer.load* raw.ptr.buffer.load* raw.tbuffer.load raw.ptr.tbuffer.load "
              "raw.atomic.buffer.load raw.ptr.atomic.buffer.load struct.buffer.load* "
              "struct.ptr.buffer.load* struct.tbuffer.load struct.ptr.tbuffer.load "
              "struct.atomic.buffer.load struct.ptr.atomic.buffer.load image.load.* "
              "image.msaa.load.* image.getresinfo.* image.sample.* image.gather4.* "
              "image.getlod.*"},
    // Arithmetic within a lane.
    {FOLLOWS, "add.max.* add.min.* alignbyte ashr.pk.* bitop3 class cos cube* cvt.* div.* "
              "dot4.* exp2 fdiv.fast fdot2* fma.legacy fmad.ftz fmed3 fmul.legacy fract "
              "frexp.* is.private is.shared lerp log log.clamp make.buffer.rsrc mqsad.* "
              "msad.u8 mul.* mulhi.* perm perm.pk16.* pk.add.* prng.b32 qsad.* rcp* rsq* "
              "s.bitreplicate s.quadmask s.wqm sad.* sat.pk4.* sbfe sdot* sffbh sin sqrt "
              "sudot* tanh trig.preop ubfe udot* wqm.vote"},
};

static bool matches_any(const char *patterns, const char *name)
{
    while (*patterns) {
        size_t length = strcspn(patterns, " ");
        bool is_prefix = patterns[length - 1] == '*';
        if (strncmp(patterns, name, length - is_prefix) == 0 && (is_prefix || !name[length]))
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

static IntrinsicRule look_up(LLVMValueRef call)
{
    LLVMValueRef callee = ir_callee(call);
    if (!LLVMGetIntrinsicID(callee))
        return UNKNOWN;
    size_t length;
    const char *unterminated = ir_intrinsic_name(call, &length);
    g_autofree char *name = g_strndup(unterminated, length);
    if (g_str_has_prefix(name, "llvm.amdgcn.")) {
        for (size_t i = 0; i < G_N_ELEMENTS(amdgcn_intrinsics); i++)
            if (matches_any(amdgcn_intrinsics[i].patterns, name + strlen("llvm.amdgcn.")))
                return amdgcn_intrinsics[i].rule;
        return UNKNOWN;
    }
    if (matches_any("llvm.r600.* llvm.nvvm.* llvm.spv.* llvm.dx.*", name))
        return UNKNOWN; // other GPUs have work-item ids too
    if (matches_any("llvm.read_register llvm.read_volatile_register", name))
        return READ_REGISTER;
    LLVMAttributeRef memory = ir_attribute(callee, LLVMAttributeFunctionIndex, "memory");
    return memory && LLVMGetEnumAttributeValue(memory) == 0 ? FOLLOWS : MAY_READ_MEMORY;
}

static IntrinsicRule intrinsic_rule_of(const Rules *rules, LLVMValueRef call)
{
    LLVMValueRef callee = ir_callee(call);
    IntrinsicRule rule = GPOINTER_TO_INT(g_hash_table_lookup(rules->intrinsics, callee));
    if (!rule) {
        rule = look_up(call);
        g_hash_table_insert(rules->intrinsics, callee, GINT_TO_POINTER(rule));
    }
    return rule;
}

static Rule rule_of_workitem_id(const Rules *rules, LLVMValueRef call)
{
    unsigned dimension = ir_raw_name(ir_callee(call))[strlen("llvm.amdgcn.workitem.id.")] - 'x';
    return launch_fixes_id(&rules->target, dimension) ? (Rule){.kind = RULE_UNIFORM}
                                                      : rule_source("it is a work-item id");
}

static Rule rule_of_bpermute(const GpuTarget *target)
{
    if (target->wave_size == 64 && target->generation >= 10 && target->generation != 12)
        return rule_source("each half of the wave reads a lane of its own, which may be idle");
    return (Rule){.kind = RULE_FOLLOWS};
}

static Rule rule_of_register(LLVMValueRef call)
{
    LLVMValueRef node = LLVMGetOperand(call, 0), string = NULL;
    if (LLVMIsAMDNode(node) && LLVMGetMDNodeNumOperands(node) == 1)
        LLVMGetMDNodeOperands(node, &string);
    unsigned length = 0;
    const char *name = string ? LLVMGetMDString(string, &length) : NULL;
    bool is_vector =
        !length || name[0] == 'a' || (name[0] == 'v' && !(length >= 3 && name[1] == 'c'));
    if (is_vector || LLVMGetIntTypeWidth(LLVMTypeOf(call)) == 1)
        return rule_source("it reads a register that holds a value for each lane");
    return (Rule){.kind = RULE_UNIFORM};
}

static Rule rule_of_memory_reader(LLVMValueRef call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (points_to_lane_memory(LLVMTypeOf(LLVMGetOperand(call, i))))
            return rule_source("it reads memory that may be private to each lane");
    return (Rule){.kind = RULE_FOLLOWS};
}

Rule rule_of_intrinsic(const Rules *rules, const IrValue *call)
{
    switch (intrinsic_rule_of(rules, call->llvm)) {
    case FOLLOWS: return (Rule){.kind = RULE_FOLLOWS};
    case ALWAYS_UNIFORM: return (Rule){.kind = RULE_UNIFORM};
    case CROSSES_LANES:
        return rule_source("this cross-lane operation can differ on equal operands");
    case PER_LANE: return rule_source("this intrinsic gives each lane its own result");
    case WORKITEM_ID: return rule_of_workitem_id(rules, call->llvm);
    case SET_INACTIVE:
        return rules->whole_wave[call->index]
                   ? rule_source("active and idle lanes get different operands")
                   : rule_follows_one(LLVMGetOperand(call->llvm, 0));
    case BPERMUTE: return rule_of_bpermute(&rules->target);
    case ADDRESS_CAST: return rule_of_address_cast(rules, call);
    case READ_REGISTER: return rule_of_register(call->llvm);
    case MAY_READ_MEMORY: return rule_of_memory_reader(call->llvm);
    case UNKNOWN: break;
    }
    return rule_source("this intrinsic is not known to give all lanes the same result");
}
