// Peers on MPI, and the way in which one rank's error becomes every rank's. Nothing else in the library calls MPI.
#pragma once

#include <mpi.h>

#include <array>
#include <exception>
#include <vector>

#include "mesh/peers.hpp"
#include "planish/diagnostic.hpp"

namespace planish::detail {

class Communicator final : public Peers {
 public:
  /// Works on a duplicate, so that no message meets one of the caller's. Allocates nothing.
  explicit Communicator(MPI_Comm ranks);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator() override;

  /// Returns on all ranks, or throws the same error on all: that of the lowest rank whose `work` has thrown. The other
  /// members may be called only from within.
  template <class Work>
  void together(const Work& work) {
    failure_.rank = size_;
    try {
      requests_.resize(2 * static_cast<std::size_t>(size_));
      work();
      agree();
      return;
    } catch (...) {
      if (failure_.rank == size_) compare_notes(std::current_exception());
    }
    failure_.raise();
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  void agree() override;
  void transfer(std::span<const Message> out, std::span<const Message> in, std::size_t width) noexcept override;

  /// The values of the ranks that share this machine, in their order.
  std::vector<int> gather_on_machine(int value);

 private:
  /// Of a fixed size, so that telling of a failure cannot itself fail.
  struct Failure {
    enum class Kind { other, argument, mesh, file, device, memory };

    int rank = 0;  ///< the number of ranks, if none has failed
    bool everywhere = false;
    Kind kind = Kind::other;
    Code code = Code::other;
    std::array<char, 2048> message{};

    void describe(const std::exception_ptr& error) noexcept;
    [[noreturn]] void raise() const;
  };

  /// Sets `failure_`. `error` is null on a rank that has none.
  void compare_notes(const std::exception_ptr& error) noexcept;

  void merge(void* values, std::size_t count, std::size_t width, Merge merge_one) override;
  std::vector<std::byte> gather(std::span<const std::byte> bytes) override;
  void deal(std::vector<std::int64_t>& one_for_each) override;

  MPI_Comm ranks_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  std::vector<MPI_Request> requests_;
  Failure failure_;
};

}  // namespace planish::detail
