#include "engine/model/Edits.h"
#include "engine/protocol/Predictor.h"
#include "tests/engine/gpu/Bench.h"
#include "tests/support/Suite.h"

#include <random>
#include <ranges>
#include <thread>

namespace heddle::test {
namespace {

/// Takes one seed's steps on the GPU and in a Predictor.
class Sequence {
public:
    explicit Sequence(std::uint32_t seed) : m_random(seed) {
        static const Document document = documentWith(R"("nodes": [
            {"id": "k", "kind": "kernel", "function": "append", "grid": 1, "block": 1, "args": ["a", 1]},
            {"id": "mark", "kind": "event_record", "event": "e"},
            {"id": "call", "kind": "host", "action": "add", "buffer": "host", "value": 1},
            {"id": "sub", "kind": "child", "bodies": [{"nodes": [{"id": "set", "kind": "memset", "buffer": "b", "value": 1}]}]}],
            "edges": [{"from": "k", "to": "mark"}, {"from": "mark", "to": "call"}, {"from": "k", "to": "sub"}])");
        for (Executable& state : m_states) {
            state = {freshId(), {}, document};
        }
    }

    /// Where the real owners differ from the predicted ones; empty if nowhere.
    std::string play() {
        both(ApplyRequest{runRequestFor(m_states[0], 0)});
        for (int count = 0; count < 16; ++count) {
            takeStep(m_states[below(4) / 3]);
            if (holdings(history(), m_firstAttachment) != holdings(m_predicted, {})) {
                return fmt::format("after step {}: {} against {}", count, holdings(history(), m_firstAttachment),
                                   holdings(m_predicted, {}));
            }
        }
        return {};
    }

    bool endsWithAllReleased() {
        for (const OwnerId owner : destroyable(history(), m_firstOwner)) {
            take(step::Destroy{owner});
        }
        if (history().hasLaunchInFlight()) {
            letGo();
        }
        for (const Executable& state : m_states) {
            serve(DestroyRequest{state.id});
        }
        return idleUntil([&] {
            return std::all_of(history().attachments().upper_bound(m_firstAttachment), history().attachments().end(),
                               [](const auto& row) { return row.second.released.has_value(); });
        });
    }

private:
    template <class Map>
    static Map::key_type lastOf(const Map& map) {
        return map.empty() ? typename Map::key_type{} : map.rbegin()->first;
    }

    static std::string holdings(const History& of, AttachmentId after) {
        std::vector<std::string> rows;
        for (auto row = of.attachments().upper_bound(after); row != of.attachments().end(); ++row) {
            std::multiset<std::string_view> kinds;
            for (const OwnerId owner : of.ownersOf(row->first)) {
                kinds.insert(spell(of.owners().at(owner).made.kind));
            }
            rows.push_back(fmt::format("{}({})", row->second.made.node.text, fmt::join(kinds, ",")));
        }
        std::ranges::sort(rows);
        return fmt::to_string(fmt::join(rows, " "));
    }

    static std::vector<OwnerId> destroyable(const History& of, OwnerId after) {
        std::vector<OwnerId> owners;
        for (auto row = of.owners().upper_bound(after); row != of.owners().end(); ++row) {
            const OwnerKind kind = row->second.made.kind;
            if (!row->second.end && kind != OwnerKind::Launch && kind != OwnerKind::ChildCopy) {
                owners.push_back(row->first);
            }
        }
        return owners;
    }

    std::uint32_t below(std::size_t bound) { return m_random() % bound; }

    void predict(const std::vector<JournalEntry>& journalEntries) {
        for (const JournalEntry& journalEntry : journalEntries) {
            m_predicted.add(journalEntry);
        }
    }

    void both(const Request& request) { both(request, request); }
    void both(const Request& real, const Request& predicted) {
        std::string expected;
        try {
            predict(m_predictor.serve(predicted));
        } catch (const Error& error) {
            expected = error.what();
        }
        if (const std::string refusal = serve(real).failure.value_or(Failed{}).message; refusal != expected) {
            throw Error(fmt::format("The GPU says \"{}\", and the prediction \"{}\".", refusal, expected));
        }
    }

    /// A release that comes too early needs a moment to show.
    void letGo() {
        std::this_thread::sleep_for(std::chrono::microseconds(500));
        both(StepRequest{step::LetGo{}});
    }

