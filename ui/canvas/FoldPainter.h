#pragma once

#include "ui/canvas/CardParts.h"

namespace heddle::ui {

/// What can be clicked on a fold. A closed one has only the first.
enum class FoldControl : std::uint8_t { Toggle, Previous, Next, Slow };

std::optional<FoldControl> foldControlAt(const Scene& scene, const SceneCard& fold, const Marks& marks, QPointF point);
QString foldToolTip(const Scene& scene, const SceneCard& fold, const Marks& marks);

/// A closed fold is a stack of cards, and an open one is a frame.
void paintClosedFold(const Easel& easel, const SceneCard& card);
void paintOpenFold(const Easel& easel, const SceneCard& card);

} // namespace heddle::ui
