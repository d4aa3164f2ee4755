#include "engine_programs.h"

#include <glib.h>
#include <stdbool.h>

typedef enum { I1, I8, I16, I24, I32, I48, I64, HALF, FLOAT, DOUBLE, TYPE_COUNT } Type;

static const char *const names[] = {"i1",  "i8",  "i16",  "i24",   "i32",
                                    "i48", "i64", "half", "float", "double"};
static const int widths[] = {1, 8, 16, 24, 32, 48, 64, 16, 32, 64};

typedef struct {
    GRand *random;
    GString *text;
    GStringChunk *strings;
    GPtrArray *values[TYPE_COUNT]; // the names that can be used here
    int count;                     // of names so far
} Writer;

#define PICK(w, ...)                                                                               \
    pick(w, (const char *const[]){__VA_ARGS__}, G_N_ELEMENTS(((const char *const[]){__VA_ARGS__})))

static int below(Writer *w, int limit)
{
    return g_rand_int_range(w->random, 0, limit);
}

static const char *pick(Writer *w, const char *const *choices, int count)
{
    return choices[below(w, count)];
}

G_GNUC_PRINTF(2, 3) static const char *format(Writer *w, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    g_autofree char *text = g_strdup_vprintf(pattern, arguments);
    va_end(arguments);
    return g_string_chunk_insert(w->strings, text);
}

static const char *name_value(Writer *w, const char *instruction)
{
    g_string_append_printf(w->text, "  %%v%d = %s\n", w->count, instruction);
    return format(w, "%%v%d", w->count++);
}

#define LET(w, ...) name_value(w, format(w, __VA_ARGS__))
#define ADD(w, type, ...) g_ptr_array_add((w)->values[type], (void *)LET(w, __VA_ARGS__))

static const Type integers[] = {I1, I8, I16, I24, I32, I48, I64};

static bool is_integer(Type type)
{
    return *names[type] == 'i';
}

static Type integer_type(Writer *w)
{
    return below(w, 2) ? (below(w, 2) ? I32 : I64) : integers[below(w, G_N_ELEMENTS(integers))];
}

static Type float_type(Writer *w)
{
    return below(w, 4) ? (below(w, 2) ? DOUBLE : FLOAT) : HALF;
}

static Type any_type(Writer *w)
{
    return below(w, 4) ? integer_type(w) : float_type(w);
}

static const char *literal(Writer *w, Type type)
{
    if (!below(w, 20))
        return PICK(w, "undef", "poison");
    if (!is_integer(type))
        return PICK(w, "0.0", "-0.0", "1.0", "-2.5", "256.0", "0x7FF0000000000000",
                    "0x7FF8000000000000");
    gint64 least = (gint64)(G_MAXUINT64 << (widths[type] - 1));
    const gint64 choices[] = {0, -1, least, ~least, below(w, widths[type]), below(w, widths[type])};
    return format(w, "%" G_GINT64_FORMAT, choices[below(w, G_N_ELEMENTS(choices))]);
}

static const char *operand(Writer *w, Type type)
{
    const GPtrArray *values = w->values[type];
    return below(w, 6) ? values->pdata[below(w, (int)values->len)] : literal(w, type);
}

static const char *typed(Writer *w, Type type)
{
    return format(w, "%s %s", names[type], operand(w, type));
}

static void write_integer(Writer *w)
{
    Type type = integer_type(w);
    const char *a = typed(w, type), *b = operand(w, type), *name = names[type];
    switch (below(w, 9)) {
    case 0:
    case 1:
    case 2:
        ADD(w, type, "%s %s %s, %s", PICK(w, "add", "sub", "mul", "shl"),
            PICK(w, "", "", "nsw", "nuw", "nuw nsw"), a, b);
        break;
    case 3:
        ADD(w, type, "%s %s, %s", PICK(w, "lshr", "ashr", "lshr exact", "ashr exact"), a, b);
        break;
    case 4: ADD(w, type, "%s %s, %s", PICK(w, "and", "or", "xor", "or disjoint"), a, b); break;
    case 5:
        if (below(w, 30))
            b = LET(w, "or %s %s, 1", name, (char *)w->values[type]->pdata[below(w, 4)]);
        ADD(w, type, "%s %s, %s",
            PICK(w, "udiv", "sdiv", "urem", "srem", "udiv exact", "sdiv exact"),
            type == I1 ? "i1 0" : a, b);
        break;
    case 6:
        ADD(w, type, "call %s @llvm.%s(%s, %s %s)", name,
            PICK(w, "umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat"), a, name,
            b);
        break;
    case 7:
        if (below(w, 2))
            ADD(w, type, "call %s @llvm.%s(%s, i1 %d)", name, PICK(w, "abs", "ctlz", "cttz"), a,
                below(w, 2));
        else
            ADD(w, type, "call %s @llvm.%s(%s)", name,
                PICK(w, "ctpop", "bitreverse", widths[type] % 16 ? "ctpop" : "bswap"), a);
        break;
    default:
        ADD(w, type, "call %s @llvm.%s(%s, %s %s, %s)", name, PICK(w, "fshl", "fshr"), a, name, b,
            typed(w, type));
    }
}

