// Curved surfaces, polygons and cells of second order, and what tests measure of them without the library's help.
#pragma once

#include "tests/support/random_case.hpp"

namespace planish::test {

using benchmark::Bowing;
using benchmark::raise_order;
using XYZ = std::array<double, 3>;

XYZ point_in_space(const Mesh& mesh, std::size_t node);
double distance_between(const XYZ& a, const XYZ& b);
Mesh draped(Mesh mesh, const std::function<XYZ(XYZ)>& map);
/// The same shape, turned out of every plane of the axes.
Mesh tilted(Mesh mesh);
/// One mesh, in which points within a millionth are one node.
Mesh welded(const std::vector<Mesh>& sheets);

/// The faces of the cube from 0 to `side`, wound every way.
Mesh box(int side, double quads, double jitter);
/// Of radius 1, round the origin.
Mesh sphere(int side, double quads, double jitter);
/// A plate at z = 0, and a rib that stands on it at y = `side`, over the first half of its length.
Mesh stiffened_plate(int side, double quads, double jitter);
/// A polygon round each inner node of a mesh of triangles.
Mesh dual_of(const Mesh& triangles);
/// Regular hexagons, each node then moved by up to `jitter` edges along each axis.
Mesh honeycomb(int side, double jitter);

/// The greatest distance between two surfaces, either way, on a lattice in each triangle and in mean edges of the
/// first.
double deviation_between(const Mesh& before, const Mesh& after);
/// From a point to the nearest cell. A quad is two triangles.
double distance_to(const Mesh& mesh, const XYZ& p);
/// The cells that face away from their old selves.
int turned_over(const Mesh& before, const Mesh& after);
/// The least determinant of any second-order cell's Jacobian, on a lattice of so many steps, by finite differences.
double least_jacobian(const Mesh& mesh, int steps);
/// The sides of second-order cells whose middle is off the middle.
int bowed_sides(const Mesh& mesh);

/// Seeded, with options that suit the kind.
Case random_surface(unsigned seed);
Case random_second_order(unsigned seed);
Case random_polygons(unsigned seed);

}  // namespace planish::test
