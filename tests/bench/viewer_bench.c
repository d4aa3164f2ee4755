// Times `wavesim view` on one wave of a million instructions: opening, and frames after input.
// usage: viewer_bench [ROUNDS]
#include "programs/wavesim/scene.h"
#include "viz/viewer/viewer.h"
#include "viz/window/surface.h"

#include <sys/resource.h>

enum { DEFAULT_ROUNDS = 101000, FRAMES = 300 };

// Each round has ten instructions, 64-bit values that differ in every lane, and a branch that
// splits the lanes anew.
static const char kernel[] =
    "define amdgpu_kernel void @churn(ptr addrspace(1) %out, i32 %rounds) {\n"
    "entry:\n"
    "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
    "  %seed = zext i32 %id to i64\n"
    "  br label %loop\n"
    "loop:\n"
    "  %round = phi i32 [ 0, %entry ], [ %next, %latch ]\n"
    "  %state = phi i64 [ %seed, %entry ], [ %mixed, %latch ]\n"
    "  %product = mul i64 %state, 6364136223846793005\n"
    "  %negative = icmp slt i64 %product, 0\n"
    "  br i1 %negative, label %flip, label %latch\n"
    "flip:\n"
    "  br label %latch\n"
    "latch:\n"
    "  %mixed = phi i64 [ %product, %loop ], [ %product, %flip ]\n"
    "  %next = add i32 %round, 1\n"
    "  %more = icmp ult i32 %next, %rounds\n"
    "  br i1 %more, label %loop, label %exit\n"
    "exit:\n"
    "  store i64 %mixed, ptr addrspace(1) %out\n"
    "  ret void\n"
    "}\n";

// Of this process and of opt.
static double cpu_seconds(void)
{
    double sum = 0;
    for (int who = RUSAGE_CHILDREN; who <= RUSAGE_SELF; who++) {
        struct rusage usage;
        getrusage(who, &usage);
        sum += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
               (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
    }
    return sum;
}

static void redraw(G_GNUC_UNUSED Viewer *viewer, G_GNUC_UNUSED int frame)
{
}

static void step_back(Viewer *viewer, G_GNUC_UNUSED int frame)
{
    viewer_press(viewer, KEY_LEFT);
}

static void zoom(Viewer *viewer, int frame)
{
    viewer_turn_wheel(viewer, 400, 200, WHEEL_ZOOMS, frame / 30 % 2 ? -1 : 1);
}

static void scroll(Viewer *viewer, int frame)
{
    viewer_turn_wheel(viewer, 400, 200, frame ? WHEEL_SCROLLS : WHEEL_ZOOMS, frame ? -1 : 12);
}

static void jump(Viewer *viewer, int frame)
{
    viewer_press(viewer, 'z');
    viewer_click(viewer, 60 + frame * 23, 200);
}

static void time_frames(const char *name, Viewer *viewer, Surface *surface,
                        void (*act)(Viewer *, int), int frames)
{
    double start = cpu_seconds(), worst = 0;
    for (int frame = 0; frame < frames; frame++) {
        double before = cpu_seconds();
        act(viewer, frame);
        viewer_draw(viewer, &surface->canvas);
        worst = MAX(worst, cpu_seconds() - before);
    }
    printf("%-8s %6.0f frames/s, worst %.0f ms\n", name, frames / (cpu_seconds() - start),
           1000 * worst);
}

static bool measure(const Options *options, GError **error)
{
    g_autoptr(IrModule) module = ir_module_parse_text("churn.ll", kernel, NULL, error);
    g_autoptr(Compiler) compiler = module ? options_compiler(options, error) : NULL;
    g_autoptr(Scene) scene = compiler ? scene_new(module, compiler, options, error) : NULL;
    g_autoptr(Surface) surface = scene ? surface_new(DEFAULT_WIDTH, DEFAULT_HEIGHT, error) : NULL;
    if (!surface)
        return false;
    // The end is the worst place to open on: its values take the longest to fetch.
    uint32_t steps = scene->recording->step_count;
    printf("%u steps%s\n", steps, scene->recording->cut ? " (cut)" : "");
    g_autoptr(Viewer) viewer =
        viewer_new(g_steal_pointer(&scene->recording), g_steal_pointer(&scene->profile),
                   (Focus){.step = steps - 2});
    viewer_draw(viewer, &surface->canvas);
    printf("open     %6.2f s\n", cpu_seconds());
    time_frames("redraw", viewer, surface, redraw, FRAMES);
    time_frames("step", viewer, surface, step_back, FRAMES);
    time_frames("zoom", viewer, surface, zoom, FRAMES);
    time_frames("scroll", viewer, surface, scroll, FRAMES);
    time_frames("far jump", viewer, surface, jump, FRAMES / 10);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("memory   %6ld MB at most\n", usage.ru_maxrss / 1024);
    return true;
}

int main(int count, char **words)
{
    g_autofree char *line =
        g_strdup_printf("view churn.ll --grid 1 --block 64 --arg rounds=%ld",
                        count > 1 ? strtol(words[1], NULL, 10) : DEFAULT_ROUNDS);
    g_auto(GStrv) command = g_strsplit(line, " ", -1);
    g_auto(Options) options = {.command = &view_command};
    g_autoptr(GError) error = NULL;
    ir_initialize();
    if (options_parse(&options, command, &error) && measure(&options, &error))
        return 0;
    print_error(error->message);
    return 1;
}
