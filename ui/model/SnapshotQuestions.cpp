#include "ui/model/SnapshotQuestions.h"

#include "engine/analysis/Snapshots.h"
#include "engine/model/BufferData.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {

SnapshotQuestions::SnapshotQuestions(Session& session, Runner& runner)
    : QObject(&runner), m_session(session), m_runner(runner) {
    // Queued, so that the runner has come to rest before the next question.
    connect(
        &runner, &Runner::answered, this,
        [this](const Event& event) {
            m_events.push_back(event);
            if (isBusy() && (std::holds_alternative<Done>(event) || std::holds_alternative<Failed>(event))) {
                std::exchange(m_onEnd, nullptr)();
                emit changed();
            }
        },
        Qt::QueuedConnection);
    // A question that waited behind a run is dropped with it.
    connect(
        &runner, &Runner::stateChanged, this,
        [this] {
            if (isBusy() && m_runner.isIdle() && m_events.empty()) {
                m_onEnd = nullptr;
                emit changed();
            }
        },
        Qt::QueuedConnection);
    connect(&session.document, &DocumentState::edited, this, [this] { m_isStale = true; });
    connect(&session.document, &DocumentState::opened, this, [this] {
        m_onEnd = nullptr;
        m_answer = {};
        m_inspected.reset();
        emit changed();
    });
}

Document SnapshotQuestions::shownAlone() const {
    return withOnly(m_session.document.get(), m_session.document.graph());
}

template <class Answer>
void SnapshotQuestions::send(const Document& document, DebugRequest request, std::function<void(Answer)> take) {
    if (isBusy()) {
        return;
    }
    std::vector<BufferName> whole = std::move(request.state.wholeBuffers);
    request.state = runRequestFor({.id = {1}, .version = document}, 0);
    request.state.wholeBuffers = std::move(whole);
    m_events.clear();
    m_onEnd = [this, take = std::move(take)] {
        std::vector<Event> events = std::exchange(m_events, {});
        const auto answer =
            std::ranges::find_if(events, [](const Event& event) { return std::holds_alternative<Answer>(event); });
        if (answer != events.end()) {
            take(std::get<Answer>(std::move(*answer)));
        } else if (const auto* failure = std::get_if<Failed>(&events.back())) {
            m_answer = {.message = failure->message};
        }
    };
    m_runner.debug(std::move(request));
    emit changed();
}

void SnapshotQuestions::show(DebugAnswer answer) {
    m_answer = std::move(answer);
    if (const Node* node = m_answer.node ? m_session.document.graph().find(*m_answer.node) : nullptr) {
        m_session.selection.reveal({.nodes = {node->id}});
        if (m_answer.buffer) {
            runTo(node->name);
        }
    }
}

void SnapshotQuestions::recall(DebugAnswer answer, std::shared_ptr<const NodeInspected> inspected) {
    m_answer = std::move(answer);
    m_inspected = std::move(inspected);
    m_isStale = false;
    if (const Node* node = m_inspected ? m_session.document.graph().find(m_inspected->node) : nullptr) {
        m_session.selection.reveal({.nodes = {node->id}});
    }
    emit changed();
}

void SnapshotQuestions::ask(Question question) {
    m_answer = {};
    send<DebugAnswer>(shownAlone(), {.question = question}, [this](DebugAnswer answer) { show(std::move(answer)); });
}

void SnapshotQuestions::compareWith(const FilePath& other) {
    const OpenedFile file = OpenedFile::read(other, {});
    m_answer = {};
    if (!file.document.snapshot) {
        emit m_session.messages.problem(file.error.empty() ? tr("%1 is no snapshot.").arg(displayName(other))
                                                           : qt(file.error));
        return;
    }
    // The other comes first, so that the GPU process ends with this one loaded.
    const Document theirs = withOnly(file.document, file.document.graphs.front());
    send<LaunchHashed>(theirs, {.question = Question::Hashes}, [this, theirs](const LaunchHashed& theirHashes) {
        const Document ours = shownAlone();
        send<LaunchHashed>(ours, {.question = Question::Hashes}, [=, this](const LaunchHashed& ourHashes) {
            show(firstParting({ours, ourHashes}, {theirs, theirHashes}));
        });
    });
}

void SnapshotQuestions::runTo(const NodeName& node) {
    send<NodeInspected>(shownAlone(), {.question = Question::Inspect, .node = node}, [this](NodeInspected inspected) {
        m_inspected = std::make_shared<const NodeInspected>(std::move(inspected));
        m_isStale = false;
    });
}

void SnapshotQuestions::save(const BufferName& tensor, const FilePath& path) {
    const Document document = shownAlone();
    send<NodeInspected>(
        document, {{.wholeBuffers = {tensor}}, Question::Inspect, m_inspected->node},
        [=, this](const NodeInspected& inspected) {
            const std::vector<BufferContents>& tensors = inspected.after.empty() ? inspected.before : inspected.after;
            const auto contents = std::ranges::find(tensors, tensor, &BufferContents::name);
            try {
                if (contents == tensors.end()) {
                    throw Error(fmt::format("{} no longer uses {}", inspected.node.text, tensor.text));
                }
                writeBuffer(path, *document.find(tensor), contents->bytes, m_session.files.inputFiles());
                m_answer = {.message = utf8(tr("Saved %1 as %2.").arg(qt(tensor), displayName(path)))};
            } catch (const Error& error) {
                emit m_session.messages.problem(qt(error.what()));
            }
        });
}

} // namespace heddle::ui