static const char *float_flags(Writer *w)
{
    return PICK(w, "", "", "", "nnan", "ninf", "fast", "contract");
}

static void write_float(Writer *w)
{
    Type type = float_type(w);
    const char *a = typed(w, type), *flags = float_flags(w), *name = names[type];
    switch (below(w, 5)) {
    case 0:
        ADD(w, type, "call %s %s @llvm.%s(%s)", flags, name,
            PICK(w, "sqrt", "floor", "ceil", "trunc", "rint", "fabs", "canonicalize", "exp2",
                 "amdgcn.rcp", "round", "log", "sin", "amdgcn.cos", "amdgcn.rsq", "amdgcn.sqrt"),
            a);
        break;
    case 1:
        ADD(w, type, "call %s %s @llvm.%s(%s, %s)", flags, name,
            PICK(w, "minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum",
                 "copysign"),
            a, typed(w, type));
        break;
    case 2:
        ADD(w, type, "call %s %s @llvm.%s(%s, %s, %s)", flags, name, PICK(w, "fma", "fmuladd"), a,
            typed(w, type), typed(w, type));
        ADD(w, type, "fneg %s %s", flags, a);
        ADD(w, type, "call %s %s @llvm.ldexp(%s, %s)", flags, name, a, typed(w, I32));
        break;
    default:
        ADD(w, type, "%s %s %s, %s", PICK(w, "fadd", "fsub", "fmul", "fdiv"), flags, a,
            operand(w, type));
    }
}

static void write_comparison(Writer *w)
{
    Type type = any_type(w);
    if (is_integer(type))
        ADD(w, I1, "icmp %s %s %s, %s", PICK(w, "", "", "samesign"),
            PICK(w, "eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"),
            typed(w, type), operand(w, type));
    else
        ADD(w, I1, "fcmp %s %s %s, %s", float_flags(w),
            PICK(w, "olt", "ogt", "oeq", "ole", "oge", "one", "ord", "uno", "ueq", "ult", "ugt",
                 "une"),
            typed(w, type), operand(w, type));
}

static void write_cast(Writer *w)
{
    Type from = any_type(w), to = any_type(w);
    const char *cast =
        from == to ? "bitcast"
        : is_integer(from) && is_integer(to)
            ? (widths[from] < widths[to] ? PICK(w, "zext", "sext", "zext nneg")
                                         : PICK(w, "trunc", "trunc", "trunc nuw", "trunc nsw"))
        : is_integer(from)          ? PICK(w, "sitofp", "uitofp", "uitofp nneg")
        : is_integer(to)            ? PICK(w, "fptosi", "fptoui")
        : widths[from] < widths[to] ? "fpext"
                                    : "fptrunc";
    ADD(w, to, "%s %s to %s", cast, typed(w, from), names[to]);
}

static void write_move(Writer *w)
{
    Type type = any_type(w);
    if (below(w, 3))
        ADD(w, type, "select %s, %s, %s", typed(w, I1), typed(w, type), typed(w, type));
    else
        ADD(w, type, "freeze %s", typed(w, type));
}

