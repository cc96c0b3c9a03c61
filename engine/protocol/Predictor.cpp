#include "engine/protocol/Predictor.h"

#include "engine/formats/heddle/DocumentFile.h"
#include "engine/predict/History.h"
#include "engine/predict/PredictedExecutable.h"
#include "engine/protocol/ExecutableTable.h"

namespace heddle {

class Predictor::Model {
public:
    /// Does the work, and then releases the attachments that have no owner left.
    std::vector<JournalEntry> journalOf(const std::function<void()>& work) {
        work();
        std::vector<JournalEntry> noted = m_journal.take();
        for (JournalEntry& entry : noted) {
            m_now += std::holds_alternative<StepTaken>(entry.what) ? std::chrono::seconds(1) : Nanoseconds{};
            entry.time = m_now;
        }
        std::vector<JournalEntry> entries;
        for (std::size_t at = 0; at < noted.size(); ++at) {
            m_history.add(noted[at]);
            entries.push_back(noted[at]);
            if (const auto* made = std::get_if<AttachmentMade>(&noted[at].what)) {
                m_live.insert(made->id);
            }
            if (at + 1 == noted.size() || noted[at + 1].time != noted[at].time) {
                releaseUnheld(noted[at].time, entries);
            }
        }
        return entries;
    }

    void handle(const ApplyRequest& request) {
        Document document = readDocument(request.state.document, "the request");
        document.linked.files = request.state.files;
        const ExecutableId id = request.state.executable;
        PredictedExecutable& executable = m_table.executables.try_emplace(id, m_journal, id).first->second;
        executable.follow(document, {request.state.disabled.begin(), request.state.disabled.end()});
    }

    void handle(const DestroyRequest& request) { m_table.destroy(request.executable); }

    void handle(const StepRequest& request) {
        std::visit([this](const auto& step) { this->handle(step); }, request.step);
    }

    void handle(const step::Launch& launch) {
        const OwnerId executable = m_table.launchable(launch.executable).owner();
        m_journal.step(StepKind::Launch, labelOfLaunches(++m_launches, 1), launch.executable);
        OwnerMade made{{}, OwnerKind::Launch, nameOfLaunches(m_launches, 1), launch.executable, executable};
        made.id = m_journal.ownerMade(made);
        m_inFlight.push_back(made);
        if (!launch.hold && m_inFlight.size() == 1) {
            endLaunches();
        }
    }

    void handle(const step::LetGo& /*letGo*/) {
        if (m_inFlight.empty()) {
            throw Error("No launch is being held.");
        }
        m_journal.step(StepKind::LetGo, "let go");
        endLaunches();
    }

    void handle(const step::Clone& clone) { m_table.clone(clone.executable); }
    void handle(const step::Destroy& destroy) { m_table.destroy(destroy.owner); }

    void handle(const step::SetAutoRelease& autoRelease) { m_autoRelease = autoRelease.on; }

    void handle(const auto& /*other*/) { throw Error("That request needs a GPU."); }

    void releaseOld() {
        for (auto& [id, executable] : m_table.executables) {
            if (m_autoRelease) {
                executable.releaseOld();
            }
        }
    }

private:
    void endLaunches() {
        for (const OwnerMade& launch : std::exchange(m_inFlight, {})) {
            m_journal.step(StepKind::LaunchEnd, fmt::format("launch {} ends", launch.name), launch.executable);
            m_journal.note(OwnerEnded{launch.id});
        }
    }

    void releaseUnheld(Nanoseconds time, std::vector<JournalEntry>& entries) {
        std::erase_if(m_live, [&](AttachmentId id) {
            if (!m_history.ownersOf(id).empty()) {
                return false;
            }
            entries.push_back({time, Released{id}});
            return true;
        });
    }

    Journal m_journal{[] { return Nanoseconds{}; }};
    Nanoseconds m_now{};
    History m_history;
    std::set<AttachmentId> m_live;
    ExecutableTable<PredictedExecutable> m_table{m_journal};
    std::vector<OwnerMade> m_inFlight;
    std::uint32_t m_launches = 0;
    bool m_autoRelease = true;
};

Predictor::Predictor() : m_model(std::make_unique<Model>()) {}

Predictor::~Predictor() = default;

std::vector<JournalEntry> Predictor::serve(const Request& request) {
    return m_model->journalOf([&] { std::visit([&](const auto& kind) { m_model->handle(kind); }, request); });
}

std::vector<JournalEntry> Predictor::idle() {
    return m_model->journalOf([&] { m_model->releaseOld(); });
}

} // namespace heddle