    void edit(Executable& state) {
        Graph& graph = state.version.graphs.front();
        const auto operation = [&](const char* name) -> Operation& {
            return editNode(graph, graph.find(NodeName(name))->id).operation;
        };
        const Number value = Number::integer(2 + below(1000));
        switch (below(7)) {
        case 0:
            std::get<Kernel>(operation("k")).arguments = {BufferArgument{{BufferName(below(2) == 0 ? "a" : "c")}},
                                                          value};
            break;
        case 1:
            std::get<Host>(operation("call")).value = value;
            break;
        case 2:
            std::get<Memset>(operation("set")).value = value;
            break;
        case 3:
            std::get<Kernel>(operation("k")).priority = -static_cast<int>(below(3));
            state.overrides.erase(NodeName("k"));
            break;
        case 4:
            std::get<Kernel>(state.overrides[NodeName("k")] = operation("k")).arguments[1] = value;
            break;
        case 5:
            state.overrides.clear();
            break;
        default:
            if (const Node* extra = graph.find(NodeName("extra"))) {
                removeNodes(graph, {extra->id});
            } else {
                addNode(graph, {{}, NodeName("extra"), Memcpy{{BufferName("b")}, {BufferName("c")}}});
            }
        }
        both(ApplyRequest{runRequestFor(state, 0)});
    }

    void takeStep(Executable& state) {
        const std::uint32_t choice = below(12);
        if (choice < 5) {
            edit(state);
        } else if (choice < 7) {
            both(StepRequest{step::Launch{state.id, below(3) > 0}});
        } else if (choice == 7) {
            letGo();
        } else if (choice == 8) {
            both(StepRequest{step::Clone{state.id}});
        } else if (choice == 9) {
            workspace().releaseOldNow();
            serve(DeviceRequest{});
            predict(m_predictor.idle());
        } else if (const auto owners = destroyable(history(), m_firstOwner); !owners.empty()) {
            const std::size_t which = below(owners.size());
            both(StepRequest{step::Destroy{owners[which]}},
                 StepRequest{step::Destroy{destroyable(m_predicted, {}).at(which)}});
        }
    }

    std::mt19937 m_random;
    std::array<Executable, 2> m_states;
    Predictor m_predictor;
    History m_predicted;
    AttachmentId m_firstAttachment = lastOf(history().attachments());
    OwnerId m_firstOwner = lastOf(history().owners());
};

std::string latestSteps() {
    std::string text;
    for (const JournalEntry& journalEntry :
         history().journalEntries() | std::views::reverse | std::views::take(150) | std::views::reverse) {
        if (const auto* step = std::get_if<StepTaken>(&journalEntry.what)) {
            text += fmt::format("{} {} of {}\n", journalEntry.time.count(), step->label, step->executable.value);
        } else if (const auto* released = std::get_if<Released>(&journalEntry.what)) {
            const AttachmentMade& made = history().attachments().at(released->attachment).made;
            text +=
                fmt::format("{} released {}, version {}\n", journalEntry.time.count(), made.node.text, made.version);
        }
    }
    return text;
}

} // namespace

class RandomLifetimeTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        HEDDLE_NEEDS_GPU(whyNoGpu())
        take(step::SetAutoRelease{false});
        // Keeps the module loaded, since each sequence would otherwise compile it again.
        apply(
            {freshId(),
             {},
             documentWith(
                 R"("nodes": [{"id": "k", "kind": "kernel", "function": "twice", "grid": 1, "block": 1, "args": ["a"]}])")});
    }

    void nothingIsReleasedWhileHeldAndAllInTheEnd_data() {
        QTest::addColumn<int>("first");
        for (int first = 0; first < 1000; first += 100) {
            QTest::addRow("%d", first) << first;
        }
    }

    void nothingIsReleasedWhileHeldAndAllInTheEnd() {
        QFETCH(const int, first);
        for (int seed = first; seed < first + 100; ++seed) {
            try {
                Sequence sequence(seed);
                const std::string difference = sequence.play();
                QVERIFY2(sequence.endsWithAllReleased(), qPrintable(QString("seed %1").arg(seed)));
                QVERIFY2(difference.empty(), qPrintable(QString("seed %1, %2").arg(seed).arg(difference.c_str())));
            } catch (const Error& error) {
                throw Error(fmt::format("Seed {}: {}\n{}", seed, error.what(), latestSteps()));
            }
        }
    }

    void cleanupTestCase() {
        if (workspace().isOpen()) {
            take(step::SetAutoRelease{true});
            qInfo("%zu attachments, %zu holders", history().attachments().size(), history().owners().size());
        }
    }
};

HEDDLE_TEST(RandomLifetimeTest)

} // namespace heddle::test

#include "RandomLifetimeTest.moc"