// Neighbouring, equal, scattered and backward places, now and then a wild one.
static const char *write_address(Writer *w, Type type)
{
    static const char *const bases[][2] = {
        {"ptr addrspace(1)", "%a"},   {"ptr addrspace(1)", "%b"},   {"ptr addrspace(3)", "@shared"},
        {"ptr addrspace(5)", "%own"}, {"ptr addrspace(5)", "%own"}, {"ptr", "%flat.shared"},
        {"ptr", "%flat.own"},         {"ptr", "%flat.mixed"}};
    const char *const *base = bases[below(w, G_N_ELEMENTS(bases))], *pointer = base[1];
    const char *index = below(w, 60)
                            ? PICK(w, "%id", "%id", "%id", "3", "0", "%few", "%some", "%few.each")
                            : operand(w, I32);
    bool wide = below(w, 2);
    if (!below(w, 4)) {
        pointer = LET(w, "getelementptr inbounds %s, %s %s, i32 %s", names[type], base[0], pointer,
                      PICK(w, "%id", "100"));
        index = LET(w, "sub i32 0, %s", PICK(w, "%id", "%id", "0"));
    }
    if (wide)
        index = LET(w, "sext i32 %s to i64", index);
    const char *flags = *index == '%' && pointer != base[1] && below(w, 20)
                            ? PICK(w, "", "inbounds", "nusw")
                            : PICK(w, "", "inbounds", "inbounds nuw", "nuw");
    return format(w, "%s %s", base[0],
                  LET(w, "getelementptr %s %s, %s %s, %s %s", flags,
                      below(w, 40) ? names[type] : PICK(w, "i8", "[3 x i32]"), base[0], pointer,
                      wide ? "i64" : "i32", index));
}

static void write_access(Writer *w)
{
    Type type = any_type(w);
    const char *address = write_address(w, type), *alignment = PICK(w, "", "", ", align 1");
    int kind = below(w, 10) % 8;
    kind = kind == 1 ? 3 : kind;
    if (kind < 3)
        g_string_append_printf(w->text, "  store %s, %s%s\n", typed(w, type), address, alignment);
    else if (kind == 3 && (type == I32 || type == I64))
        ADD(w, type, "atomicrmw %s %s, %s monotonic",
            PICK(w, "add", "sub", "and", "or", "xor", "xchg", "min", "max", "umin", "umax",
                 "uinc_wrap"),
            address, typed(w, type));
    else if (kind == 3 && (type == FLOAT || type == DOUBLE))
        ADD(w, type, "atomicrmw fadd %s, %s monotonic", address, typed(w, type));
    else if (kind == 4 && !below(w, 3))
        g_string_append_printf(w->text, "  call void @llvm.%s(%s, %s, i32 %d, i1 0)\n", "memmove",
                               address, write_address(w, type), below(w, 20));
    else if (kind == 5 && !below(w, 3))
        g_string_append_printf(w->text, "  call void @llvm.memset(%s, %s, i32 %d, i1 0)\n", address,
                               typed(w, I8), below(w, 20));
    else
        ADD(w, type, "load %s, %s%s%s", names[type], address, alignment,
            type == I32 && !below(w, 4) ? ", !range !{i32 -5, i32 1000000000}" : "");
}

static void write_guarded_access(Writer *w)
{
    const char *address = write_address(w, I64);
    const char *guard = LET(w, "insertelement <1 x i1> poison, %s, i32 0",
                            PICK(w, "i1 %odd", "i1 true", typed(w, I1)));
    const char *loaded =
        LET(w, "call <1 x i32> @llvm.masked.load(%s, <1 x i1> %s, <1 x i32> splat (i32 7))",
            address, guard);
    ADD(w, I32, "extractelement <1 x i32> %s, i32 0", loaded);
    g_string_append_printf(w->text,
                           "  call void @llvm.masked.store(<1 x i32> %s, %s, <1 x i1> %s)\n",
                           loaded, write_address(w, I32), guard);
}

// A pointer goes through memory and through an integer.
static void write_pointer(Writer *w)
{
    const char *address = write_address(w, I64), *place = write_address(w, I64);
    g_autofree char *pointer = g_strndup(address, strrchr(address, ' ') - address);
    Type type = integer_type(w);
    g_string_append_printf(w->text, "  store %s, %s\n", address, place);
    const char *loaded = LET(w, "load %s, %s", pointer, place);
    ADD(w, type, "ptrtoint %s %s to %s", pointer, loaded, names[type]);
    ADD(w, I1, "icmp %s %s, %s", PICK(w, "eq", "ult"), address,
        LET(w, "inttoptr %s to %s", typed(w, type), pointer));
}

