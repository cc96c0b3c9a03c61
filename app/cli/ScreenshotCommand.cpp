#include "app/cli/Input.h"
#include "app/cli/Outputs.h"
#include "app/cli/Terminal.h"
#include "ui/panels/compare/ComparePanel.h"
#include "ui/shell/ExampleCaption.h"
#include "ui/shell/MainWindow.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Theme.h"

#include <QBuffer>
#include <QDeadlineTimer>
#include <QEventLoop>
#include <QRegularExpression>
#include <QSettings>
#include <QTemporaryDir>
#include <QTimer>

#include <fmt/format.h>

namespace heddle::cli {
namespace {

constexpr QSize smallestPicture{1150, 600};
constexpr QSize largestPicture{8192, 8192};
constexpr std::chrono::seconds settleLimit{90};
constexpr std::chrono::milliseconds settlePeriod{25};

QSize parseSize(const std::string& text) {
    const auto match = QRegularExpression("^(\\d+)x(\\d+)$").match(ui::qt(text));
    const QSize size(match.captured(1).toInt(), match.captured(2).toInt());
    if (size.expandedTo(smallestPicture).boundedTo(largestPicture) != size) {
        throw CommandError(Exit::BadInput, fmt::format("--size: \"{}\" is not a size from {}x{} to {}x{}", text,
                                                       smallestPicture.width(), smallestPicture.height(),
                                                       largestPicture.width(), largestPicture.height()));
    }
    return size;
}

void settle(const ui::MainWindow& window) {
    const QDeadlineTimer deadline(settleLimit);
    const auto* compare = window.findChild<ui::ComparePanel*>();
    const auto isSettled = [&] { return window.isSettled() && !(compare && compare->isBusy()); };
    QEventLoop loop;
    do {
        QTimer::singleShot(settlePeriod, &loop, &QEventLoop::quit);
        loop.exec();
    } while (!isSettled() && !deadline.hasExpired());
    if (!isSettled()) {
        printMessage("heddle: the window was still busy when its picture was taken");
    }
}

void checkFiles(const ScreenshotOptions& options) {
    const Input& input = options.input;
    Paths inputs = filesOf(input, documentOf(openInput(input)));
    inputs.push_back(ui::recordingBeside(input.file));
    if (options.against) {
        openFile(inputs.emplace_back(*options.against));
    }
    claimOutput(options.output, inputs);
}

void selectByName(ui::Session& session, const std::string& name, const std::string& file) {
    const std::optional<ui::Selection> selection = ui::selectionNamed(session.document.graph(), name);
    if (!selection) {
        throw FileError(file, fmt::format("there is no {} called \"{}\"",
                                          name.find(':') == std::string::npos ? "node" : "edge", name));
    }
    session.selection.reveal(*selection);
}

} // namespace

void prepareForScreenshot() {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // The offscreen platform remarks on each thing that only a real screen can do.
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
        if (type == QtCriticalMsg || type == QtFatalMsg) {
            printMessage(ui::utf8(message));
        }
    });
}

Exit screenshotCommand(const ScreenshotOptions& options) {
    const QSize size = parseSize(options.size);
    // The window would only show a message about a file that it cannot read.
    const Input& input = options.input;
    checkFiles(options);
    // The picture neither depends on the user's settings nor changes them.
    const QTemporaryDir settings;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());

    ui::MainWindow window;
    ui::theme().setMode(options.theme == "light" ? ui::ThemeMode::Light : ui::ThemeMode::Dark);
    window.setFixedSize(size);
    window.show();
    window.openAll(input.file.c_str(),
                   input.dump ? Paths{*input.dump} : Paths(input.others.begin(), input.others.end()));
    settle(window);
    if (input.allowOutside) {
        window.session().document.allowFilesOutsideFolder();
    }
    if (!input.settings.empty()) {
        window.session().document.edit("Set constants",
                                       [&](Document& document, Graph& /*graph*/) { applySettings(input, document); });
    }
    if (options.graphName) {
        const Document& document = window.session().document.get();
        window.session().document.showGraph(&pickGraph(document, options.graphName, input.file) -
                                            document.graphs.data());
    }
    settle(window);
    if (options.select) {
        selectByName(window.session(), *options.select, input.file);
    }
    const std::optional<std::string> panel = options.against ? "compare" : options.panel;
    if (panel && !window.showPanel(ui::qt(*panel))) {
        throw FileError(input.file, fmt::format("the window has no \"{}\" panel for a file of this kind", *panel));
    }
    if (options.against) {
        window.findChild<ui::ComparePanel*>()->compareWithFile(options.against->c_str(), ui::Before);
    }
    settle(window);

    QBuffer png;
    window.grab().save(&png, "PNG");
    writeOutput(options.output, png.data().toStdString());
    return Exit::Fine;
}

} // namespace heddle::cli
