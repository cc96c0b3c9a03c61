#pragma once

#include "engine/protocol/record/SnapshotOrder.h"
#include "ui/model/Session.h"

#include <QDir>
#include <QElapsedTimer>
#include <QProcess>
#include <QStringDecoder>

namespace heddle::ui {

enum class TracingMode : std::uint8_t { Auto, Profiler, Manual, Off };
constexpr auto spellings(TracingMode /*tag*/) {
    return std::to_array<std::string_view>({"auto", "profiler", "manual", "off"});
}

/// All of it is typed by the user. Nothing that a file says is ever run.
struct RecordRequest {
    /// Words and quotes as in a shell, after any NAME=VALUE for its environment. No shell runs it.
    QString command;
    /// On a host, empty stands for the home folder.
    QString folder;
    /// Always on this machine. A relative path is in `folder` or, for a host, in the working directory.
    QString output;
    TracingMode tracing = TracingMode::Auto;
    /// Empty for this machine.
    QString host;
    bool withSource = true;
    /// The graph and the launch to save. `output` is then a snapshot, and nothing is recorded.
    std::optional<recorder::SnapshotOrder> snapshot;

    FilePath outputFile() const;
};

/// Empty if the request can be started, and otherwise a sentence.
QString objectionTo(const RecordRequest& request);
/// Nothing if a quote is left open. `home` takes the place of a leading "~".
std::optional<QStringList> wordsOfCommand(const QString& command, const QString& home = QDir::homePath());

/// What `heddle snapshot` calls the graph on show. Empty if there is none.
std::string recordedNameOfGraph(const Session& session);

/// Runs a program under the recorder, and has the session read the recording again as it grows.
class ProgramRecorder : public QObject {
    Q_OBJECT

public:
    explicit ProgramRecorder(Session& session, QObject* parent = nullptr);
    /// Ends a program that is still running.
    ~ProgramRecorder() override;

    /// Empty unless this build of Heddle has no recorder. It can still record on a host.
    static QString unavailableReason();

    /// The session turns to the recording at once. A request with an objection only emits the session's `problem`.
    void start(const RecordRequest& request);
    void setTracing(bool on);
    /// Of the next launch of the graph on show, into a new file beside the recording.
    void takeSnapshot();
    bool isRecording() const { return isRunning() && !m_isOnlySnapshot; }
    /// Asks the program to end. A second call kills it.
    void stop();

    bool isRunning() const { return m_process.state() != QProcess::NotRunning; }
    bool isStopping() const { return isRunning() && m_isStopping; }
    /// Whether the session shows the file of the latest start.
    bool isShown() const { return !m_file.empty() && m_session.files.path() == m_file; }
    /// "Recording python train.py", "The program ended with status 1". Empty before the first start.
    const QString& status() const { return m_status; }

signals:
    void started();
    void stateChanged();
    void snapshotTaken(const heddle::ui::FilePath& path);
    /// Standard output and standard error, as they come.
    void printed(const QString& text);

private:
    void reportEnd(int status, QProcess::ExitStatus how);
    void control(const QStringList& arguments, const QString& news);
    void takeOutput();
    void awaitSnapshot(const FilePath& path);
    void followSnapshot();
    void followFile();
    void finish(const QString& status, bool isFailure);

    Session& m_session;
    QProcess m_process;
    QStringDecoder m_decoder{QStringDecoder::Utf8};
    QTimer m_poll;
    FilePath m_file;
    /// The same file as an argument of QProcess, from the folder that the recorder starts in.
    QString m_fileArgument;
    /// Of the file, when it was last read.
    std::filesystem::file_time_type m_changed;
    QElapsedTimer m_sinceRead;
    /// How long the session took over that.
    qint64 m_readCost = 0;
    QString m_status;
    /// The end of what was printed, where `heddle record --host` says why it gave up.
    QString m_lastWords;
    /// Empty unless one is awaited.
    FilePath m_snapshot;
    std::filesystem::file_time_type m_snapshotChanged;
    bool m_isOnlySnapshot = false;
    bool m_isRemote = false;
    bool m_isStopping = false;
};

} // namespace heddle::ui
