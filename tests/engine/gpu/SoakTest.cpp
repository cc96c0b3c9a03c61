#include "engine/formats/heddle/DocumentFile.h"
#include "engine/gpu/Workspace.h"
#include "engine/gpu/compile/Inspect.h"
#include "tests/engine/gpu/RequireGpu.h"
#include "tests/support/Suite.h"

#include <malloc.h>

#include <thread>

namespace heddle::test {

/// It has a process to itself and keeps no history, so that all of the host's memory is the workspace's.
class SoakTest : public QObject {
    Q_OBJECT

    struct Level {
        std::int64_t device = 0;
        std::int64_t host = 0;
        std::size_t attachments = 0;
    };

    void receive(const Event& event) {
        if (const auto* failure = std::get_if<Failed>(&event)) {
            m_failure = failure->message;
        } else if (const auto* contents = std::get_if<BufferContents>(&event)) {
            m_result = contents->mean;
        }
    }

    /// Each edit gives the kernel a new buffer of 1 MiB, and launches. The last is a whole Run.
    void editAndLaunch(int edits) {
        for (int left = edits; left > 0 && m_failure.empty(); --left) {
            const BufferName name(fmt::format("buffer{}", ++m_edits));
            m_state.version.buffers = {{name, ElementType::U32, 1U << 18U}};
            std::get<Kernel>(m_state.version.graphs[0].nodes[0].edit().operation).arguments = {
                BufferArgument{{name}}, Number::integer(m_edits)};
            if (left == 1) {
                m_workspace->serve(runRequestFor(m_state, 1));
            } else {
                m_workspace->serve(ApplyRequest{runRequestFor(m_state, 1)});
                m_workspace->serve(StepRequest{step::Launch{m_state.id}});
            }
            m_mostLive = std::max(m_mostLive, m_workspace->resources().attachments().live());
        }
    }

    Level settledLevel() {
        m_workspace->releaseOldNow();
        const cuda::Attachments& attachments = m_workspace->resources().attachments();
        for (int tries = 0; tries < 3000 && attachments.live() > 1; ++tries) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            m_workspace->idle();
        }
        std::size_t free = 0;
        std::size_t total = 0;
        CU(cuMemGetInfo, &free, &total);
        const struct mallinfo2 heap = mallinfo2();
        return {static_cast<std::int64_t>(total - free), static_cast<std::int64_t>(heap.uordblks + heap.hblkhd),
                attachments.live()};
    }

    /// Never destroyed, since it would outlive the driver.
    cuda::Workspace* m_workspace =
        new cuda::Workspace({[this](const Event& event) { receive(event); }, [] { return std::string(); }});
    Executable m_state{{1}};
    std::string m_failure;
    double m_result = 0;
    int m_edits = 0;
    std::size_t m_mostLive = 0;

private slots:
    void initTestCase() {
        m_workspace->serve(DeviceRequest{});
        HEDDLE_NEEDS_GPU(QString::fromStdString(m_failure))
        m_state.version = readDocument(
            R"({"heddle": 1, "nodes": [{"id": "k", "kind": "kernel", "function": "fill", "grid": 1024, "block": 256}]})",
            "test");
        m_state.version.source =
            std::string("__global__ void fill(unsigned* out, unsigned n) { out[blockIdx.x * 256 + threadIdx.x] = n; }");
        m_state.version.facts = cuda::inspectCode({*m_state.version.source});
    }

    /// Short enough to run under compute-sanitizer.
    void replacedBuffersAreReleased() {
        editAndLaunch(300);
        QCOMPARE(m_failure.c_str(), "");
        QCOMPARE(m_result, m_edits);
        QCOMPARE(settledLevel().attachments, 1U);
    }

    void tenThousandEditsLeaveMemoryFlat() {
        editAndLaunch(500);
        const Level first = settledLevel();
        Level last;
        for (int round = 0; round < 20; ++round) {
            editAndLaunch(500);
            last = settledLevel();
            qInfo("%d edits: device %+lld KiB, host %+lld KiB, %zu live", m_edits,
                  (last.device - first.device) / 1024LL, (last.host - first.host) / 1024LL, last.attachments);
            QCOMPARE(m_failure.c_str(), "");
            QCOMPARE(m_result, m_edits);
            QCOMPARE(last.attachments, 1U);
        }
        qInfo("At most %zu attachments were live.", m_mostLive);
        QVERIFY(m_mostLive < 200);
        QVERIFY(last.device - first.device <= 4 << 20);
        QVERIFY(last.host - first.host <= 1 << 20);
    }
};

HEDDLE_TEST(SoakTest)

} // namespace heddle::test

#include "SoakTest.moc"
