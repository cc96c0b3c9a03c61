#include "engine/model/Extent.h"
#include "tests/engine/trace/Verdicts.h"
#include "tests/support/Suite.h"

using namespace heddle;
using namespace heddle::test;

namespace {

constexpr const char* takesPointer = "_Z3usePi";
constexpr const char* takesInteger = "_Z3usem";
constexpr std::uint32_t topologyChanged = 2;

/// Frees what a kernel's argument points into, and then launches it.
Script launchAfterFree(const std::string& kernel, const std::string& argument) {
    Script script;
    script.allocate(heap, mebibyte);
    const auto executable = script.instantiate({script.kernel(kernel, {}, {argument})});
    script.launch(executable);
    script.free(heap);
    script.launch(executable);
    return script;
}

} // namespace

class ProgramRulesTest : public QObject {
    Q_OBJECT

private slots:
    void claimsOfAStaleWordOnlyWhatItsTypeAllows() {
        QCOMPARE(verdictOn(launchAfterFree(takesPointer, words({heap + 16}))), "error stale-pointer n0");
        QCOMPARE(verdictOn(launchAfterFree("plain_c", words({heap}))), "warning stale-pointer n0");
        QCOMPARE(verdictOn(launchAfterFree(takesInteger, words({heap}))), "note stale-pointer n0");
        QCOMPARE(verdictOn(launchAfterFree(takesPointer, words({heap + mebibyte}))), "");

        Script inStruct = launchAfterFree("plain_c", words({3, heap}));
        QCOMPARE(verdictOn(inStruct), "note stale-pointer n0");
        QVERIFY(says(inStruct, "In launch 2") && says(inStruct, "argument 1 at byte 8"));
    }

    void blamesAFaultOnlyOnTheNodeThatNeverFinished_data() {
        QTest::addColumn<QString>("verdict");
        QTest::newRow("it was running") << "error stale-pointer n1";
        for (const char* doubt : {"untraced", "it finished", "its predecessor was running",
                                  "an eager kernel was running", "a wait succeeded"}) {
            QTest::newRow(doubt) << "note stale-pointer n1";
        }
    }
    void blamesAFaultOnlyOnTheNodeThatNeverFinished() {
        QFETCH(const QString, verdict);
        const std::string_view doubt = QTest::currentDataTag();
        Script script;
        script.isTracing = doubt != "untraced";
        script.allocate(heap, mebibyte);
        const auto executable = script.instantiate({script.kernel("a"), script.kernel("b", {0}, {words({3, heap})})});
        script.free(heap);
        if (doubt == "an eager kernel was running") {
            script.add(raw::HostCall{script.call("cuLaunchKernel"), raw::CallKind::WorkLaunch});
        }
        const std::uint32_t launch = script.launch(executable);
        if (doubt != "its predecessor was running") {
            script.span(executable, launch, 0, "a", script.now, script.now + 1);
        }
        if (doubt == "it finished") {
            script.span(executable, launch, 1, "b", script.now + 1, script.now + 2);
        }
        if (doubt == "a wait succeeded") {
            script.add(raw::HostCall{script.call("cuCtxSynchronize"), raw::CallKind::Wait});
        }
        script.fail("cuStreamSynchronize", "CUDA_ERROR_ILLEGAL_ADDRESS");
        QCOMPARE(verdictOn(script), verdict);
        QCOMPARE(says(script, "then failed with"), verdict.startsWith("error"));
    }

