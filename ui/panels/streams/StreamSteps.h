#pragma once

#include "engine/model/Document.h"

#include <QString>

#include <span>

namespace heddle::ui {

/// One entry of the "Add step" menu.
struct StepTemplate {
    QString label;
    StreamCall call;
};
std::vector<StepTemplate> stepTemplates();

/// Inserts the call with a free name and likely operands, adding a buffer or a library kernel if it needs one.
void insertStep(Document& document, StreamProgram& program, std::size_t place, StreamStep step);
/// A wait that would come before the record that it needs moves to just after it, if no step of its own stream lies
/// between. It needs a record of `event`, or without one any other stream's record that its stream has not waited for.
std::size_t placeOfWait(std::span<const StreamStep> steps, std::size_t place, std::uint32_t stream,
                        const std::optional<EventName>& event = {});

/// A fork and a join around a programmatic pair of kernels.
void fillWithExample(Document& document, StreamProgram& program);

/// "produce", "record fork", "synchronize".
QString stepCaption(const StreamCall& call);
/// The kind whose colour and icon the call takes.
Kind stepKind(const StreamCall& call);
/// What the call does under capture.
QString stepHelp(const StreamCall& call);

} // namespace heddle::ui
