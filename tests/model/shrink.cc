#include "tests/model/shrink.h"

#include <cstddef>
#include <ctime>
#include <functional>
#include <utility>
#include <vector>

namespace libacc::model {
namespace {

class Shrinker {
 public:
  Shrinker(History history, const std::function<bool(const History&)>& fails,
           unsigned seconds)
      : history_(std::move(history)),
        fails_(fails),
        deadline_(time(nullptr) + seconds) {}

  History Run() {
    while (std::exchange(has_shrunk_, false)) {
      DropItems(history_);
      for (size_t i = history_.size(); i-- > 0;) {
        DropItems(history_[i].operations);
        for (Operation& operation : history_[i].operations) Simplify(operation);
      }
    }
    return std::move(history_);
  }

 private:
  void Simplify(Operation& operation) {
    if (operation.queue != kSync) Try(operation.queue, kSync);
    // A kernel's clauses are fixed, and a directive needs one.
    if (operation.kind <= Kind::kUpdate) DropItems(operation.clauses, 1);
  }

  // Tries to do without ever shorter runs of them.
  template <typename Item>
  void DropItems(std::vector<Item>& items, size_t fewest = 0) {
    for (size_t run = items.size() / 2 + 1; run > 0; run /= 2) {
      for (size_t end = items.size();
           end >= run && items.size() - run >= fewest; end -= run) {
        std::vector<Item> fewer = items;
        fewer.erase(fewer.begin() + (end - run), fewer.begin() + end);
        Try(items, std::move(fewer));
      }
    }
  }

  // `part` lies in the history, and keeps the new value if that fails too.
  template <typename Part>
  void Try(Part& part, Part simpler) {
    if (time(nullptr) > deadline_) return;
    std::swap(part, simpler);
    if (fails_(history_)) {
      has_shrunk_ = true;
    } else {
      std::swap(part, simpler);
    }
  }

  History history_;
  const std::function<bool(const History&)>& fails_;
  const time_t deadline_;
  bool has_shrunk_ = true;
};

}  // namespace

History Shrink(History history,
               const std::function<bool(const History&)>& fails,
               unsigned seconds) {
  return Shrinker(std::move(history), fails, seconds).Run();
}

}  // namespace libacc::model
