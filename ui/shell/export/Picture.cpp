#include "ui/shell/export/Picture.h"

#include "engine/base/Error.h"
#include "ui/canvas/Drawing.h"
#include "ui/canvas/ScenePainter.h"
#include "ui/canvas/Wording.h"
#include "ui/widgets/Text.h"

#include <QApplication>
#include <QBuffer>
#include <QEventLoop>
#include <QRegularExpression>
#include <QSvgGenerator>

#include <cmath>
#include <ranges>

namespace heddle::ui {
namespace {

constexpr double pictureMargin = 32;
constexpr double captionHeight = 20;
constexpr double captionGap = 18;
constexpr double leastPictureWidth = 480;
constexpr double leastSectionWidth = 200;

} // namespace

Picture::Picture(const ExportJob& job) : m_title(displayName(job.paths.document.stem())) {
    // A recording has its own copies of the linked files.
    const bool isAsRecorded = job.run && job.run->trace->document == job.document;
    m_session.reset(job.trace      ? job.trace
                    : isAsRecorded ? FileContents(traceOf(job.run))
                                   : job.document,
                    job.paths.document);
    // The job has read them already, so the user has agreed.
    if (!job.trace && job.document.linked.problems.empty()) {
        m_session.document.allowFilesOutsideFolder();
    }
    m_session.document.showGraph(job.graphIndex);
    if (job.run && !job.trace) {
        m_session.trace.showRun(job.run, false);
    }
    arrange();
}

void Picture::settle() const {
    QTimer wake;
    wake.start(std::chrono::milliseconds(10));
    while (m_session.isBusy() || m_placement.isBusy() || m_folds.isBusy()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents | QEventLoop::ExcludeUserInputEvents);
    }
}

QString Picture::captionOf(Scope scope) const {
    if (const Node* parent = m_session.document.topology().find(scope.parent)) {
        return cardTitle(*parent, m_session) + " › " + bodyLabel(parent->operation, scope.body);
    }
    const std::size_t nodes = m_session.document.topology().size();
    QStringList parts{m_title, countOf(nodes, "node")};
    if (const auto picture = m_folds.pictureOf({});
        picture && picture->view.cards.size() < m_session.document.topology().members({}).size()) {
        parts.back() +=
            " shown as " +
            grouped(std::ranges::count_if(picture->view.cards, [](const PlacedPart& card) { return !card.shownCopy; }));
    }
    if (!knowsEdges(m_session)) {
        parts << "in running order: a trace has no edges";
    }
    if (m_session.document.get().graphs.size() > 1) {
        parts.insert(1, qt(m_session.document.graph().name));
    }
    if (const RunAnalysis* analysis = m_session.trace.analysis(); analysis != nullptr && analysis->total) {
        parts << QString("%1 on the %2%3")
                     .arg(qt(analysis->total->median), qt(m_session.trace.run()->device.name),
                          m_session.trace.runIsStale() ? ", before the last changes" : "");
    }
    return parts.join(" · ");
}

/// The top level, and the bodies of each node that has a card.
std::vector<Scope> Picture::scopesOnShow() {
    const Topology& topology = m_session.document.topology();
    std::vector<Scope> scopes;
    for (std::vector<Scope> pending(1); !pending.empty();) {
        const Scope scope = scopes.emplace_back(pending.back());
        pending.pop_back();
        m_session.selection.showScope(scope);
        settle();
        for (const SceneCard& card : m_scenes.of(scope).cards() | std::views::reverse) {
            for (std::uint32_t body = card.id ? bodyCount(topology.find(card.id)->operation) : 0; body-- > 0;) {
                if (!topology.members({card.id, body}).empty()) {
                    pending.push_back({card.id, body});
                }
            }
        }
    }
    return scopes;
}

void Picture::arrange() {
    const std::vector<Scope> scopes = scopesOnShow();
    m_size = {leastPictureWidth, pictureMargin * 0.75};
    QPointF corner;
    for (const Scope scope : scopes) {
        const Scene& scene = m_scenes.of(scope);
        QRectF content = scene.bounds();
        for (const Wire& wire : scene.wires()) {
            content |= scene.pathOf(wire).boundingRect();
            if (wire.type != EdgeType::Default) {
                content |= wireLabelBox(scene, wire, m_marks.labelOf(wire));
            }
        }
        content.setWidth(std::max(content.width(), leastSectionWidth));
        const bool startsRow = m_sections.size() < 2 || corner.x() + content.width() + pictureMargin > m_size.width();
        if (startsRow) {
            corner = {pictureMargin, m_size.height() + captionHeight + captionGap};
        }
        m_sections.push_back({scope, captionOf(scope), content, corner});
        m_size = m_size.expandedTo(
            {corner.x() + content.width() + pictureMargin, corner.y() + content.height() + pictureMargin});
        corner.rx() += content.width() + 2 * pictureMargin;
    }
}

QSize Picture::sizeAt(double scale) const {
    return (m_size * scale).toSize().expandedTo({1, 1});
}

void Picture::paint(QPainter& painter, double scale) {
    const QRectF whole(QPointF(), sizeAt(scale));
    painter.fillRect(whole, colours().canvas);
    for (const Section& section : m_sections) {
        painter.setTransform(QTransform::fromScale(scale, scale));
        const double width = section.scope.isTop() ? m_size.width() - 2 * pictureMargin : section.content.width();
        drawCaption(painter, {section.corner - QPointF(0, captionHeight + captionGap), QSizeF(width, captionHeight)},
                    section.caption, fontOf(TextStyle::Strong), colours().dim);
        painter.resetTransform();
        Viewport view{.scale = scale};
        view.put(section.content.topLeft(), section.corner * scale);
        m_session.selection.showScope(section.scope);
        paintWholeScene({painter, m_session, m_marks, m_scenes}, view);
    }
}

QByteArray Picture::png() {
    constexpr double longestSide = 16384;
    constexpr double maxPixels = 32e6;
    const double scale = std::min({2.0, longestSide / std::max(m_size.width(), m_size.height()),
                                   std::sqrt(maxPixels / (m_size.width() * m_size.height()))});
    QImage image(sizeAt(scale), QImage::Format_RGB32);
    QPainter painter(&image);
    paint(painter, scale);
    painter.end();
    QBuffer bytes;
    if (!image.save(&bytes, "PNG")) {
        throw Error("There is not enough memory for the picture.");
    }
    return bytes.data();
}

QByteArray Picture::svg() {
    constexpr std::size_t maxFullCards = 2000;
    std::size_t cards = 0;
    for (const Section& section : m_sections) {
        cards += m_scenes.of(section.scope).cards().size();
    }
    const double scale = cards > maxFullCards ? 0.25 : 1;
    QBuffer bytes;
    QSvgGenerator generator;
    generator.setOutputDevice(&bytes);
    generator.setResolution(96);
    generator.setSize(sizeAt(scale));
    generator.setViewBox(QRect(QPoint(), sizeAt(scale)));
    generator.setTitle(m_title.toHtmlEscaped());
    generator.setDescription("A CUDA graph, exported by Heddle");
    QPainter painter(&generator);
    paint(painter, scale);
    painter.end();
    // Qt writes a group for each change of state, no fallback font, and characters that XML forbids.
    return QString::fromUtf8(bytes.data())
        .remove(QRegularExpression(R"(<g [^>]*>\s*</g>\s*|[\x00-\x08\x0b\x0c\x0e-\x1f])"))
        .replace(QRegularExpression(R"re(font-family="([^"]*)" )re"), R"(font-family="\1, sans-serif" )")
        .toUtf8();
}

} // namespace heddle::ui
