#pragma once

#include "engine/analysis/Snapshots.h"
#include "tests/support/Suite.h"
#include "tests/ui/panels/profile/ProfileDriver.h"

#include <QLabel>
#include <QLineEdit>

namespace heddle::test {

/// The window, with the steps of the manual's walk through a fusion.
class SnapshotDriver : public ProfileDriver {
public:
    const Graph& graph() { return session().document.graph(); }

    void select(const std::function<bool(const Node&)>& isWanted) {
        ui::Selection selection;
        for (const Shared<Node>& each : graph().nodes) {
            if (isWanted(*each)) {
                selection.nodes.insert(each->id);
            }
        }
        session().selection.reveal(selection);
        settle();
    }

    void selectRange(std::uint32_t first, std::uint32_t last) {
        select([&](const Node& each) { return each.saved >= first && each.saved <= last; });
    }

    /// It rounds where PyTorch's eight kernels do.
    void typeRmsNorm() {
        typeSource(
            "#include <cuda_bf16.h>\n"
            "__global__ void rmsNorm(const __nv_bfloat16* x, const __nv_bfloat16* weight, __nv_bfloat16* y, int n, "
            "float eps) {\n"
            "__shared__ float sums[32];\n"
            "x += blockIdx.x * n, y += blockIdx.x * n;\n"
            "float sum = 0;\n"
            "for (int i = threadIdx.x; i < n; i += blockDim.x) sum += float(x[i]) * float(x[i]);\n"
            "for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);\n"
            "sums[threadIdx.x / 32] = sum;\n"
            "__syncthreads();\n"
            "sum = sums[threadIdx.x % 32];\n"
            "for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);\n"
            "const float scale = rsqrtf(sum / n + eps);\n"
            "for (int i = threadIdx.x; i < n; i += blockDim.x) y[i] = weight[i] * __nv_bfloat16(float(x[i]) * scale);\n"
            "}\n");
        settle();
    }

    /// Gives the dialog's preview.
    QString replaceWithRmsNorm(const QString& numbers = "2048, 1e-6") {
        QString preview;
        answerDialog([this] { command("Replace with a kernel"); },
                     [&](QWidget& dialog) {
                         dialog.findChild<QLineEdit*>("replace.grid")->setText("8");
                         dialog.findChild<QLineEdit*>("replace.block")->setText("1024");
                         dialog.findChild<QLineEdit*>("replace.numbers")->setText(numbers);
                         preview = dialog.findChild<QLabel*>("replace.preview")->text();
                         photograph("replace", &dialog);
                         press("replace.accept");
                     });
        settle();
        return preview;
    }

    void photograph(const QString& name, QWidget* shown = nullptr) {
        if (const QString folder = qEnvironmentVariable("HEDDLE_PICTURES"); !folder.isEmpty()) {
            (shown != nullptr ? *shown : window()).grab().save(folder + "/snapshot-" + name + ".png");
        }
    }
};

} // namespace heddle::test
