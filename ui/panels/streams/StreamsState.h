#pragma once

#include "engine/predict/Capture.h"
#include "ui/model/Session.h"

namespace heddle::ui {

/// The stream program that the panel shows, with its selected step and its predicted graph. The panel's parts read it,
/// change it and follow it, as other views do the session.
class StreamsState : public QObject {
    Q_OBJECT

public:
    using Change = std::function<void(Document&, StreamProgram&)>;

    explicit StreamsState(Session& session, QObject* parent = nullptr);

    Session& session() const { return m_session; }
    bool hasProgram() const { return m_index < m_session.document.get().streamPrograms.size(); }
    std::size_t programIndex() const { return m_index; }
    /// Empty if the document has none.
    const StreamProgram& program() const { return m_program; }
    const CapturePrediction& prediction() const { return m_prediction; }
    /// The step that made the node with this index in the prediction.
    std::size_t stepOfNode(std::size_t node) const { return m_stepOfNode.at(node); }
    bool hasProblem(std::size_t step) const;

    std::optional<std::size_t> selected() const { return m_selected; }
    void select(std::optional<std::size_t> step);
    void showProgram(std::size_t index);

    /// Where a new step goes: before the step at `place`.
    struct Caret {
        std::size_t place = 0;
        std::uint32_t stream = 0;
    };
    /// Where the user has put it, or else after the selected step, or else at the end of stream 0.
    Caret caret() const;
    /// It selects no step, and lasts until one is selected or the program changes.
    void putCaret(Caret caret);

    /// Each of these is one undo step. `fill` may be empty.
    void addProgram(const Change& fill);
    void removeProgram();
    void edit(const QString& label, const Change& change);
    void addStep(const StreamCall& call);
    /// `place` counts among the other steps.
    void moveStep(std::size_t step, std::size_t place, std::uint32_t stream);
    void removeStep(std::size_t step);

signals:
    void changed();

private:
    void follow();

    Session& m_session;
    std::size_t m_index = 0;
    StreamProgram m_program;
    CapturePrediction m_prediction;
    std::vector<std::size_t> m_stepOfNode;
    std::optional<std::size_t> m_selected;
    std::optional<Caret> m_caret;
};

} // namespace heddle::ui
