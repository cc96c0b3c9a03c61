#include "ui/panels/record/ProgramRecorder.h"

#include "engine/base/Error.h"
#include "engine/formats/hrec/RecordingTarget.h"
#include "engine/protocol/GpuProgram.h"
#include "engine/protocol/Machine.h"
#include "engine/trace/Trace.h"
#include "ui/model/Observed.h"
#include "ui/widgets/Text.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>

namespace heddle::ui {
namespace {

/// heddle does the talking to a host, and needs no CUDA for it.
QString recorderProgram(bool isRemote) {
    return isRemote ? QCoreApplication::applicationDirPath() + "/heddle" : QString::fromStdString(findGpuProgram());
}

QString objectionToPlace(const RecordRequest& request) try {
    if (!request.host.isEmpty()) {
        [[maybe_unused]] const SshHost checked(utf8(request.host));
    } else if (request.folder.isEmpty() || !QFileInfo(request.folder).isDir()) {
        return ProgramRecorder::tr("There is no folder “%1”.").arg(request.folder);
    }
    return {};
} catch (const Error& error) {
    return error.what();
}

bool isAssignment(const QString& word) {
    static const QRegularExpression assignment("^[A-Za-z_][A-Za-z0-9_]*=");
    return word.contains(assignment);
}

} // namespace

FilePath RecordRequest::outputFile() const {
    return absolutePath(FilePath(host.isEmpty() ? folder : QString()) / FilePath(output));
}

std::optional<QStringList> wordsOfCommand(const QString& command, const QString& home) {
    QStringList words;
    std::optional<QString> word;
    QChar quote;
    for (qsizetype at = 0; at < command.size(); ++at) {
        const QChar letter = command[at];
        if (letter.isSpace() && quote.isNull()) {
            if (word) {
                words << *std::exchange(word, std::nullopt);
            }
            continue;
        }
        const QStringView next = QStringView(command).mid(at + 1, 1);
        const bool startsWord = !word;
        word = word.value_or(QString());
        if (letter == '\\' && !next.isEmpty() &&
            (quote.isNull() || (quote == '"' && (next == u"\"" || next == u"\\")))) {
            *word += command[++at];
        } else if (letter == quote || (quote.isNull() && (letter == '"' || letter == '\''))) {
            quote = quote.isNull() ? letter : QChar();
        } else {
            *word += startsWord && letter == '~' && next == u"/" ? home : QString(letter);
        }
    }
    if (word) {
        words << *word;
    }
    return quote.isNull() ? std::optional(words) : std::nullopt;
}

QString objectionTo(const RecordRequest& request) {
    const auto words = wordsOfCommand(request.command);
    if (!words) {
        return ProgramRecorder::tr("A quote in the command is not closed.");
    }
    if (std::ranges::all_of(*words, isAssignment)) {
        return ProgramRecorder::tr("Type the command that starts the program.");
    }
    if (QString objection = objectionToPlace(request); !objection.isEmpty()) {
        return objection;
    }
    if (request.output.isEmpty()) {
        return ProgramRecorder::tr("Name the file to record into.");
    }
    try {
        request.snapshot ? recorder::requireSnapshotTarget(request.outputFile())
                         : void(recordingTarget(request.outputFile()));
    } catch (const OutputError& error) {
        return ProgramRecorder::tr("%1 cannot be written: %2.").arg(request.output, error.cause());
    }
    return request.host.isEmpty() ? ProgramRecorder::unavailableReason() : QString();
}

ProgramRecorder::ProgramRecorder(Session& session, QObject* parent) : QObject(parent), m_session(session) {
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.setStandardInputFile(QProcess::nullDevice());
    m_poll.setInterval(std::chrono::milliseconds(100));
    connect(&m_poll, &QTimer::timeout, this, &ProgramRecorder::takeOutput);
    connect(&m_poll, &QTimer::timeout, this, &ProgramRecorder::followFile);
    connect(&m_poll, &QTimer::timeout, this, &ProgramRecorder::followSnapshot);
    connect(&m_process, &QProcess::finished, this, &ProgramRecorder::reportEnd);
    connect(&m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            finish(tr("The recorder did not start: %1").arg(m_process.errorString()), true);
        }
    });
}

