#pragma once

#include "engine/predict/History.h"
#include "engine/protocol/Requests.h"

#include <QObject>
#include <QTimer>

namespace heddle {
class Predictor;
}

namespace heddle::ui {

class Session;

/// What has become of the workspace's memory and attachments. The runner feeds it, and panels read it. It shows an
/// opened recording's history until the user takes a step, and then the GPU's, or with no GPU the predicted one.
class Workbench : public QObject {
    Q_OBJECT

public:
    enum class Origin : std::uint8_t { None, Recorded, Inferred, Live, Predicted };

    Workbench(Session& session, QObject* parent);
    ~Workbench() override;

    const History& history() const;
    Origin origin() const;
    /// Rises whenever `history` is another one, whose ids mean other things.
    std::uint64_t generation() const { return m_generation; }
    /// Why the history ends early, if it does.
    const QString& readProblem() const;
    /// Whether steps can name what the history shows: it is neither a recording nor that of a process that has ended.
    bool isUnderWay() const { return m_stepped && !m_ended; }
    bool holdsLaunch() const { return isUnderWay() && m_own.history.hasLaunchInFlight(); }
    bool hasExecutable(ExecutableId executable) const;
    /// Whether the GPU process holds anything that another file should not inherit.
    bool hasLeftovers() const { return isUnderWay() && !m_predictor; }
    /// Whether the history on show is a recorded one, of the graph as it was before an edit.
    bool predatesEdits() const;
    /// Whether the user's own steps have taken the place of a recorded history.
    bool replacesRecording() const;
    /// The document of a history from `showRecorded` that is on show and ends with a launch in flight. Otherwise null.
    const Document* heldInRecording() const;
    bool autoReleases() const { return m_autoRelease; }
    /// Why the last step was not taken. Empty if it was.
    const QString& refusal() const { return m_refusal; }

    void receive(const std::vector<JournalEntry>& journalEntries);
    /// Throws Error where a workspace would refuse.
    void predict(const Request& request);
    void setRefusal(const QString& refusal);
    /// The GPU process learns of it before its next request, unless `isSent`.
    void setAutoRelease(bool on, bool isSent);
    /// True once for each process that has yet to learn that the release of old attachments is off.
    bool takeUnsentSwitch();
    void noteProcessEnded();
    void startAfresh();
    /// Shows these in place of the opened recording's, as a lesson does.
    void showRecorded(const std::vector<JournalEntry>& journalEntries);
    /// Drops a predicted history, so that the recorded one shows again.
    void returnToRecording();

signals:
    void changed();
    void allocationRead(const heddle::BufferContents& contents);

private:
    struct ShownJournal {
        History history;
        QString readProblem;

        void add(const std::vector<JournalEntry>& journalEntries);
    };

    const ShownJournal& shown() const;
    bool hasRecording() const;
    void dropOwn();

    Session& m_session;
    ShownJournal m_own;
    /// Indexed when first looked at.
    mutable std::optional<ShownJournal> m_recorded;
    /// The graph that was on show at `showRecorded`.
    std::optional<Document> m_recordedDocument;
    std::unique_ptr<Predictor> m_predictor;
    QTimer m_idle;
    /// The newest owner of each.
    std::map<ExecutableId, OwnerId> m_executables;
    QString m_refusal;
    std::uint64_t m_generation = 0;
    bool m_stepped = false;
    bool m_ended = false;
    bool m_autoRelease = true;
    bool m_switchSent = false;
};

} // namespace heddle::ui
