#include "smoothing/mpi/directory.hpp"

#include <algorithm>
#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>
#include <utility>

#include "mesh/huge_pages.hpp"
#include "mesh/reductions.hpp"
#include "planish/mesh.hpp"

namespace planish::detail {
namespace {

struct Entry {
  static constexpr int node_bits = 32 - NodeMarks::bits;
  static_assert(max_nodes <= 1U << node_bits);

  std::int64_t id;
  std::int32_t rank;
  std::uint32_t node : node_bits;
  std::uint32_t marks : NodeMarks::bits;

  [[nodiscard]] Address address() const { return {rank, static_cast<Index>(node)}; }
};

/// Makes room for so many entries for each rank. One array, unlike the lists of Peers::deal, can have huge pages.
std::vector<Message> lay_out(std::vector<Entry>& entries, const std::vector<std::size_t>& counts) {
  entries = large_vector<Entry>(std::reduce(counts.begin(), counts.end()));
  std::vector<Message> messages;
  Entry* next = entries.data();
  for (int rank = 0; rank < std::ssize(counts); next += counts[rank++]) {
    if (counts[rank] > 0) messages.push_back({rank, next, counts[rank]});
  }
  return messages;
}

std::vector<Entry> entries_filed_here(Peers& peers, std::span<const std::int64_t> ids,
                                      const std::vector<std::uint8_t>& marks) {
  const auto home_of = [size = std::uint64_t(peers.size())](std::int64_t id) { return digest(id) * size >> 32U; };
  ByRank<std::size_t> counts(peers.size(), {0});
  for (const std::int64_t id : ids) ++counts[home_of(id)][0];
  std::vector<Entry> own, entries;
  const std::vector<Message> out = lay_out(own, joined(counts)), in = lay_out(entries, joined(peers.deal(counts)));
  std::vector<Entry*> next(peers.size());
  for (const Message& each : out) next[each.rank] = static_cast<Entry*>(each.rows);
  const int rank = peers.rank();
  for (std::uint32_t node = 0; node < ids.size(); ++node)
    *next[home_of(ids[node])]++ = {ids[node], rank, node, marks[node]};
  peers.agree();
  peers.transfer(out, in, sizeof(Entry));
  boost::sort::pdqsort_branchless(entries.begin(), entries.end(),
                                  [](const Entry& a, const Entry& b) { return a.id < b.id; });
  return entries;
}

/// To the ranks that have these entries of one id.
void answer(std::span<Entry> entries, ByRank<std::int64_t>& answers) {
  std::ranges::sort(entries, {}, &Entry::address);
  std::vector<Address> holders;
  std::int64_t marks = 0;
  for (const Entry& entry : entries) {
    marks |= entry.marks;
    if ((entry.marks & NodeMarks::in_own_cell) != 0 && (holders.empty() || holders.back().rank != entry.rank))
      holders.push_back(entry.address());
  }
  if (holders.empty()) return;
  for (const Entry& entry : entries) {
    answers[entry.rank].insert(answers[entry.rank].end(), {entry.node, marks});
    Words::append(answers[entry.rank], holders);
  }
}

}  // namespace

Directory look_up_nodes(Peers& peers, std::span<const std::int64_t> ids, const std::vector<std::uint8_t>& marks) {
  std::vector<Entry> entries = entries_filed_here(peers, ids, marks);
  ByRank<std::int64_t> answers(peers.size());
  Count distinct;
  for (auto first = entries.begin(); first != entries.end(); ++distinct.value) {
    const auto end = std::find_if(first, entries.end(), [&](const Entry& entry) { return entry.id != first->id; });
    if (end - first > 1) answer({first, end}, answers);
    first = end;
  }
  peers.merge(std::span(&distinct, 1));
  Directory directory{{}, distinct.value};
  const std::vector<std::int64_t> answered = joined(peers.deal(std::move(answers)));
  for (Words words(answered); !words.empty();) {
    directory.shared.push_back(
        {static_cast<Index>(words.next()), static_cast<std::uint8_t>(words.next()), words.next_addresses()});
  }
  return directory;
}

void Words::append(std::vector<std::int64_t>& words, std::span<const Address> addresses) {
  words.push_back(std::ssize(addresses));
  for (const Address& address : addresses) words.push_back(std::bit_cast<std::int64_t>(address));
}

std::int64_t Words::next() { return std::exchange(rest_, rest_.subspan(1)).front(); }

std::vector<Address> Words::next_addresses() {
  std::vector<Address> addresses(next());
  for (Address& address : addresses) address = std::bit_cast<Address>(next());
  return addresses;
}

}  // namespace planish::detail