ProgramRecorder::~ProgramRecorder() {
    constexpr int graceMilliseconds = 3000;
    m_process.disconnect(this);
    if (isRunning()) {
        m_process.terminate();
        if (!m_process.waitForFinished(graceMilliseconds)) {
            m_process.kill();
            m_process.waitForFinished(graceMilliseconds);
        }
    }
}

QString ProgramRecorder::unavailableReason() {
    return !findGpuProgram().empty()
               ? QString()
               : tr("This Heddle was built without the CUDA toolkit, so it can record only on a host.");
}

void ProgramRecorder::start(const RecordRequest& request) {
    if (const QString objection = isRunning() ? tr("A program is being recorded.") : objectionTo(request);
        !objection.isEmpty()) {
        emit m_session.messages.problem(objection);
        return;
    }
    m_isRemote = !request.host.isEmpty();
    QStringList words = *wordsOfCommand(request.command, m_isRemote ? "~" : QDir::homePath());
    QStringList options = request.snapshot ? QStringList{"--definition", qt(request.snapshot->graph), "--launch",
                                                         QString::number(request.snapshot->launch)}
                                           : QStringList{"--trace", qt(spell(request.tracing))};
    if (!request.withSource) {
        options << "--no-source";
    }
    if (m_isRemote) {
        options << "--host" << request.host << "--folder" << request.folder;
    }
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    // Into a pipe, Python would hold its output back until it ends.
    environment.insert("PYTHONUNBUFFERED", environment.value("PYTHONUNBUFFERED", "1"));
    for (; isAssignment(words.front()); words.removeFirst()) {
        if (m_isRemote) {
            options << "--env" << words.front();
        } else {
            environment.insert(words.front().section('=', 0, 0), words.front().section('=', 1));
        }
    }
    m_isOnlySnapshot = request.snapshot.has_value();
    m_file = m_isOnlySnapshot ? FilePath() : request.outputFile();
    awaitSnapshot(m_isOnlySnapshot ? request.outputFile() : FilePath());
    m_fileArgument = request.output == "-" ? "./-" : request.output;
    m_changed = changeTime(m_file);
    m_readCost = 0;
    m_sinceRead.start();
    m_isStopping = false;
    m_decoder.resetState();
    m_lastWords.clear();
    m_status =
        (m_isOnlySnapshot ? tr("Taking a snapshot of %1") : tr("Recording %1")).arg(request.command.simplified()) +
        (m_isRemote ? tr(" on %1").arg(request.host) : "");
    if (!m_isOnlySnapshot) {
        Trace nothingYet;
        seal(nothingYet);
        m_session.reset(share(std::move(nothingYet)), m_file);
    }
    emit started();
    m_poll.start();
    m_process.setProcessEnvironment(environment);
    m_process.setWorkingDirectory(m_isRemote ? QString() : request.folder);
    m_process.start(recorderProgram(m_isRemote),
                    QStringList{m_isOnlySnapshot ? "snapshot" : "record", "-o", m_fileArgument} + options << "--"
                                                                                                          << words);
    emit stateChanged();
}

std::string recordedNameOfGraph(const Session& session) {
    const ObservedGraph* graph = observedGraphOf(session);
    return graph != nullptr ? graph->originalName.value_or(graph->topology.graph().name).text : "";
}

void ProgramRecorder::setTracing(bool on) {
    control({"record", on ? "--start" : "--stop", m_fileArgument},
            on ? tr("Recording, with tracing started") : tr("Recording, with tracing stopped"));
}