static void write_cross_lane(Writer *w)
{
    const char *value = typed(w, I32);
    switch (below(w, 14)) {
    case 11: write_pointer(w); break;
    case 7: write_guarded_access(w); break;
    case 8:
        ADD(w, I64, "call i64 @llvm.amdgcn.icmp.i64.i32(%s, %s, i32 %d)", value, typed(w, I32),
            32 + below(w, 3));
        break;
    case 9:
        ADD(w, I64, "call i64 @llvm.amdgcn.permlane%s16(%s, %s, i32 %%n, i32 %%few, i1 %d, i1 %d)",
            PICK(w, "", "x"), typed(w, I64), typed(w, I64), below(w, 2), below(w, 2));
        break;
    case 10:
        ADD(w, I32, "call i32 @llvm.amdgcn.%s",
            PICK(w, format(w, "mov.dpp(%s, i32 273, i32 15, i32 7, i1 0)", value),
                 format(w, "mov.dpp8(%s, i32 1193046)", value),
                 format(w, "permlane64(%s)", value)));
        break;
    case 0: ADD(w, I64, "call i64 @llvm.amdgcn.ballot(%s)", typed(w, I1)); break;
    case 1: ADD(w, I64, "call i64 @llvm.amdgcn.readfirstlane(%s)", typed(w, I64)); break;
    case 2:
        ADD(w, I32, "call i32 @llvm.amdgcn.readlane(%s, i32 %s)", value,
            PICK(w, "%few", "40", "%id"));
        break;
    case 3:
        ADD(w, I32, "call i32 @llvm.amdgcn.mbcnt.%s(%s, %s)", PICK(w, "lo", "hi"), value,
            typed(w, I32));
        break;
    case 4:
        ADD(w, I32, "call i32 @llvm.amdgcn.ds.%spermute(%s, %s)", PICK(w, "b", ""), value,
            typed(w, I32));
        break;
    case 5:
        ADD(w, I32, "call i32 @llvm.amdgcn.ds.swizzle(%s, i32 %d)", value, below(w, 0x10000));
        break;
    case 6: ADD(w, I32, "call i32 @helper(%s, %s)", value, typed(w, I32)); break;
    default:
        ADD(w, I32, "call i32 @llvm.amdgcn.update.dpp(%s, %s, i32 %s, i32 %s, i32 %s, i1 %d)",
            value, typed(w, I32),
            PICK(w, "27", "257", "276", "291", "304", "312", "320", "322", "323"),
            PICK(w, "15", "10"), PICK(w, "15", "6"), below(w, 2));
    }
}

static void write_instructions(Writer *w, int count)
{
    static void (*const kinds[])(Writer *) = {
        write_integer, write_integer, write_integer, write_float,  write_comparison,
        write_cast,    write_move,    write_access,  write_access, write_cross_lane};
    for (int i = 0; i < count; i++)
        kinds[below(w, G_N_ELEMENTS(kinds))](w);
}

// Each type starts with a small and a large value, both for the wave and for each lane.
static void write_seeds(Writer *w)
{
    static const char *const sources[] = {"%few", "%noise", "%id", "%noise.each"};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        const char *wide = i % 2 ? sources[i] : LET(w, "zext i32 %s to i64", sources[i]),
                   *bits[TYPE_COUNT];
        for (Type type = 0; type < TYPE_COUNT; type++)
            if (is_integer(type))
                g_ptr_array_add(w->values[type],
                                (void *)(bits[type] = type == I64 ? wide
                                                                  : LET(w, "trunc i64 %s to %s",
                                                                        wide, names[type])));
        for (Type type = 0; type < TYPE_COUNT; type++)
            if (!is_integer(type))
                ADD(w, type, "%s %s to %s", i % 2 ? "bitcast" : "sitofp",
                    format(w, "i%d %s", widths[type],
                           bits[type == HALF    ? I16
                                : type == FLOAT ? I32
                                                : I64]),
                    names[type]);
    }
}

