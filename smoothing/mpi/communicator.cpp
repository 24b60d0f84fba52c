#include "smoothing/mpi/communicator.hpp"

#include <cstdio>
#include <new>
#include <numeric>
#include <string_view>

#include "mesh/arguments.hpp"

namespace planish::detail {
namespace {

bool mpi_runs() {
  int started = 0, ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

/// A datatype of so many bytes. MPI counts in `int`, which would not reach far enough in bytes.
class RowType {
 public:
  explicit RowType(std::size_t width) {
    MPI_Type_contiguous(static_cast<int>(width), MPI_BYTE, &type_);
    MPI_Type_commit(&type_);
  }
  RowType(const RowType&) = delete;
  RowType& operator=(const RowType&) = delete;
  ~RowType() { MPI_Type_free(&type_); }

  [[nodiscard]] MPI_Datatype get() const { return type_; }

 private:
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

// MPI passes an operation no data of its own.
thread_local Peers::Merge current_merge = nullptr;

void merge_rows(void* from, void* into, int* count, MPI_Datatype* type) {
  int width = 0;
  MPI_Type_size(*type, &width);
  for (int i = 0; i < *count; ++i)
    current_merge(static_cast<char*>(from) + i * width, static_cast<char*>(into) + i * width);
}

struct OutOfMemory : std::bad_alloc {
  std::array<char, 64> message{};
  [[nodiscard]] const char* what() const noexcept override { return message.data(); }
};

}  // namespace

Communicator::Communicator(MPI_Comm ranks) {
  if (!mpi_runs()) throw ArgumentError("MPI is not running: call MPI_Init first, and MPI_Finalize last");
  if (ranks == MPI_COMM_NULL) throw ArgumentError("the communicator is MPI_COMM_NULL");
  int joins_groups = 0;
  MPI_Comm_test_inter(ranks, &joins_groups);
  if (joins_groups != 0) throw ArgumentError("the communicator is an intercommunicator");
  MPI_Comm_dup(ranks, &ranks_);
  MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_ARE_FATAL);  // MPI promises nothing after an error of its own
  MPI_Comm_rank(ranks_, &rank_);
  MPI_Comm_size(ranks_, &size_);
}

Communicator::~Communicator() {
  if (mpi_runs()) MPI_Comm_free(&ranks_);
}

void Communicator::agree() {
  compare_notes(nullptr);
  if (failure_.rank < size_) throw std::exception();  // `together` knows the cause
}

void Communicator::compare_notes(const std::exception_ptr& error) noexcept {
  failure_.rank = error ? rank_ : size_;
  MPI_Allreduce(MPI_IN_PLACE, &failure_.rank, 1, MPI_INT, MPI_MIN, ranks_);
  if (failure_.rank == size_) return;
  Failure own;
  if (error) own.describe(error);
  own.rank = failure_.rank;
  failure_ = own;
  MPI_Bcast(&failure_, sizeof failure_, MPI_BYTE, own.rank, ranks_);
  int same = error && own.message == failure_.message ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &same, 1, MPI_INT, MPI_MIN, ranks_);
  failure_.everywhere = same != 0;
}

void Communicator::Failure::describe(const std::exception_ptr& error) noexcept {
  const auto say = [&](std::string_view text) { text.copy(message.data(), message.size() - 1); };
  try {
    std::rethrow_exception(error);
  } catch (const Error& ours) {
    kind = dynamic_cast<const ArgumentError*>(&ours) != nullptr ? Kind::argument
           : dynamic_cast<const MeshError*>(&ours) != nullptr   ? Kind::mesh
           : dynamic_cast<const FileError*>(&ours) != nullptr   ? Kind::file
           : dynamic_cast<const DeviceError*>(&ours) != nullptr ? Kind::device
                                                                : Kind::other;
    code = ours.code();
    say(ours.what());
  } catch (const std::bad_alloc&) {
    kind = Kind::memory;
    say("out of memory");
  } catch (const std::exception& other) {
    say(other.what());
  } catch (...) {
    say("unknown exception");
  }
}

void Communicator::Failure::raise() const {
  std::array<char, 32> place{};
  if (!everywhere) std::snprintf(place.data(), place.size(), "rank %d: ", rank);
  if (kind == Kind::memory) {
    OutOfMemory error;
    std::snprintf(error.message.data(), error.message.size(), "%sout of memory", place.data());
    throw error;  // NOLINT(misc-throw-by-value-catch-by-reference): it must be filled in first
  }
  const std::string text = std::string(place.data()) + message.data();
  if (kind == Kind::argument) throw ArgumentError(code, text);
  if (kind == Kind::mesh) throw MeshError(code, text);
  if (kind == Kind::file) throw FileError(code, text);
  if (kind == Kind::device) throw DeviceError(code, text);
  throw Error(code, text);
}

void Communicator::transfer(std::span<const Message> out, std::span<const Message> in, std::size_t width) noexcept {
  if (out.empty() && in.empty()) return;
  const RowType row(width);
  MPI_Request* request = requests_.data();
  for (const Message& each : in)
    MPI_Irecv(each.rows, static_cast<int>(each.count), row.get(), each.rank, 0, ranks_, request++);
  for (const Message& each : out)
    MPI_Isend(each.rows, static_cast<int>(each.count), row.get(), each.rank, 0, ranks_, request++);
  MPI_Waitall(static_cast<int>(out.size() + in.size()), requests_.data(), MPI_STATUSES_IGNORE);
}

void Communicator::merge(void* values, std::size_t count, std::size_t width, Merge merge_one) {
  agree();
  const RowType row(width);
  MPI_Op operation = MPI_OP_NULL;
  MPI_Op_create(merge_rows, 1, &operation);
  current_merge = merge_one;
  MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(count), row.get(), operation, ranks_);
  MPI_Op_free(&operation);
}

std::vector<std::byte> Communicator::gather(std::span<const std::byte> bytes) {
  std::vector<std::int64_t> sizes(size_, std::ssize(bytes));
  deal(sizes);
  const std::int64_t total = std::reduce(sizes.begin(), sizes.end());
  if (total > last_index) throw MeshError("the pieces are in too many separate parts");
  const std::vector<int> counts(sizes.begin(), sizes.end());
  std::vector<int> starts(size_);
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  std::vector<std::byte> all(total);
  agree();
  MPI_Allgatherv(bytes.data(), counts[rank_], MPI_BYTE, all.data(), counts.data(), starts.data(), MPI_BYTE, ranks_);
  return all;
}

void Communicator::deal(std::vector<std::int64_t>& one_for_each) {
  const std::vector<std::int64_t> own = one_for_each;
  agree();
  MPI_Alltoall(own.data(), 1, MPI_INT64_T, one_for_each.data(), 1, MPI_INT64_T, ranks_);
}

std::vector<int> Communicator::gather_on_machine(int value) {
  std::vector<int> values(size_);
  agree();
  MPI_Comm machine = MPI_COMM_NULL;
  int count = 0;
  MPI_Comm_split_type(ranks_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &count);
  MPI_Allgather(&value, 1, MPI_INT, values.data(), 1, MPI_INT, machine);
  MPI_Comm_free(&machine);
  values.resize(count);
  return values;
}

}  // namespace planish::detail
