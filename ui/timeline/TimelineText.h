#pragma once

#include "ui/model/Session.h"
#include "ui/timeline/DrawList.h"

/// The timeline in words. All of it is plain text.
namespace heddle::ui {

/// Of a GPU span. That of its node comes first, since the driver runs some memcpys and memsets as kernels.
Kind kindOf(Entry span);
/// As the entry's own trace has it.
QString nameOf(Entry entry);
/// "launch", "span", "call" or "range".
std::string_view nounOf(Entry entry);

QString threadTitle(const Trace& trace, Ref<ObservedThread> thread);
/// What stands above the rows of a process.
QString headingOf(const Trace& trace, Ref<ObservedProcess> process);

QString toolTipOf(const Block& block, const Colouring& colouring = {});
QString toolTipOf(const Bracket& bracket);
/// Of the block, bracket or gap there. Empty if there is none.
QString toolTipAt(const DrawList& list, QPointF point, const Colouring& colouring);
/// "Traced launch 23 of 50 · 141.2 µs from first start to last end", "200 spans on the GPU · 162 on the host".
QString captionOf(const Track& track, const Session& session);

} // namespace heddle::ui
