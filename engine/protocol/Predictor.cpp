#include "engine/protocol/Predictor.h"

#include "engine/base/Error.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/predict/History.h"
#include "engine/predict/PredictedExecutable.h"

namespace heddle {

class Predictor::Model {
public:
    /// Does the work, and then releases the attachments that have no owner left.
    std::vector<JournalEntry> journalOf(const std::function<void()>& work) {
        work();
        std::vector<JournalEntry> journalEntries = m_journal.take();
        for (JournalEntry& journalEntry : journalEntries) {
            m_now += std::holds_alternative<StepTaken>(journalEntry.what) ? std::chrono::seconds(1) : Nanoseconds{};
            journalEntry.time = m_now;
        }
        std::vector<JournalEntry> told;
        for (std::size_t at = 0; at < journalEntries.size(); ++at) {
            m_history.add(journalEntries[at]);
            told.push_back(journalEntries[at]);
            if (const auto* made = std::get_if<AttachmentMade>(&journalEntries[at].what)) {
                m_live.insert(made->id);
            }
            if (at + 1 == journalEntries.size() || journalEntries[at + 1].time != journalEntries[at].time) {
                releaseUnheld(journalEntries[at].time, told);
            }
        }
        return told;
    }

    void handle(const ApplyRequest& request) {
        Document document = readDocument(request.state.document, "the request");
        document.linked.files = request.state.files;
        const ExecutableId id = request.state.executable;
        m_executables.try_emplace(id, m_journal, id).first->second.follow(document);
    }

    void handle(const DestroyRequest& request) {
        if (m_executables.contains(request.executable)) {
            m_journal.step(StepKind::Destroy, "destroy graph and executable graph", request.executable);
            m_executables.erase(request.executable);
        }
    }

    void handle(const StepRequest& request) {
        std::visit([this](const auto& step) { this->handle(step); }, request.step);
    }

    void handle(const step::Launch& launch) {
        const OwnerId executable = known(launch.executable).owner();
        if (!executable) {
            throw Error("That executable graph has been destroyed. Run instantiates it again.");
        }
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

    void handle(const step::Clone& clone) {
        const PredictedExecutable& executable = known(clone.executable);
        if (!executable.graphOwner()) {
            throw Error("That graph has been destroyed. Run builds it again.");
        }
        if (const auto obstacle = whyNotClone(executable.defined())) {
            throw Error(*obstacle);
        }
        m_journal.step(StepKind::Clone, "clone", clone.executable);
        const std::string name = std::to_string(++m_clonesMade);
        const OwnerId id = m_journal.ownerMade({{}, OwnerKind::Clone, name, clone.executable});
        m_journal.note(HoldsCopied{executable.graphOwner(), id});
        m_clones[id] = name;
    }

    void handle(const step::Destroy& destroy) {
        if (const auto clone = m_clones.extract(destroy.owner)) {
            m_journal.step(StepKind::Destroy, "destroy clone " + clone.mapped());
            m_journal.note(OwnerEnded{destroy.owner});
            return;
        }
        for (auto& [id, executable] : m_executables) {
            if (destroy.owner && executable.destroy(destroy.owner)) {
                return;
            }
        }
        throw Error("Only a graph, a clone or an executable graph that still exists can be destroyed.");
    }

    void handle(const step::SetAutoRelease& autoRelease) { m_autoRelease = autoRelease.on; }

    void handle(const auto& /*other*/) { throw Error("That request needs a GPU."); }

    void releaseOld() {
        for (auto& [id, executable] : m_executables) {
            if (m_autoRelease) {
                executable.releaseOld();
            }
        }
    }

private:
    const PredictedExecutable& known(ExecutableId id) const {
        if (!m_executables.contains(id)) {
            throw Error("That executable graph does not exist yet. Run the graph first.");
        }
        return m_executables.at(id);
    }

    void endLaunches() {
        for (const OwnerMade& launch : std::exchange(m_inFlight, {})) {
            m_journal.step(StepKind::LaunchEnd, fmt::format("launch {} ends", launch.name), launch.executable);
            m_journal.note(OwnerEnded{launch.id});
        }
    }

    void releaseUnheld(Nanoseconds time, std::vector<JournalEntry>& told) {
        std::erase_if(m_live, [&](AttachmentId id) {
            if (!m_history.ownersOf(id).empty()) {
                return false;
            }
            told.push_back({time, Released{id}});
            return true;
        });
    }

    Journal m_journal{[] { return Nanoseconds{}; }};
    Nanoseconds m_now{};
    History m_history;
    std::set<AttachmentId> m_live;
    std::map<ExecutableId, PredictedExecutable> m_executables;
    std::map<OwnerId, std::string> m_clones;
    std::vector<OwnerMade> m_inFlight;
    std::uint32_t m_launches = 0;
    std::uint32_t m_clonesMade = 0;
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