    void tellsTheEndOfARangeFromItsFreedNeighbour() {
        const auto verdictFor = [](const char* kernel, std::uint64_t first) {
            Script script;
            script.allocate(heap, mebibyte);
            script.allocate(heap + mebibyte, mebibyte);
            const auto executable =
                script.instantiate({script.kernel(kernel, {}, {words({first}), words({heap + mebibyte})})});
            script.free(heap + mebibyte);
            script.launch(executable);
            return verdictOn(script);
        };
        QCOMPARE(verdictFor("_Z4fillPiS_", heap + 64), "note stale-pointer n0");
        QCOMPARE(verdictFor("_Z4fillPiPKi", heap), "note stale-pointer n0");
        QCOMPARE(verdictFor("_Z4copyPKiPi", heap), "error stale-pointer n0");
        QCOMPARE(verdictFor("_Z4fillPiS_", 2 * heap), "error stale-pointer n0");
    }

    void anInputJustPastTheOutputEndsNoRange() {
        Script script;
        script.allocate(heap, mebibyte);
        script.allocate(heap + mebibyte, mebibyte);
        const auto executable =
            script.instantiate({script.kernel("_Z4copyPKiPi", {}, {words({heap + mebibyte}), words({heap})})});
        script.free(heap + mebibyte);
        script.launch(executable);
        QCOMPARE(verdictOn(script), "error stale-pointer n0");
    }

    void aContextTakesOnlyItsOwnMemoryWithIt() {
        Script script;
        script.add(
            raw::Allocated{.call = script.call("cuMemAlloc"), .address = heap, .size = {mebibyte}, .context = 1});
        const auto executable = script.instantiate({script.kernel(takesPointer, {}, {words({heap})})});
        for (const std::uint64_t context : {2, 1}) {
            script.add(raw::ContextDestroyed{script.call("cuCtxDestroy").end, 0, context});
            script.launch(executable);
            QCOMPARE(verdictOn(script), context == 1 ? "error stale-pointer n0" : "");
        }
    }

    void followsAnUpdateByTheOrderOfEdges() {
        Script script;
        script.allocate(heap, mebibyte);
        script.allocate(2 * heap, mebibyte);
        const auto use = [&](const char* name, std::uint64_t address) {
            return script.kernel(name, {0}, {words({address})});
        };
        const auto first =
            script.listing({script.kernel("a"), use("left", heap), use("right", heap), script.kernel("d", {1, 2})});
        const auto executable = script.instantiate(first);
        script.update(executable, script.listing({script.kernel("a"), use("right", 2 * heap), use("left", heap),
                                                  script.kernel("d", {2, 1})}));
        script.free(heap);
        script.launch(executable);
        QCOMPARE(verdictOn(script), "warning stale-pointer n1");
    }

    void namesTheCauseOfAFailedInstantiation() {
        Script twice;
        const auto allocating = twice.listing({allocAt(heap), freeAt(heap, {0})});
        twice.instantiate(allocating);
        refuse(twice, allocating.id, 0);
        QCOMPARE(verdictOn(twice), "error instantiate-failed");
        QVERIFY(says(twice, "already has an executable graph"));

        Script forDevice;
        const auto withHost = forDevice.listing({forDevice.kernel("a"), Script::node(Kind::Host, {0})});
        refuse(forDevice, withHost.id, 4);
        QCOMPARE(verdictOn(forDevice), "error instantiate-failed n1; error bad-launch n1");
        forDevice.instantiate(withHost);
        QCOMPARE(verdictOn(forDevice), "note instantiate-failed n1");

        Script null;
        refuse(null, {}, 0);
        QCOMPARE(verdictOn(null), "error instantiate-failed");
        QVERIFY(says(null, "no valid graph"));
    }

    void saysThatImportedMemoryIsNotRecorded() {
        Script script;
        QVERIFY(!says(script, "imported"));
        script.add(raw::MemoryImported{script.call("cuIpcOpenMemHandle")});
        QVERIFY(says(script, "imported memory with cuIpcOpenMemHandle"));
    }

