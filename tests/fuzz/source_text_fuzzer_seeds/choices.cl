#define N \
    4
do { s->a[i][j] += *p++; } while (n-- /* ) */);
for (;i < N;) if (a && !b || c) break; else x = p ? f('"') : t.y; // z
