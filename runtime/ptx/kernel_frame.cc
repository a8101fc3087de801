#include "runtime/ptx/kernel_frame.h"

#include <cstddef>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"

namespace libacc::ptx {
namespace {

// The block that claims the scratch block is running, and waits for nobody. So
// the others can't wait in vain, in whatever order the GPU starts them.
//
// All lanes of a warp take each branch together. Below sm_70 that is the only
// way to be sure that they meet at the barrier, as they must.
constexpr std::string_view kPrologue = R"(
.shared .align 16 .b8 %libacc_copy[<copy_bytes>];
.shared .align 4 .b8 %libacc_running[4];
.reg .u64 %libacc_block;
.reg .u32 %libacc_gang;
.reg .u32 %libacc_gangs;
{
.reg .pred %p;
.reg .pred %first;
.reg .u32 %a;
.reg .u32 %b;
.reg .u32 %i;
.reg .u32 %index;
.reg .u32 %threads;
.reg .u32 %count;
.reg .u64 %packet;
.reg .u64 %from;
.reg .u64 %to;
.reg .u64 %word;
mov.u32 %threads,%ntid.z;
mov.u32 %i,%tid.z;
mov.u32 %a,%ctaid.x;
mad.lo.u32 %libacc_gang,%a,%threads,%i;
mov.u32 %a,%nctaid.x;
mul.lo.u32 %libacc_gangs,%a,%threads;
ld.param.u64 %libacc_block,[%in_ar0];
ld.param.u32 %count,[%libacc_packet+<shared_words>];
setp.eq.u32 %p,%count,0;
@%p bra.uni $libacc_start;

// Thread %i of %threads.
mov.u32 %a,%ntid.y;
mov.u32 %b,%tid.y;
mad.lo.u32 %i,%i,%a,%b;
mul.lo.u32 %threads,%threads,%a;
mov.u32 %a,%ntid.x;
mov.u32 %b,%tid.x;
mad.lo.u32 %i,%i,%a,%b;
mul.lo.u32 %threads,%threads,%a;
cvta.shared.u64 %libacc_block,%libacc_copy;
mov.u64 %packet,%libacc_packet;

// Thread 0 sees to the scratch block, and its warp goes along.
setp.eq.u32 %first,%i,0;
@%first st.shared.u32 [%libacc_running],%threads;
setp.ge.u32 %p,%i,32;
@%p bra.uni $libacc_copy;
ld.param.u32 %b,[%libacc_packet+<fill_words>];
setp.eq.u32 %p,%b,0;
@%p bra.uni $libacc_copy;
ld.param.u64 %to,[%libacc_packet+<scratch>];
mov.u32 %a,0;
@%first atom.exch.b32 %a,[%to+<claimed>],1;
setp.ne.u32 %p,%a,0;
vote.sync.any.pred %p,%p,0xffffffff;
@%p bra.uni $libacc_wait;
mad.wide.u32 %from,%count,8,%packet;
$libacc_fill:
.pragma "nounroll";
ld.param.u64 %word,[%from+<words>];
@%first st.u64 [%to+<scratch_words>],%word;
add.u64 %from,%from,8;
add.u64 %to,%to,8;
sub.u32 %b,%b,1;
setp.ne.u32 %p,%b,0;
@%p bra.uni $libacc_fill;
membar.gl;
ld.param.u64 %to,[%libacc_packet+<scratch>];
@%first st.volatile.u32 [%to+<filled>],1;
bra.uni $libacc_copy;
$libacc_wait:
ld.volatile.u32 %a,[%to+<filled>];
setp.eq.u32 %p,%a,0;
vote.sync.any.pred %p,%p,0xffffffff;
@%p bra.uni $libacc_wait;
membar.gl;

// All threads copy and relocate the words. A lane that is beyond them loads the
// last one, and stores nothing.
$libacc_copy:
.pragma "nounroll";
and.b32 %a,%i,0xffffffe0;
setp.ge.u32 %p,%a,%count;
@%p bra.uni $libacc_copied;
sub.u32 %index,%count,1;
min.u32 %index,%index,%i;
mad.wide.u32 %from,%index,8,%packet;
ld.param.u64 %word,[%from+<words>];
shr.u32 %a,%index,5;
mad.wide.u32 %from,%a,4,%packet;
ld.param.u32 %a,[%from+<mask>];
and.b32 %b,%index,31;
shr.u32 %a,%a,%b;
and.b32 %a,%a,1;
setp.ne.u32 %p,%a,0;
@%p add.u64 %word,%word,%libacc_block;
mad.wide.u32 %to,%index,8,%libacc_block;
setp.eq.u32 %p,%index,%i;
@%p st.u64 [%to],%word;
add.u32 %i,%i,%threads;
bra.uni $libacc_copy;
$libacc_copied:
barrier.sync.aligned 0;
$libacc_start:
}
)";

// Threads count themselves out, since a barrier could pair up with one of the
// kernel's own. Fences are cumulative, so a report comes after every write that
// it covers.
constexpr std::string_view kEpilogue = R"(
$libacc_epilogue:
{
.reg .pred %p;
.reg .u32 %a;
.reg .u32 %b;
.reg .u32 %cell;
.reg .u64 %mailbox;
.reg .u64 %scratch;
.reg .u64 %from;
.reg .u64 %to;
.reg .u64 %word;
.reg .u64 %half;
ld.param.u64 %mailbox,[%libacc_packet+<mailbox>];
setp.eq.u64 %p,%mailbox,0;
@%p bra $libacc_end;
membar.cta;
atom.shared.add.u32 %a,[%libacc_running],-1;
setp.ne.u32 %p,%a,1;
@%p bra $libacc_end;

// The last thread of its block.
ld.param.u64 %scratch,[%libacc_packet+<scratch>];
ld.param.u32 %a,[%libacc_packet+<reports>];
mov.u32 %b,%nctaid.x;
mov.u32 %cell,%ctaid.x;
setp.eq.u32 %p,%a,%b;
@%p bra $libacc_report;
membar.gl;
sub.u32 %b,%b,1;
atom.inc.u32 %a,[%scratch+<finished>],%b;
setp.ne.u32 %p,%a,%b;
@%p bra $libacc_end;
mov.u32 %cell,0;

$libacc_report:
ld.param.u32 %b,[%libacc_packet+<fill_words>];
setp.ne.u32 %p,%b,0;
@%p st.volatile.u32 [%scratch+<claimed>],0;
@%p st.volatile.u32 [%scratch+<filled>],0;
membar.sys;
ld.param.u32 %a,[%libacc_packet+<shared_words>];
ld.param.u32 %b,[%libacc_packet+<result_words>];
mov.u64 %from,%libacc_packet;
mad.wide.u32 %from,%a,8,%from;
mov.u64 %to,%mailbox;
$libacc_deliver:
.pragma "nounroll";
setp.eq.u32 %p,%b,0;
@%p bra $libacc_delivered;
ld.param.u64 %word,[%from+<words>];
atom.exch.b64 %word,[%scratch+<scratch_words>],%word;
and.b64 %half,%word,4294967295;
or.b64 %half,%half,<delivered>;
st.volatile.u64 [%to+<low_half>],%half;
shr.u64 %half,%word,32;
or.b64 %half,%half,<delivered>;
st.volatile.u64 [%to+<high_half>],%half;
add.u64 %from,%from,8;
add.u64 %scratch,%scratch,8;
add.u64 %to,%to,16;
sub.u32 %b,%b,1;
bra $libacc_deliver;
$libacc_delivered:
mad.wide.u32 %to,%cell,4,%mailbox;
st.volatile.u32 [%to+<done>],1;
$libacc_end:
ret;
}
)";