void ProgramRecorder::takeSnapshot() {
    QString name;
    for (int number = 1; name.isEmpty() || fileExists(m_file.parent_path() / FilePath(name)); ++number) {
        name = QString("snapshot-%1.heddle").arg(number);
    }
    awaitSnapshot(m_file.parent_path() / FilePath(name));
    control({"snapshot", "-o", QFileInfo(m_fileArgument).path() + '/' + name, "--definition",
             isShown() ? qt(recordedNameOfGraph(m_session)) : QString(), "--running", m_fileArgument},
            tr("Recording, and waiting for a launch to save as %1").arg(name));
}

void ProgramRecorder::awaitSnapshot(const FilePath& path) {
    m_snapshot = path;
    m_snapshotChanged = changeTime(path);
}

void ProgramRecorder::followSnapshot() {
    if (!m_snapshot.empty() && changeTime(m_snapshot) != m_snapshotChanged) {
        m_status = tr("Saved %1, and the program goes on").arg(displayName(m_snapshot));
        emit stateChanged();
        emit snapshotTaken(std::exchange(m_snapshot, {}));
    }
}

void ProgramRecorder::control(const QStringList& arguments, const QString& news) {
    auto* control = new QProcess(this);
    connect(control, &QProcess::finished, this, [this, control, news](int status) {
        if (status != 0) {
            emit m_session.messages.problem(QString::fromUtf8(control->readAllStandardError()).trimmed());
        } else if (isRunning()) {
            m_status = news;
            emit stateChanged();
        }
        control->deleteLater();
    });
    control->setWorkingDirectory(m_process.workingDirectory());
    control->start(recorderProgram(m_isRemote), arguments);
}

void ProgramRecorder::stop() {
    if (!isRunning()) {
        return;
    }
    if (std::exchange(m_isStopping, true)) {
        m_process.kill();
    } else {
        m_process.terminate();
    }
    m_status = tr("Waiting for the program to end");
    emit stateChanged();
}

void ProgramRecorder::reportEnd(int status, QProcess::ExitStatus how) {
    constexpr int hostUnusable = 3;
    takeOutput();
    static const QRegularExpression complaint("heddle: ([^\\n]*?)\\.?\\n$");
    const QString hostTrouble = m_isRemote && status == hostUnusable && how == QProcess::NormalExit
                                    ? complaint.match(m_lastWords).captured(1)
                                    : QString();
    if (!hostTrouble.isEmpty() && !hostTrouble.startsWith("recorded ")) {
        finish(hostTrouble, true);
        return;
    }
    finish(m_isStopping                 ? tr("The program was stopped")
           : how == QProcess::CrashExit ? tr("The program was ended by signal %1").arg(status)
           : status != 0                ? tr("The program ended with status %1").arg(status)
                                        : tr("The program has ended"),
           !m_isStopping && status != 0);
}

void ProgramRecorder::takeOutput() {
    constexpr qsizetype maxAtOnce = 200'000;
    if (m_process.isOpen() && m_process.bytesAvailable() > 0) {
        const QString text = m_decoder(m_process.readAll().right(maxAtOnce));
        m_lastWords = (m_lastWords + text).right(2000);
        emit printed(text);
    }
}

/// Reading takes at most a quarter of the time, however large the file grows, so that it does not slow the program.
void ProgramRecorder::followFile() {
    constexpr qint64 leastPause = 700;
    if (m_session.isBusy()) {
        m_readCost += m_poll.interval();
        m_sinceRead.start();
        return;
    }
    const auto changed = changeTime(m_file);
    if (isShown() && changed != m_changed && m_sinceRead.elapsed() > std::max(leastPause, 3 * m_readCost)) {
        m_changed = changed;
        m_readCost = 0;
        m_sinceRead.start();
        m_session.files.reread();
    }
}

void ProgramRecorder::finish(const QString& status, bool isFailure) {
    m_poll.stop();
    takeOutput();
    followSnapshot();
    m_status = status;
    if (isShown() && changeTime(m_file) != m_changed) {
        m_session.files.reread();
    }
    emit stateChanged();
    if (isFailure) {
        emit m_session.messages.problem(status + '.');
        emit m_session.messages.panelRequested("output");
    }
}

} // namespace heddle::ui
