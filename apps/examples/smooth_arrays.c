/* Four triangles around a node that is off centre. */
#include <planish/planish.h>
#include <stdio.h>

int main(void) {
  double points[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0.9, 0.8}};
  const int32_t triangles[][3] = {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}};

  planish_mesh mesh;
  planish_mesh_init(&mesh, sizeof mesh);
  mesh.points = &points[0][0];
  mesh.node_count = 5;
  mesh.connectivity = triangles;
  mesh.cell_count = 4;

  planish_options options;
  planish_options_init(&options, sizeof options);
  options.target = PLANISH_TARGET_SHAPE;

  planish_report report;
  planish_report_init(&report, sizeof report);
  if (planish_smooth(&mesh, &options, &report) != PLANISH_OK) {
    fprintf(stderr, "%s\n", planish_message());
    return 1;
  }
  printf("worst cell %.3f -> %.3f\n", report.before.worst, report.after.worst);
  printf("the node is now at (%.2f, %.2f)\n", points[4][0], points[4][1]);
  return 0;
}
