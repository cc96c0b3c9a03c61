#pragma once

#include "ui/model/Runner.h"

namespace heddle::ui {

/// Puts one question at a time to the snapshot on show, and keeps the latest answers.
class SnapshotQuestions : public QObject {
    Q_OBJECT

public:
    SnapshotQuestions(Session& session, Runner& runner);

    /// The first three of Question. The node of an answer is selected.
    void ask(Question question);
    void compareWith(const FilePath& other);
    void runTo(const NodeName& node);
    /// Writes all of a tensor as the node that was run to leaves it.
    void save(const BufferName& tensor, const FilePath& path);
    /// Shows answers that were given earlier, and selects the node that was run to.
    void recall(DebugAnswer answer, std::shared_ptr<const NodeInspected> inspected);

    bool isBusy() const { return m_onEnd != nullptr; }
    /// The answer, or what is going on, or why there is no answer. Empty before the first question.
    const DebugAnswer& answer() const { return m_answer; }
    /// Null until a node has been run to.
    const std::shared_ptr<const NodeInspected>& inspected() const { return m_inspected; }
    /// Whether the document has been edited since.
    bool isInspectedStale() const { return m_isStale; }

signals:
    void changed();

private:
    /// `take` is called if the answer comes, once the request has ended.
    template <class Answer>
    void send(const Document& document, DebugRequest request, std::function<void(Answer)> take);
    Document shownAlone() const;
    void show(DebugAnswer answer);

    Session& m_session;
    Runner& m_runner;
    std::vector<Event> m_events;
    std::function<void()> m_onEnd;
    DebugAnswer m_answer;
    std::shared_ptr<const NodeInspected> m_inspected;
    bool m_isStale = false;
};

} // namespace heddle::ui
