#include "ui/panels/memory/StepChart.h"

#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

#include <cmath>

namespace heddle::ui {
namespace {

int labelHeight() {
    return forText(15);
}

int headerHeight() {
    return 2 * labelHeight() + 4;
}

int footerHeight() {
    return forText(17);
}

constexpr double scrollUnitsPerStep = 16;

int leastTimeSpacing() {
    return forText(70);
}

QColor stepColour(StepKind kind) {
    if (kind == StepKind::Refused) {
        return colours().fault;
    }
    return kind == StepKind::ReleaseOld ? colours().good : colours().dim;
}

/// To the millisecond at least, so that steps minutes into a history still differ.
QString clockText(Nanoseconds time) {
    return time < std::chrono::seconds(1) ? qt(time) : QString::number(toMicroseconds(time) / 1e6, 'f', 3) + " s";
}

} // namespace

QString provenanceOf(const Session& session, const Runner& runner) {
    switch (runner.workbench().origin()) {
    case Workbench::Origin::Predicted:
        return StepChart::tr("Predicted with no GPU");
    case Workbench::Origin::Live:
        return runner.gpu().device() ? StepChart::tr("Live on %1").arg(qt(runner.gpu().device()->name))
                                     : StepChart::tr("Live");
    case Workbench::Origin::None:
        return {};
    default:
        return session.trace.run() && !session.trace.run()->device.name.empty()
                   ? StepChart::tr("Recorded on %1").arg(qt(session.trace.run()->device.name))
                   : StepChart::tr("Recorded");
    }
}

StepChart::StepChart(Session& session, Runner& runner, StepAxis& axis)
    : m_session(session), m_runner(runner), m_axis(axis) {
    connect(&axis, &StepAxis::changed, this, [this] {
        if (isVisible()) {
            relayout(false);
        }
    });
    connect(horizontalScrollBar(), &QScrollBar::valueChanged, this, [this](int value) {
        if (!m_placingBar) {
            const bool isEnd = value == horizontalScrollBar()->maximum();
            const double from = isEnd ? m_axis.whole().to : m_axis.whole().from + value / scrollUnitsPerStep;
            m_axis.setView({from, from + view().span()});
        }
    });
    connect(&session.trace, &TraceState::momentChanged, this, [this] {
        if (const auto moment = m_session.trace.moment(); moment && isVisible()) {
            revealTime(*moment);
        }
        viewport()->update();
    });
}

QString StepChart::provenance() const {
    return provenanceOf(m_session, m_runner);
}

void StepChart::adoptHistory() {
    const bool isNew = std::exchange(m_generation, workbench().generation()) != workbench().generation();
    setAccessibleDescription(provenance());
    relayout(!isNew);
    if (isNew) {
        verticalScrollBar()->setValue(0);
    }
}

void StepChart::relayout(bool keepsEnd) {
    const QScopedValueRollback placing(m_placingBar, true);
    const auto units = [](double steps) { return static_cast<int>(std::lround(steps * scrollUnitsPerStep)); };
    QScrollBar& bar = *horizontalScrollBar();
    bar.setRange(0, units(m_axis.whole().span() - view().span()));
    bar.setPageStep(units(view().span()));
    bar.setSingleStep(units(1));
    bar.setValue(units(view().from - m_axis.whole().from));
    RowChart::relayout(keepsEnd);
}

double StepChart::plotWidth() const {
    return std::max(viewport()->width() - gutter(), 1);
}

QRectF StepChart::plotOf(const QRect& row) const {
    return {static_cast<double>(gutter()), static_cast<double>(row.top()), plotWidth(),
            static_cast<double>(row.height())};
}

QRect StepChart::rowArea() const {
    return viewport()->rect().adjusted(0, headerHeight(), 0, hasTimes() ? -footerHeight() : 0);
}

double StepChart::xOfPosition(double position) const {
    constexpr double farOutside = 1e4;
    const StepAxis::Range range = view();
    return gutter() +
           std::clamp((position - range.from) / range.span() * plotWidth(), -farOutside, plotWidth() + farOutside);
}

double StepChart::xOf(Nanoseconds time) const {
    return xOfPosition(m_axis.positionOf(time));
}

QString StepChart::momentText(Nanoseconds time) const {
    const auto next = std::ranges::upper_bound(history().steps(), time, {}, &History::Step::time);
    if (next == history().steps().begin()) {
        return qt(time);
    }
    const History::Step& step = *std::prev(next);
    if (!hasTimes()) {
        return "“" + stepCaption(step.taken) + "”";
    }
    return tr("%1 (%2 after “%3”)").arg(clockText(time), qt(time - step.time), stepCaption(step.taken));
}

void StepChart::revealTime(Nanoseconds time) {
    const double position = m_axis.positionOf(time);
    if (const StepAxis::Range range = view(); position < range.from || position > range.to) {
        m_axis.setView({position - range.span() / 2, position + range.span() / 2});
    }
}

void StepChart::paintFrame(QPainter& painter) {
    const QRectF corner(spacing::margin, 2, gutter() - spacing::margin - spacing::normal, headerHeight() - 2);
    painter.setFont(fontOf(TextStyle::Small));
    painter.setPen(hasTimes() ? colours().dim : colours().warning);
    painter.drawText(corner, Qt::AlignVCenter | Qt::TextWordWrap, provenance());
    painter.setClipRect(viewport()->rect().adjusted(gutter(), 0, 0, 0));
    paintSteps(painter);
    if (const auto moment = m_session.trace.moment()) {
        painter.fillRect(QRectF(xOf(*moment) - 1, 0, 2, viewport()->height()), colours().accent);
    }
}

/// Labels take turns on two lines, so that each has the room of two steps.
void StepChart::paintSteps(QPainter& painter) {
    const auto& steps = history().steps();
    const StepAxis::Range range = view();
    const double each = plotWidth() / range.span();
    const auto stride = static_cast<std::size_t>(std::ceil((m_axis.pixelsPerStep() - 0.5) / each));
    const double pitch = each * static_cast<double>(stride);
    const auto timeStride = stride * static_cast<std::size_t>(std::ceil(leastTimeSpacing() / pitch));
    const std::size_t lines = pitch >= 2 * m_axis.pixelsPerStep() ? 1 : 2;
    const auto end = std::min(steps.size(), static_cast<std::size_t>(range.to) + 1);
    const int bottom = viewport()->height();
    for (auto index = static_cast<std::size_t>(std::max(range.from, 0.0)) / stride * stride; index < end;
         index += stride) {
        const History::Step& step = steps[index];
        const double x = std::round(xOfPosition(static_cast<double>(index)));
        const double top = lines == 1 || index / stride % 2 == 1 ? 2 + labelHeight() : 2;
        const QColor colour = stepColour(step.taken.kind);
        const QColor line = colour == colours().dim ? colours().line : colour;
        const double lineTop = lines == 2 && top < labelHeight() ? headerHeight() - 2 : top + 2;
        painter.fillRect(QRectF(x, top + 2, 1, labelHeight() - 3), line);
        const bool showsTime = hasTimes() && index % timeStride == 0;
        painter.fillRect(QRectF(x, lineTop, 1, (showsTime ? bottom : rowArea().bottom()) - lineTop),
                         withAlpha(line, 0.6));
        const QRectF label(x + 4, top, std::min(pitch * static_cast<double>(lines) - 6, viewport()->width() - x - 4),
                           labelHeight());
        if (x < gutter()) {
            continue;
        }
        // The edge of the view cuts no caption short.
        const QString caption = stepCaption(step.taken);
        if (label.right() < viewport()->width() - 1 ||
            QFontMetricsF(fontOf(TextStyle::Small)).horizontalAdvance(caption) < label.width()) {
            drawText(painter, label, caption, TextStyle::Small, colour);
        }
        addSpot(label, qt(step.taken.label) + (hasTimes() ? '\n' + clockText(step.time) : QString()));
        if (showsTime && x + leastTimeSpacing() < viewport()->width()) {
            drawText(painter, QRectF(x + 4, bottom - footerHeight(), leastTimeSpacing() - 4, footerHeight()),
                     clockText(step.time), TextStyle::Small, colours().dim);
        }
    }
}

void StepChart::zoom(double factor, double x) {
    const StepAxis::Range range = view();
    const double share = std::clamp((x - gutter()) / plotWidth(), 0.0, 1.0);
    const double span = std::max(range.span() / factor, 1.0);
    const double from = range.from + share * (range.span() - span);
    m_axis.setView({from, from + span});
}

void StepChart::pan(double pixels) {
    const StepAxis::Range range = view();
    const double steps = pixels / plotWidth() * range.span();
    m_axis.setView({range.from + steps, range.to + steps});
}

void StepChart::mousePressEvent(QMouseEvent* event) {
    m_pressed = event->position();
    m_dragged = false;
}

void StepChart::mouseMoveEvent(QMouseEvent* event) {
    const double moved = m_pressed.x() - event->position().x();
    if (event->buttons() != Qt::NoButton && (m_dragged || std::abs(moved) > 4)) {
        m_dragged = true;
        m_pressed = event->position();
        pan(moved);
    }
}

void StepChart::mouseReleaseEvent(QMouseEvent* event) {
    if (!m_dragged) {
        RowChart::mouseReleaseEvent(event);
    }
}

void StepChart::wheelEvent(QWheelEvent* event) {
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        zoom(std::pow(1.002, event->angleDelta().y()), event->position().x());
    } else if (event->angleDelta().x() != 0) {
        pan(-event->angleDelta().x());
    } else {
        RowChart::wheelEvent(event);
    }
}

bool StepChart::event(QEvent* event) {
    // The canvas has F as a shortcut of the whole window.
    if (event->type() == QEvent::ShortcutOverride &&
        static_cast<QKeyEvent*>(event)->keyCombination() == QKeyCombination(Qt::Key_F)) {
        event->accept();
        return true;
    }
    return RowChart::event(event);
}

void StepChart::keyPressEvent(QKeyEvent* event) {
    const int key = event->modifiers() == Qt::NoModifier ? event->key() : 0;
    if (key == Qt::Key_W || key == Qt::Key_S) {
        zoom(key == Qt::Key_W ? 1.5 : 1 / 1.5, gutter() + plotWidth() / 2);
    } else if (key == Qt::Key_A || key == Qt::Key_D) {
        pan((key == Qt::Key_A ? -0.2 : 0.2) * plotWidth());
    } else if (key == Qt::Key_F) {
        m_axis.setView(m_axis.whole());
    } else {
        RowChart::keyPressEvent(event);
    }
}

} // namespace heddle::ui
