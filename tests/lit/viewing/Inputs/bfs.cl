// One step of a breadth-first search.
typedef struct {
  int first_edge, degree;
} Node;

kernel void visit(global const Node *nodes, global const int *edges, global char *mask,
                  global char *next, global const char *visited, global int *cost, int n) {
  int tid = get_global_id(0);
  if (tid < n && mask[tid]) {
    mask[tid] = 0;
    int first = nodes[tid].first_edge;
    for (int i = first; i < first + nodes[tid].degree; i++) {
      int id = edges[i];
      if (!visited[id]) {
        cost[id] = cost[tid] + 1;
        next[id] = 1;
      }
    }
  }
}
