// Small meshes built in code, and the figures that tests take of them without the library's help.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "apps/benchmark/grid.hpp"
#include "planish/smooth.hpp"

namespace planish::test {

using benchmark::GridRecipe;
using benchmark::Layout;
using benchmark::make_grid;
using XY = std::array<double, 2>;
using Cell = std::vector<std::int32_t>;

/// Divides the number of cases. Where it is over 1, long tests that reach no code of their own are skipped.
#ifdef __SANITIZE_ADDRESS__  // which is many times slower
inline constexpr int thinning = 5;
#else
inline constexpr int thinning = 1;
#endif

inline constexpr std::array all_methods = {Method::optimize, Method::laplacian, Method::midpoint};

/// Runs the tests on the back end that --backend= names, and returns the exit status: 77 if there is none such.
int run_on_chosen_backend(int argc, char** argv);
/// The back end under test.
Backend backend();
Report run(Mesh& mesh, Options options = {});
Quality measure(Mesh mesh, Options options = {});
/// The message with which the mesh is refused; checks that its points are untouched.
std::string refusal(Mesh mesh, const Options& options = {});

Mesh mesh_of(const std::vector<XY>& points, const std::vector<Cell>& cells);
/// A cell of all the points, in their order.
Mesh one_cell(const std::vector<XY>& points);
/// Triangles from node 0, at `centre`, to a ring.
Mesh fan(const XY& centre, const std::vector<XY>& ring);
/// An unshuffled grid of `side` by `side` cells, each 1 wide.
Mesh square(int side, double quads, double jitter);
std::vector<XY> polygon(int corners);
/// Adds a copy of another mesh, moved along x.
void append(Mesh& mesh, const Mesh& other, double shift);

XY point(const Mesh& mesh, std::size_t node);
void move_points(Mesh& mesh, const std::function<XY(XY)>& map);
std::vector<Cell> cells_of(const Mesh& mesh);
void set_cells(Mesh& mesh, const std::vector<Cell>& cells);
/// Cuts every quad along the same diagonal.
void split_quads(Mesh& mesh);
XY centre_of(const Mesh& mesh, const Cell& cell);
double area_of(const Mesh& mesh, const Cell& cell);
double total_area(const Mesh& mesh);
/// The mean ratio of a cell stored anticlockwise.
double shape_of(const Mesh& mesh, const Cell& cell);
double distance(const XY& a, const XY& b);
double largest_move(const Mesh& before, const Mesh& after);
bool mentions(const std::string& text, const std::string& part);
bool warns_of(const Report& report, Code code);

}  // namespace planish::test
