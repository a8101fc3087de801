#include "tests/stand_in/model/stream.h"

#include <algorithm>
#include <utility>

namespace libacc::stand_in {
namespace {

// A real queue is finite too, and a full one blocks the caller.
constexpr uint64_t kQueueDepth = 1024;

thread_local bool in_host_call = false;

bool Reached(const Milestone& milestone) {
  return milestone.stream->completed >= milestone.count;
}

bool ImplicitlyOrdered(Stream::Kind a, Stream::Kind b) {
  return a != b && a != Stream::Kind::kNonBlocking &&
         b != Stream::Kind::kNonBlocking;
}

}  // namespace

Milestone End(const std::shared_ptr<Stream>& stream) {
  return {stream, stream->completed + stream->queue.size()};
}

bool Scheduler::InHostCall() { return in_host_call; }

Milestone Scheduler::Submit(const std::shared_ptr<Stream>& stream,
                            Operation operation) {
  std::vector<std::shared_ptr<Stream>>& busy = stream->context->busy_streams;
  for (const std::shared_ptr<Stream>& other : busy) {
    if (ImplicitlyOrdered(stream->kind, other->kind)) {
      operation.after.push_back(End(other));
    }
  }
  std::erase_if(operation.after, Reached);
  if (!operation.run && !operation.call_host && operation.after.empty()) {
    return End(stream);
  }

  if (stream->queue.empty()) busy.push_back(stream);
  stream->queue.push_back(std::move(operation));
  Milestone end = End(stream);
  if (stream->queue.size() > kQueueDepth) {
    Wait({stream, end.count - kQueueDepth});
  }
  return end;
}

CUresult Scheduler::Wait(const Milestone& milestone) {
  const std::shared_ptr<Stream>& stream = milestone.stream;
  while (!Reached(milestone)) {
    if (stream->in_host_call) {
      host_call_ended_.wait(driver_lock_);
      continue;
    }
    std::vector<Milestone>& after = stream->queue.front().after;
    std::erase_if(after, Reached);
    if (after.empty()) {
      RunHead(stream);
    } else {
      // A copy: another thread may retire the operation during the wait.
      Wait(Milestone(after.back()));
    }
  }
  return stream->context->poison;
}

CUresult Scheduler::WaitForAll(Context& context) {
  // The youngest work first: the order least likely to hide a missing wait.
  std::vector<Milestone> ends(context.busy_streams.size());
  std::transform(context.busy_streams.rbegin(), context.busy_streams.rend(),
                 ends.begin(), End);
  for (const Milestone& end : ends) Wait(end);
  return context.poison;
}

CUresult Scheduler::Poll(const Milestone& milestone, int polls_per_step) {
  Stream& stream = *milestone.stream;
  if (Reached(milestone)) return stream.context->poison;
  if (!stream.in_host_call && ++stream.idle_polls >= polls_per_step) {
    stream.idle_polls = 0;
    const uint64_t left = milestone.count - stream.completed;
    const CUresult state = Wait({milestone.stream, milestone.count - left / 2});
    if (state != CUDA_SUCCESS) return state;
  }
  return CUDA_ERROR_NOT_READY;
}

void Scheduler::RunHead(const std::shared_ptr<Stream>& stream) {
  Context& context = *stream->context;
  const Operation& operation = stream->queue.front();
  if (operation.run && context.poison == CUDA_SUCCESS) {
    context.poison = operation.run();
  }
  if (operation.call_host) CallHost(*stream, operation.call_host);
  stream->queue.pop_front();
  ++stream->completed;
  if (stream->queue.empty()) std::erase(context.busy_streams, stream);
}

void Scheduler::CallHost(Stream& stream,
                         const std::function<void(CUresult)>& call) {
  const CUresult state = stream.context->poison;
  stream.in_host_call = in_host_call = true;
  driver_lock_.unlock();
  call(state);
  driver_lock_.lock();
  stream.in_host_call = in_host_call = false;
  host_call_ended_.notify_all();
}

}  // namespace libacc::stand_in
