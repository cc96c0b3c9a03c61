#include "engine/formats/heddle/DocumentFile.h"
#include "engine/gpu/measure/SpanMatcher.h"
#include "tests/engine/gpu/Bench.h"
#include "tests/engine/gpu/RandomGraph.h"
#include "tests/support/Suite.h"

namespace heddle::test {
namespace {

/// Words from the planner's reasons for passing over an update that the driver misapplies, or accepts only at times.
constexpr std::array excuses{"another cluster size", "pairs leaf nodes", "to another kind of memory",
                             "gets new addresses",   "a memset's size",  "a disabled memset"};

cuda::RevisionPointer revisionOfRun(const Run& run) {
    return std::make_shared<cuda::Revision>(cuda::Revision{run.document, run.topology});
}

/// Whether the driver accepts the update method one step cheaper than the one that `after` took. It may still misapply
/// it.
bool acceptsCheaperMethod(const Run& before, const Run& after) {
    cuda::Resources& resources = workspace().resources();
    const cuda::DriverGraph old(resources, revisionOfRun(before), before.topology.order());
    CUgraphExec raw = nullptr;
    CU(cuGraphInstantiate, &raw, old.handle(),
       before.topology.graph().flags.nodePriority ? CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY : 0);
    const cuda::Owned<CUgraphExec> executable(raw);
    if (after.update->method == UpdateMethod::Instantiate) {
        const cuda::DriverGraph next(resources, revisionOfRun(after), after.topology.order());
        CUgraphExecUpdateResultInfo info{};
        return before.topology.graph().flags == after.topology.graph().flags &&
               CU_RAW(cuGraphExecUpdate)(raw, next.handle(), &info) == CUDA_SUCCESS;
    }
    const Plan plan = planUpdate({before.document, before.topology}, {after.document, after.topology});
    return std::ranges::all_of(plan.changed, [&](NodeIndex index) {
        const Node& node = after.topology.node(index);
        const auto* kernel = node.as<Kernel>();
        if (kernel != nullptr &&
            kernel->priority != before.topology.node(*plan.previous[index]).as<Kernel>()->priority) {
            return false;
        }
        cuda::NodeParams params(resources, after.document, old.bindings(), node);
        return node.kind() != Kind::Conditional &&
               CU_RAW(cuGraphExecNodeSetParams)(raw, old.handleOf(*plan.previous[index]), &params.raw()) ==
                   CUDA_SUCCESS;
    });
}

std::string faultOfSpans(const Run& run) {
    if (qEnvironmentVariableIsSet("HEDDLE_NO_CUPTI")) {
        return {};
    }
    if (std::ranges::any_of(launchesOf(run), cuda::hasUntiedSpan)) {
        return "A span is tied to no node. " + (run.log.empty() ? "" : run.log.back().text);
    }
    for (const NodeIndex index : run.topology.members({})) {
        const Node& node = run.topology.node(index);
        const bool runs = node.kind() == Kind::Kernel && std::ranges::count(run.started.disabled, node.name) == 0;
        if (runs && std::ranges::count(run.launch(0).spans, index, &Span::node) != 1) {
            return fmt::format("{} has {} spans, and {} records were dropped.", node.name.text,
                               std::ranges::count(run.launch(0).spans, index, &Span::node), run.droppedRecords);
        }
    }
    return {};
}

std::string differenceFrom(const Run& live, const Run& fresh) {
    for (const BufferContents& expected : fresh.buffers) {
        if (live.find(expected.name)->hash != expected.hash) {
            return fmt::format("After the update method {}, the live executable computes another {}",
                               spell(live.update->method), expected.name.text);
        }
    }
    if (live.update->method != live.update->planned) {
        return "The planned update method was not taken: " + live.update->reasons.front().message;
    }
    for (const Run* run : {&fresh, &live}) {
        if (const std::string fault = faultOfSpans(*run); !fault.empty()) {
            return fmt::format("In the {} executable: {}", run == &live ? "live" : "fresh", fault);
        }
    }
    const std::string mismatch = topologyMismatch(workspace().executable(live.started.executable).driverGraph());
    return mismatch.empty() ? "" : "The driver disagrees about " + mismatch;
}

} // namespace

class RandomEditTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { HEDDLE_NEEDS_GPU(whyNoGpu()) }

    void aLiveExecutableMatchesAFreshOneAfterEveryEdit_data() {
        QTest::addColumn<int>("seed");
        const int first = qEnvironmentVariableIntValue("HEDDLE_SEED");
        for (int seed = first; seed < first + 41; ++seed) {
            QTest::addRow("%d", seed) << seed;
        }
    }

