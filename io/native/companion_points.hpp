// How the coordinates in a companion follow those of the mesh.
#pragma once

#include "io/native/companion.hpp"

namespace planish::io {

/// Whether two numbers could be one, printed with fewer digits or kept as a float. No digit counts for more than
/// `coarsest`.
bool print_alike(double a, double b, double coarsest);

class CompanionPoints {
 public:
  /// `points` has x, y and 0 for each node. If they are not the mesh's, it gains a field that carries them along.
  CompanionPoints(const CompanionReader& reader, std::vector<double> points);

  /// The companion's points for the mesh as it is now.
  [[nodiscard]] std::vector<double> now(const Mesh& mesh) const;

 private:
  enum class Relation : std::uint8_t {
    same,
    turned,  ///< the same but for whole turns of longitude
    mapped,  ///< others, which are resampled
    sphere,  ///< degrees that jump or come near a pole, which are resampled as directions from the globe's centre
  };

  void relate(const CompanionReader& reader);
  void survey_degrees(const CompanionReader& reader);
  [[nodiscard]] double in_own_range(double longitude, std::size_t node) const;

  std::vector<double> points_;
  Relation relation_ = Relation::mapped;
  bool jumps_ = false;  ///< the longitudes of some cell do
  double west_ = 0;     ///< where their range then starts
  Field carrier_;
};

}  // namespace planish::io
