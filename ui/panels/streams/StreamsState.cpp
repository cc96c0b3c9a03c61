#include "ui/panels/streams/StreamsState.h"

#include "engine/model/Edits.h"
#include "ui/panels/streams/StreamSteps.h"
#include "ui/widgets/Theme.h"

#include <algorithm>

namespace heddle::ui {

StreamsState::StreamsState(Session& session, QObject* parent) : QObject(parent), m_session(session) {
    connect(&session.document, &DocumentState::changed, this, &StreamsState::follow);
    connect(&session.document, &DocumentState::opened, this, [this] { showProgram(0); });
    connect(&session.messages, &Messages::streamStepRequested, this, [this](std::size_t program, std::size_t step) {
        m_index = program;
        select(step);
    });
    connect(&theme(), &Theme::changed, this, &StreamsState::changed);
    follow();
}

void StreamsState::follow() {
    const auto& programs = m_session.document.get().streamPrograms;
    m_index = std::min(m_index, std::max<std::size_t>(programs.size(), 1) - 1);
    if (StreamProgram program = hasProgram() ? programs[m_index] : StreamProgram{}; program != m_program) {
        m_program = std::move(program);
        m_caret.reset();
        m_prediction = predictCapture(m_program);
        m_stepOfNode.clear();
        for (std::size_t step = 0; step < m_program.steps.size(); ++step) {
            if (std::holds_alternative<StreamWork>(m_program.steps[step].call)) {
                m_stepOfNode.push_back(step);
            }
        }
    }
    if (m_selected >= m_program.steps.size()) {
        m_selected = m_program.steps.empty() ? std::nullopt : std::optional(m_program.steps.size() - 1);
    }
    emit changed();
}

bool StreamsState::hasProblem(std::size_t step) const {
    return std::ranges::binary_search(m_prediction.problems, step, {}, &CaptureProblem::step);
}

void StreamsState::select(std::optional<std::size_t> step) {
    m_selected = step;
    m_caret.reset();
    follow();
}

StreamsState::Caret StreamsState::caret() const {
    return m_caret.value_or(m_selected ? Caret{*m_selected + 1, m_program.steps[*m_selected].stream}
                                       : Caret{m_program.steps.size(), 0});
}

void StreamsState::putCaret(Caret caret) {
    m_selected.reset();
    m_caret = caret;
    follow();
}

void StreamsState::showProgram(std::size_t index) {
    m_index = index;
    select(std::nullopt);
}

void StreamsState::addProgram(const Change& fill) {
    m_session.document.edit(tr("Add a stream program"), [&](Document& document, Graph& /*graph*/) {
        StreamProgram program{GraphName(uniqueName("streams", [&](const std::string& name) {
            return std::ranges::count(document.streamPrograms, GraphName(name), &StreamProgram::name) > 0;
        }))};
        if (fill) {
            fill(document, program);
        }
        document.streamPrograms.push_back(std::move(program));
    });
    showProgram(m_session.document.get().streamPrograms.size() - 1);
}

void StreamsState::removeProgram() {
    edit(tr("Remove the stream program"), [this](Document& document, StreamProgram& /*program*/) {
        document.streamPrograms.erase(document.streamPrograms.begin() + static_cast<std::ptrdiff_t>(m_index));
    });
    select(std::nullopt);
}

void StreamsState::edit(const QString& label, const Change& change) {
    if (hasProgram()) {
        m_session.document.edit(
            label, [&](Document& document, Graph& /*graph*/) { change(document, document.streamPrograms[m_index]); });
    }
}

void StreamsState::addStep(const StreamCall& call) {
    const Caret at = caret();
    const std::size_t place =
        std::holds_alternative<StreamWait>(call) ? placeOfWait(m_program.steps, at.place, at.stream) : at.place;
    edit(tr("Add a step"),
         [&](Document& document, StreamProgram& program) { insertStep(document, program, place, {at.stream, call}); });
    select(place);
}

void StreamsState::moveStep(std::size_t step, std::size_t place, std::uint32_t stream) {
    edit(tr("Move a step"), [&](Document& /*document*/, StreamProgram& program) {
        auto& steps = program.steps;
        const StreamStep moved{std::min(stream, maxStreams - 1), steps.at(step).call};
        steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(step));
        steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(std::min(place, steps.size())), moved);
    });
    select(place);
}

void StreamsState::removeStep(std::size_t step) {
    edit(tr("Remove a step"), [&](Document& /*document*/, StreamProgram& program) {
        program.steps.erase(program.steps.begin() + static_cast<std::ptrdiff_t>(step));
    });
}

} // namespace heddle::ui
