// Brings the owners' values to a piece's ghosts, on any executor.
#pragma once

#include <utility>
#include <vector>

#include "mesh/buffers.hpp"
#include "mesh/seams.hpp"

namespace planish::detail {

/// Arrays whose rows travel in one message.
struct Cargo {
  static constexpr int most_arrays = 4;

  unsigned char* arrays[most_arrays] = {};
  int widths[most_arrays] = {};  ///< in bytes
  int count = 0;
  int width = 0;

  /// Leaves out one that is null.
  template <class T>
  Cargo& add(T* array) {
    if (array == nullptr) return *this;
    arrays[count] = reinterpret_cast<unsigned char*>(array);
    width += widths[count++] = sizeof(T);
    return *this;
  }

  PLANISH_INLINE void carry(Index row, unsigned char* packed, bool outward) const {
    for (int k = 0; k < count; packed += widths[k++]) {
      unsigned char* own = arrays[k] + static_cast<std::size_t>(row) * widths[k];
      for (int byte = 0; byte < widths[k]; ++byte) (outward ? packed : own)[byte] = (outward ? own : packed)[byte];
    }
  }
};

/// One that has no route belongs to a whole mesh, and does nothing.
template <class Exec>
class Halo {
 public:
  Halo() = default;
  Halo(Exec& exec, Route route)
      : route_(std::move(route)),
        sent_(from_host(exec, route_.out.rows)),
        received_(from_host(exec, route_.in.rows)),
        active_(true) {}

  template <class T>
  void share(Exec& exec, T* values) const {
    if (active_) share(exec, Cargo().add(values), sizeof(T));
  }

  /// `share` step by step.
  [[nodiscard]] Shipment shipment(std::size_t width) const { return {route_, width}; }
  void pack(Exec& exec, const Cargo& cargo, Shipment& shipment) const {
    const auto packed = exec.template allocate<unsigned char>(shipment.out.size());
    carry(exec, cargo, sent_, packed.data(), true);
    exec.deliver(packed.data(), packed.size(), shipment.out.data());
  }
  void unpack(Exec& exec, const Cargo& cargo, Shipment& shipment) const {
    carry(exec, cargo, received_, exec.borrow(shipment.in.data(), shipment.in.size(), 1).rows.data, false);
  }
  [[nodiscard]] const Buffer<Exec, Index>& ghosts() const { return received_; }

  static void carry(Exec& exec, const Cargo& cargo, const Buffer<Exec, Index>& listed, unsigned char* packed,
                    bool outward) {
    const Index* rows = listed.data();
    exec.for_each("carry halo", listed.size(), [=] PLANISH_HD(Index i) {
      cargo.carry(rows[i], packed + static_cast<std::size_t>(i) * cargo.width, outward);
    });
  }

 private:
  void share(Exec& exec, const Cargo& cargo, std::size_t width) const {
    Shipment trip = shipment(width);
    pack(exec, cargo, trip);
    exec.seams->peers->agree();
    trip.transfer(*exec.seams->peers);
    unpack(exec, cargo, trip);
  }

  Route route_;
  Buffer<Exec, Index> sent_, received_;
  bool active_ = false;
};

}  // namespace planish::detail
