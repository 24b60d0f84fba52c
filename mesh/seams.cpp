#include "mesh/seams.hpp"

#include <algorithm>
#include <utility>

namespace planish::detail {
namespace {

std::vector<Message> messages_of(const Route::Way& way, unsigned char* rows, std::size_t width) {
  std::vector<Message> messages;
  std::size_t begin = 0;
  for (const Route::Leg& leg : way.legs) {
    messages.push_back({leg.rank, rows + begin * width, leg.end - begin});
    begin = leg.end;
  }
  return messages;
}

}  // namespace

void sort_distinct(std::vector<Address>& addresses) {
  std::ranges::sort(addresses);
  addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
}

Index place_in(const std::vector<Address>& addresses, const Address& address) {
  return static_cast<Index>(std::ranges::lower_bound(addresses, address) - addresses.begin());
}

void Route::Way::add(int rank, Index row) {
  rows.push_back(row);
  if (legs.empty() || legs.back().rank != rank) legs.push_back({rank, 0});
  legs.back().end = static_cast<Index>(rows.size());
}

void Route::Way::renumber(const std::vector<Index>& numbers) {
  for (Index& row : rows) row = numbers[row];
}

Route::Way Route::Way::where(const std::vector<Index>& values, Index value) const {
  Way part;
  Index i = 0;
  for (const Leg& leg : legs) {
    for (; i < leg.end; ++i) {
      if (values[rows[i]] == value) part.add(leg.rank, rows[i]);
    }
  }
  return part;
}

Route find_route(Peers& peers, std::vector<Wish> wishes) {
  std::ranges::stable_sort(wishes, {}, &Wish::from);
  Route route;
  ByRank<Index> asked(peers.size());
  for (const Wish& wish : wishes) {
    asked[wish.from.rank].push_back(wish.from.index);
    route.in.add(wish.from.rank, wish.to);
  }
  asked = peers.deal(std::move(asked));
  for (int rank = 0; rank < peers.size(); ++rank) {
    for (const Index row : asked[rank]) route.out.add(rank, row);
  }
  return route;
}

Shipment::Shipment(const Route& route, std::size_t width)
    : out(route.out.rows.size() * width),
      in(route.in.rows.size() * width),
      width_(width),
      sends_(messages_of(route.out, out.data(), width)),
      receives_(messages_of(route.in, in.data(), width)) {}

std::vector<std::int64_t> lowest_ids(const Seams* seams, std::vector<std::int64_t> ids, std::size_t count) {
  if (seams == nullptr || count == 0) return ids;
  ids = seams->peers->gather(ids);
  std::ranges::sort(ids);
  ids.resize(count);
  return ids;
}

}  // namespace planish::detail