// The first parameter is null if the arguments lie in the packet.
constexpr std::string_view kLoadSlot = R"({
.reg .pred %libacc_is_near;
.reg .u64 %libacc_from;
ld.param.u64 %libacc_from,[%in_ar0];
setp.eq.u64 %libacc_is_near,%libacc_from,0;
@%libacc_is_near ld.param.u64 $0,[%libacc_packet+$1];
@!%libacc_is_near ld.u64 $0,[%libacc_from+$2];
})";

// A slot that points into the packet still holds an offset, which is below any
// address.
constexpr std::string_view kLoadScalar = R"({
.reg .pred %libacc_is_near;
.reg .u64 %libacc_from;
setp.lt.u64 %libacc_is_near,$2,$5;
mov.u64 %libacc_from,%libacc_packet;
add.u64 %libacc_from,%libacc_from,$2;
@%libacc_is_near ld.param.$0 $1,[%libacc_from+$3];
@!%libacc_is_near ld.$0 $1,[$2+$4];
})";

std::string FillIn(std::string_view code, PacketLayout layout) {
  const auto number = [](size_t value) { return absl::StrCat(value); };
  return absl::StrReplaceAll(
      code, {{"<shared_words>", number(offsetof(PacketHeader, shared_words))},
             {"<fill_words>", number(offsetof(PacketHeader, fill_words))},
             {"<result_words>", number(offsetof(PacketHeader, result_words))},
             {"<reports>", number(offsetof(PacketHeader, reports))},
             {"<scratch>", number(offsetof(PacketHeader, scratch))},
             {"<mailbox>", number(offsetof(PacketHeader, mailbox))},
             {"<mask>", number(PacketLayout::kMaskOffset)},
             {"<words>", number(layout.words_offset())},
             {"<copy_bytes>", number(8 * layout.capacity)},
             {"<claimed>", number(offsetof(Scratch, claimed))},
             {"<filled>", number(offsetof(Scratch, filled))},
             {"<finished>", number(offsetof(Scratch, finished))},
             {"<scratch_words>", number(offsetof(Scratch, words))},
             {"<done>", number(offsetof(Mailbox, done))},
             {"<low_half>", number(offsetof(Mailbox, halves))},
             {"<high_half>", number(offsetof(Mailbox, halves) + 8)},
             {"<delivered>", number(Mailbox::kDelivered)}});
}

}  // namespace

std::string ScratchDefinition() {
  return absl::StrCat("\n.visible .global .align ", alignof(Scratch), " .b8 ",
                      kScratchSymbol, "[", kScratchCount * sizeof(Scratch),
                      "];\n");
}

std::string PacketParameter(PacketLayout layout) {
  return absl::StrCat(".param .align 8 .b8 %libacc_packet[", layout.size(),
                      "]");
}

std::string ConstantAt(PacketLayout layout, size_t offset) {
  return absl::StrCat("[%libacc_packet+", layout.constants_offset() + offset,
                      "]");
}

std::string LoadSlot(PacketLayout layout, std::string_view to, int64_t offset) {
  return absl::Substitute(kLoadSlot, to, layout.words_offset() + offset,
                          offset);
}

std::string LoadScalar(PacketLayout layout, std::string_view type,
                       std::string_view to, std::string_view slot,
                       int64_t offset) {
  return absl::Substitute(kLoadScalar, type, to, slot,
                          layout.words_offset() + offset, offset,
                          8 * layout.capacity);
}

std::string Prologue(PacketLayout layout) { return FillIn(kPrologue, layout); }

std::string Epilogue(PacketLayout layout) { return FillIn(kEpilogue, layout); }

}  // namespace libacc::ptx