    void acceptsAFreeAfterWhichTheNodeIsUpdatedOrDisabled() {
        Script script;
        script.allocate(heap, mebibyte);
        const auto graph = script.listing({script.kernel(takesPointer, {}, {words({heap})})});
        const auto updated = script.instantiate(graph);
        const auto disabled = script.instantiate(graph);
        script.launch(script.instantiate(graph));
        script.allocate(2 * heap, mebibyte);
        script.free(heap);
        script.update(updated, script.listing({script.kernel(takesPointer, {}, {words({2 * heap})})}));
        script.add(raw::NodeEnabled{script.call("disable"), disabled.id, graph.nodes[0].id, false});
        script.launch(updated);
        script.launch(disabled);
        QCOMPARE(verdictOn(script), "");
        script.free(2 * heap);
        script.launch(updated);
        QCOMPARE(verdictOn(script), "error stale-pointer n0");
    }

    void tellsARemappedRangeFromAReusedAddress() {
        for (const auto kind : {raw::AllocationKind::Mapped, raw::AllocationKind::Plain}) {
            Script script;
            script.allocate(heap, mebibyte, kind);
            const auto executable = script.instantiate({script.kernel(takesPointer, {}, {words({heap})})});
            script.free(heap);
            script.allocate(heap, mebibyte, kind);
            script.launch(executable);
            QCOMPARE(verdictOn(script), kind == raw::AllocationKind::Mapped ? "" : "warning stale-pointer n0");
        }
    }

    void acceptsAnAddressThatIsGivenAgainAfterItIsAllocatedAgain() {
        Script script;
        script.allocate(heap, mebibyte);
        const Script::Nodes nodes{script.kernel(takesPointer, {}, {words({heap})})};
        const auto executable = script.instantiate(nodes);
        script.free(heap);
        script.allocate(heap, mebibyte);
        script.update(executable, script.listing(nodes));
        script.launch(executable);
        QCOMPARE(verdictOn(script), "");
        script.free(heap);
        script.launch(executable);
        QCOMPARE(verdictOn(script), "error stale-pointer n0");
    }

    void findsATemporaryThatWasFreedBeforeInstantiation() {
        Script script;
        script.allocate(heap, mebibyte);
        script.beginCapture();
        script.endCapture();
        script.free(heap);
        script.launch(script.instantiate({script.kernel(takesPointer, {}, {words({heap})})}));
        QCOMPARE(verdictOn(script), "error stale-pointer n0");
    }

    void allowsAllocNodesThatShareAnAddressInTurn() {
        Script script;
        const auto use = [&](std::uint32_t after) { return script.kernel(takesPointer, {after}, {words({heap})}); };
        script.instantiate({allocAt(heap), use(0), freeAt(heap, {1}), allocAt(heap, {2}), use(3), freeAt(heap, {4})});
        QCOMPARE(verdictOn(script), "");
        script.instantiate({allocAt(heap), use(0), freeAt(heap, {0})});
        QCOMPARE(verdictOn(script), "error use-after-free n1 n2");
        QVERIFY(says(script, "Add an edge from n1 (use) to n2 (free)"));
    }

    void acceptsGraphMemoryThatTheProgramOrAnotherGraphFrees() {
        Script script;
        const auto maker = script.instantiate({allocAt(heap)});
        const auto taker = script.instantiate({script.kernel(takesPointer, {}, {words({heap})}), freeAt(heap, {0})});
        for (int round = 0; round < 2; ++round) {
            script.launch(maker);
            script.launch(taker);
        }
        script.launch(maker);
        script.destroy(maker);
        script.exit();
        QCOMPARE(verdictOn(script), "warning leaked-allocation n0");
        script.free(heap);
        QCOMPARE(verdictOn(script), "");
    }

    void namesTheAllocNodeOfARefusedRelaunch() {
        Script script;
        const auto executable = script.instantiate({script.kernel("a"), allocAt(heap, {0})});
        script.launch(executable);
        QCOMPARE(verdictOn(script), "");
        script.launch(executable, "CUDA_ERROR_INVALID_VALUE");
        QCOMPARE(verdictOn(script), "error unfreed-allocation n1");
    }

