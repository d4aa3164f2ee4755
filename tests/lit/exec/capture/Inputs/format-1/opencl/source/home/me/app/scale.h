#define SCALE(x) ((x) * n)
