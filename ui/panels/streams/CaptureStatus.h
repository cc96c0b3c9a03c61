#pragma once

#include "ui/model/Runner.h"
#include "ui/panels/streams/StreamsState.h"
#include "ui/widgets/Widgets.h"

namespace heddle::ui {

/// Starts the program's runs, and says in one line what stands in their way or what they showed. A result lasts only
/// while the steps, the source and the buffers are those that gave it.
class CaptureStatus : public QWidget {
public:
    CaptureStatus(StreamsState& state, Runner& runner);

    void run(LaunchMode mode);
    /// The driver's own, if it has captured these very steps; else the prediction.
    const Graph& resultingGraph() const;

private:
    struct Inputs {
        StreamProgram program;
        std::uint64_t codeHash = 0;
        std::vector<LinkedFile> files;
        std::vector<Buffer> buffers;

        bool operator==(const Inputs&) const = default;
    };
    struct Results {
        Inputs inputs;
        std::optional<Graph> captured;
        std::map<LaunchMode, QString> times;
        QString failure;
    };
    struct Verdict {
        QIcon icon;
        QString message;
        QString reason;
    };

    Inputs currentInputs() const;
    const Results* currentResults() const { return m_results.inputs == currentInputs() ? &m_results : nullptr; }
    void takeRun(const RunPointer& run);
    const CaptureProblem* shownProblem() const;
    Verdict verdict() const;
    void follow();
    void showEvent(QShowEvent* /*event*/) override { follow(); }

    StreamsState& m_state;
    Runner& m_runner;
    QLabel* m_icon;
    QLabel* m_message;
    QLabel* m_reason;
    QPushButton* m_fix;
    QLabel* m_times;
    Results m_results;
    std::optional<LaunchMode> m_awaited;
};

} // namespace heddle::ui