    void findsTheNodeThatAnUpdateInserts() {
        Script script;
        const auto executable = script.instantiate({script.kernel("a"), script.kernel("b", {0})});
        const auto offered = script.listing({script.kernel("a"), script.kernel("new", {0}), script.kernel("b", {1})});
        script.update(executable, offered, topologyChanged);
        QCOMPARE(verdictOn(script), "error update-failed n1");
        script.instantiate(offered);
        QCOMPARE(verdictOn(script), "note update-failed n1");
    }

    void tellsReorderedDependenciesFromOtherOnes() {
        for (const bool reordered : {true, false}) {
            Script script;
            const auto graph = [&](const std::vector<std::uint32_t>& last) {
                return script.listing(
                    {script.kernel("a"), script.kernel("b", {0}), script.kernel("c"), script.kernel("d", last)});
            };
            const auto executable = script.instantiate(graph({1, 2}));
            script.update(executable, graph({2, reordered ? 1U : 0U}), topologyChanged);
            QCOMPARE(verdictOn(script), "error update-failed n3");
            QCOMPARE(says(script, "only the order"), reordered);
        }
    }

    void blamesTheFirstCallThatBrokeACapture() {
        Script script;
        script.beginCapture();
        script.thread = 11;
        script.fail("cuMemAlloc", "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED");
        script.thread = 10;
        script.fail("cuLaunchKernel", "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED", true);
        script.endCapture("CUDA_ERROR_STREAM_CAPTURE_INVALIDATED");
        QCOMPARE(verdictOn(script), "error capture-invalidated");
        QVERIFY(says(script, "cuMemAlloc on thread 11"));
    }

    void tellsEscapedWorkFromUnrelatedWork() {
        const auto beside = [](std::uint32_t thread, std::uint64_t address) {
            Script script;
            script.allocate(heap, mebibyte);
            script.allocate(2 * heap, mebibyte);
            script.beginCapture();
            script.thread = thread;
            script.launchBeside(takesPointer, {words({address})});
            script.thread = 10;
            script.endCapture();
            script.instantiate({script.kernel(takesPointer, {}, {words({heap})})});
            return verdictOn(script);
        };
        QCOMPARE(beside(10, heap + 4), "warning escaped-capture n0");
        QCOMPARE(beside(11, heap + 4), "note escaped-capture n0");
        QCOMPARE(beside(11, 2 * heap), "note escaped-capture");
    }

    void tellsAPileFromACache() {
        Script script;
        std::vector<Script::Executable> executables;
        executables.reserve(60);
        for (int size = 0; size < 60; ++size) {
            executables.push_back(script.instantiate({script.kernel("a")}));
            script.launch(executables.back());
        }
        QCOMPARE(verdictOn(script), "warning executables-pile-up n0");
        script.launch(executables[3]);
        QCOMPARE(verdictOn(script), "note graph-churn");

        Script tidy;
        for (int size = 0; size < 200; ++size) {
            const auto executable = tidy.instantiate({tidy.kernel("a")});
            tidy.launch(executable);
            tidy.destroy(executable);
        }
        QCOMPARE(verdictOn(tidy), "note graph-churn");
    }

    void saysWhenAWaitWasNotChecked() {
        Script script;
        script.allocate(heap, mebibyte);
        Script::Nodes nodes{script.kernel("a", {}, {words({heap})}), script.kernel("b", {0}, {words({heap + 8})})};
        nodes[1].dependencies[0] = {0, 1, 1};
        script.instantiate(nodes);
        script.add(raw::KernelCode{"b", std::nullopt, "cuobjdump was not found"});
        QCOMPARE(verdictOn(script), "");
        QVERIFY(says(script, "waits for n0 (a) is not checked") && says(script, "cuobjdump was not found"));
        script.add(raw::KernelCode{"b", false});
        QCOMPARE(verdictOn(script), "error pdl-without-wait n1 n0");
    }

