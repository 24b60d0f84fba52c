// Reads a mesh file, smooths it and writes it.
#include <cstdio>
#include <planish/io.hpp>
#include <planish/smooth.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::fprintf(stderr, "usage: smooth_file INPUT OUTPUT\n");
    return 2;
  }
  planish::Mesh mesh = planish::read(argv[1]);
  const planish::Report report = planish::smooth(mesh);
  planish::write(mesh, argv[2]);
  std::printf("worst cell %.3f -> %.3f\n", report.before.worst, report.after.worst);
} catch (const planish::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