// Lanes leave the loop in different rounds, and only some take the branch within it.
static void write_loop(Writer *w)
{
    Type type = any_type(w);
    g_string_append_printf(
        w->text,
        "  br label %%loop\nloop:\n  %%round = phi i32 [0, %%entry], [%%next, %%join]\n"
        "  %%carried = phi %s [%s, %%entry], [%%joined, %%join]\n",
        names[type], operand(w, type));
    g_ptr_array_add(w->values[type], (void *)"%carried");
    g_ptr_array_add(w->values[I32], (void *)"%round");
    write_instructions(w, 8);
    const char *skipped = operand(w, type);
    g_string_append_printf(w->text, "  br i1 %s, label %%then, label %%join\nthen:\n",
                           LET(w, "icmp %s i32 %s, %s", PICK(w, "ult", "ugt", "ne"),
                               PICK(w, "%id", "%some"), PICK(w, "%round", "32", "45")));
    int lengths[TYPE_COUNT];
    for (Type each = 0; each < TYPE_COUNT; each++)
        lengths[each] = (int)w->values[each]->len;
    write_instructions(w, 12);
    g_string_append_printf(
        w->text, "  br label %%join\njoin:\n  %%joined = phi %s [%s, %%loop], [%s, %%then]\n",
        names[type], skipped, operand(w, type));
    for (Type each = 0; each < TYPE_COUNT; each++)
        g_ptr_array_set_size(w->values[each], lengths[each]);
    g_ptr_array_add(w->values[type], (void *)"%joined");
    write_instructions(w, 8);
    g_string_append_printf(w->text,
                           "  %%next = add i32 %%round, 1\n  %%more = icmp ult i32 %%round, %s\n"
                           "  br i1 %%more, label %%loop, label %%exit\nexit:\n",
                           PICK(w, "%few.each", "%few.each", "1"));
}

static const char prologue[] =
    "@shared = addrspace(3) global [128 x i64] poison\n"
    "define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) #0 {\n"
    "entry:\n"
    "  %own = alloca [128 x i64], addrspace(5)\n"
    "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
    "  %place = getelementptr i64, ptr addrspace(1) %a, i32 %id\n"
    "  %noise.each = load i64, ptr addrspace(1) %place\n"
    "  %noise = load i64, ptr addrspace(1) %a\n"
    "  %word = trunc i64 %noise.each to i32\n"
    "  %few = and i32 %n, 3\n"
    "  %few.each = urem i32 %word, 3\n"
    "  %some = and i32 %word, 127\n"
    "  %flat.shared = addrspacecast ptr addrspace(3) @shared to ptr\n"
    "  %flat.own = addrspacecast ptr addrspace(5) %own to ptr\n"
    "  %flat.b = addrspacecast ptr addrspace(1) %b to ptr\n"
    "  %odd = trunc i32 %id to i1\n"
    "  %flat.mixed = select i1 %odd, ptr %flat.b, ptr %flat.shared\n";

static const char epilogue[] = "  ret void\n}\n"
                               "define i32 @helper(i32 %x, i32 %y) {\n"
                               "  %sum = add nsw i32 %x, %y\n"
                               "  ret i32 %sum\n}\n";

char *random_program(uint64_t seed)
{
    Writer w = {g_rand_new_with_seed(seed), g_string_new(prologue), g_string_chunk_new(4096)};
    for (Type type = 0; type < TYPE_COUNT; type++)
        w.values[type] = g_ptr_array_new();
    write_seeds(&w);
    if (below(&w, 2))
        g_string_append(w.text,
                        "  call void @llvm.memset(ptr addrspace(5) %own, i8 1, i32 40, i1 0)\n"
                        "  call void @llvm.memcpy(ptr addrspace(3) @shared, ptr addrspace(1) %a, "
                        "i32 64, i1 0)\n");
    write_instructions(&w, 12);
    write_loop(&w);
    write_instructions(&w, 12);
    g_string_append_printf(w.text, "%sattributes #0 = { nounwind %s }\n", epilogue,
                           PICK(&w, "", "", "\"denormal-fp-math\"=\"preserve-sign\"",
                                "\"target-features\"=\"+wavefrontsize32\""));
    for (Type type = 0; type < TYPE_COUNT; type++)
        g_ptr_array_unref(w.values[type]);
    g_string_chunk_free(w.strings);
    g_rand_free(w.random);
    return g_string_free(w.text, false);
}
