#pragma once

#include "tests/ui/inspector/Bench.h"
#include "ui/model/Runner.h"

namespace heddle::test {

/// What a panel needs of a window, on a machine with no GPU.
struct Workplace {
    ui::Session session;
    ui::Compiler compiler{session.document};
    ui::Runner runner{session, compiler};

    Workplace() { qputenv("CUDA_VISIBLE_DEVICES", "-1"); }

    void open(const QString& example) {
        session.files.open(resourcePath("examples/" + example));
        await([this] { return !session.isBusy(); });
    }

    void learnThatThereIsNoGpu() {
        runner.probe();
        await([this] { return runner.isIdle(); });
    }

    static void await(const std::function<bool()>& condition) {
        require(QTest::qWaitFor(condition, 60'000), "It never came to rest");
    }
};

} // namespace heddle::test