    void aLiveExecutableMatchesAFreshOneAfterEveryEdit() {
        QFETCH(const int, seed);
        RandomGraph random(seed);
        const ExecutableId id = freshId();
        const std::size_t liveBefore = workspace().resources().attachments().live();
        RunPointer before;
        int faults = 0;
        for (int step = 0; step <= 50; ++step) {
            const Executable previous = random.state();
            const std::string edit = step == 0 ? "start" : random.edit();
            Executable state = random.state();
            if (step % 2 == 0) {
                workspace().releaseOldNow();
            }
            state.id = id;
            m_step = step;
            const std::string fault = followAndCompare(state, before);
            if (!fault.empty()) {
                qWarning("Edit %d, %s: %s", step, edit.c_str(), fault.c_str());
                keepForReplay(previous, QString("%1-%2").arg(seed).arg(step - 1));
                keepForReplay(state, QString("%1-%2").arg(seed).arg(step));
                serve(DestroyRequest{id});
                before = tryRun(state).run;
                ++faults;
            }
            m_counts["edits"] += step == 0 ? 0 : 1;
        }
        serve(DestroyRequest{id});
        QCOMPARE(faults, 0);
        QVERIFY(idleUntil([&] { return workspace().resources().attachments().live() <= liveBefore; }));
    }

    /// This comes last, so that the edits meet a driver that has seen only what Heddle asks of it.
    void noUpdateIsDearerThanTheDriverNeeds() {
        std::set<std::shared_ptr<cuda::Module>> loaded;
        QStringList needless;
        for (const auto& [before, after] : m_dearEdits) {
            loaded.merge(workspace().resources().modules(*revisionOfRun(*after)));
            if (acceptsCheaperMethod(*before, *after)) {
                const std::string& message = after->update->reasons.front().message;
                const auto* excuse = std::ranges::find_if(
                    excuses, [&](const char* words) { return message.find(words) != std::string::npos; });
                if (excuse != excuses.end()) {
                    ++m_counts[fmt::format("dearer than the driver accepts: {}", *excuse)];
                } else {
                    needless << QString::fromStdString(message).section(": ", -1);
                }
            }
            workspace().idle();
        }
        needless.removeDuplicates();
        QVERIFY2(needless.isEmpty(), qPrintable(needless.join('\n')));
    }

    void cleanupTestCase() {
        for (const auto& [what, count] : m_counts) {
            qInfo("%6d %s", count, what.c_str());
        }
    }

private:
    std::string followAndCompare(Executable state, RunPointer& before) {
        const Outcome live = tryRun(state);
        state.id = freshId();
        const Outcome fresh = tryRun(state, 2);
        serve(DestroyRequest{state.id});
        if (live.failure || fresh.failure) {
            if (const Failed& first = *(live.failure ? live : fresh).failure; first.kind == FailureKind::Fault) {
                keepForReplay(state, QTest::currentDataTag());
                throw Error(fmt::format("Edit {}: the {} executable faulted. {}", m_step,
                                        live.failure ? "live" : "fresh", first.message));
            }
            return fresh.failure ? "The rules passed it, but: " + fresh.failure->message : live.failure->message;
        }
        if (before) {
            count(before, live.run);
        }
        before = live.run;
        return differenceFrom(*live.run, *fresh.run);
    }

    void count(const RunPointer& before, const RunPointer& after) {
        const Updated& update = *after->update;
        ++m_counts[fmt::format("update method {}", spell(update.method))];
        m_counts["definitions rebuilt"] += update.graphChange == GraphChange::Rebuilt ? 1 : 0;
        for (const auto kind : spellings(Kind{})) {
            m_counts[fmt::format("graphs with {}", kind)] += after->topology.contains(*parseEnum<Kind>(kind)) ? 1 : 0;
        }
        if (update.method >= UpdateMethod::Graph) {
            m_dearEdits.emplace_back(before, after);
        }
    }

    static void keepForReplay(const Executable& state, const QString& name) {
        QFile file(qEnvironmentVariable("HEDDLE_FAILURES", QDir::tempPath()) + "/random-" + name + ".heddle");
        if (file.open(QIODevice::WriteOnly)) {
            file.write(runRequestFor(state, 1).document.c_str());
        }
    }

    std::map<std::string, int> m_counts;
    std::vector<std::pair<RunPointer, RunPointer>> m_dearEdits;
    int m_step = 0;
};

HEDDLE_TEST(RandomEditTest)

} // namespace heddle::test

#include "RandomEditTest.moc"