    void nodesNameTheBuffersThatTheirAddressesLieIn() {
        Script script;
        script.allocate(2 * heap, 4 * mebibyte);
        const raw::MemsetParams set{{heap + 64, raw::MemoryKind::Device}, 0, 4, 10};
        const raw::MemcpyParams copy{{heap, raw::MemoryKind::Device}, {2 * heap + 8, raw::MemoryKind::Device}, {32}};
        script.instantiate({allocAt(heap), Script::node(Kind::Memset, {0}, set), Script::node(Kind::Memcpy, {1}, copy),
                            script.kernel(takesPointer, {2}, {words({2 * heap + 16})}), freeAt(heap, {3})});
        const auto trace = traceOf(script);
        const Topology& topology = trace->graphs.at(0).topology;
        const Buffer* own = trace->document.find(topology.node(0).as<Alloc>()->buffer);
        QVERIFY(own != nullptr && own->memory == MemoryKind::Graph && own->size() == Bytes{mebibyte});
        QVERIFY(topology.node(4).as<Free>()->buffer == own->name);
        QVERIFY(extentOf(*topology.node(1).as<Memset>(), trace->document) == (Extent{{64}, {40}, 1, {40}}));
        QVERIFY(extentsOf(*topology.node(2).as<Memcpy>(), trace->document)->to == (Extent{{8}, {32}, 1, {32}}));
        const auto& word = std::get<RawArgument>(topology.node(3).as<Kernel>()->arguments.at(0)).pointers.at(0);
        QVERIFY(word.target.offset == 16 && word.certainty == Certainty::Declared);
        QVERIFY(trace->document.find(word.target.buffer)->size() == Bytes{4 * mebibyte});
        QCOMPARE(verdictOn(script), "");
    }

    void claimsOfAnUnorderedUseOnlyWhatItsTypeAllows() {
        const auto verdictFor = [](const char* kernel, const std::vector<std::uint32_t>& after) {
            Script script;
            script.instantiate({allocAt(heap), script.kernel(kernel, after, {words({heap})}), freeAt(heap, {0, 1})});
            return verdictOn(script);
        };
        QCOMPARE(verdictFor(takesPointer, {0}), "");
        QCOMPARE(verdictFor(takesPointer, {}), "error use-before-alloc n1 n0");
        QCOMPARE(verdictFor(takesInteger, {}), "note use-before-alloc n1 n0");
    }

    void findsACopyToUnrecordedMemoryThatRacesTheFree() {
        Script script;
        const raw::MemcpyParams copy{{heap, raw::MemoryKind::Device}, {3 * heap, raw::MemoryKind::Pinned}, {32}};
        script.instantiate({allocAt(heap), Script::node(Kind::Memcpy, {0}, copy), freeAt(heap, {0})});
        QCOMPARE(verdictOn(script), "error use-after-free n1 n2");
    }

    void claimsNoRaceBetweenKernelsThatShareABlock() {
        Script script;
        script.allocate(heap, mebibyte);
        script.instantiate(
            {script.kernel(takesPointer, {}, {words({heap})}), script.kernel(takesPointer, {}, {words({heap + 512})})});
        QCOMPARE(verdictOn(script), "");
        QVERIFY(says(script, "checked for a race only at the addresses that it is given"));
    }

    void findsARedundantEdge() {
        Script script;
        script.instantiate(
            {Script::node(Kind::Host, {}), Script::node(Kind::Host, {0}), Script::node(Kind::Host, {0, 1})});
        QCOMPARE(verdictOn(script), "note redundant-edge n0 n2");
    }

    void findsACycle() {
        Script script;
        script.instantiate({script.kernel("a", {1}), script.kernel("b", {0})});
        QCOMPARE(verdictOn(script), "error cycle n0 n1");
    }
};

HEDDLE_TEST(ProgramRulesTest)
#include "ProgramRulesTest.moc"
