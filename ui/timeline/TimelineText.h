#pragma once

#include "ui/timeline/DrawList.h"

/// The timeline in words. All of it is plain text.
namespace heddle::ui {

QString toolTipOf(const Timeline& timeline, const Block& block);
QString toolTipOf(const Timeline& timeline, const Bracket& bracket);
/// "Traced launch 23 of 50 · 141.2 µs from first start to last end".
QString captionOf(const Track& track, const Session& session);

} // namespace heddle::ui
