#pragma once

#include "ui/panels/profile/ProgramLanes.h"

#include <QColor>

/// How the entries of a program's lanes look and read. All text is plain.
namespace heddle::ui {

struct ProgramEntry {
    LaneContent content = LaneContent::GpuSpans;
    std::uint32_t index = 0;
};

/// It lives as long as the trace.
const std::string& labelOf(const Trace& trace, ProgramEntry entry);
QColor colourOf(const Trace& trace, ProgramEntry entry);
/// Whether it is drawn faint, with light text: it only frames other things.
bool isBackdrop(const Trace& trace, ProgramEntry entry);
/// The launch that it is, belongs to or made.
Ref<ObservedLaunch> launchOf(const Trace& trace, ProgramEntry entry);
QString toolTipOf(const ProgramLanes& program, ProgramEntry entry);
/// "launch", "span" or "call".
std::string_view nounOf(const Trace& trace, ProgramEntry entry);

} // namespace heddle::ui
