#include "ui/panels/memory/PoolPage.h"

#include "engine/analysis/report/SourceTables.h"
#include "ui/model/Observed.h"
#include "ui/model/RevealRow.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Plot.h"
#include "ui/widgets/ReportTableView.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"

#include <QMouseEvent>
#include <QPainterPath>

namespace heddle::ui {

class PoolPlot : public Plot {
public:
    explicit PoolPlot(std::function<void(std::size_t)> chosen)
        : Plot("poolPlot", tr("The private pool over the launch"), {76, 34, 16, 26}), m_choose(std::move(chosen)) {}

    void display(const PoolProfile& pool, const QString& summary, std::size_t chosen) {
        m_used = pool.used;
        m_reserved = pool.reserved;
        m_summary = summary;
        setToolTip(plainToolTip(summary));
        m_chosen = chosen;
        update();
    }

private:
    void mouseMoveEvent(QMouseEvent* event) override {
        if (event->buttons().testFlag(Qt::LeftButton) && !m_used.empty()) {
            const double share = std::clamp((event->position().x() - plotArea().left()) / plotArea().width(), 0.0, 1.0);
            m_choose(std::min(static_cast<std::size_t>(share * static_cast<double>(m_used.size())), m_used.size() - 1));
        }
    }

    void paint(QPainter& painter) override {
        if (m_used.empty()) {
            return;
        }
        const QRectF area = plotArea();
        const Bytes top = std::max({std::ranges::max(m_used), m_reserved, Bytes{1}});
        const auto xOf = [&](double place) {
            return area.left() + area.width() * place / static_cast<double>(m_used.size());
        };
        const auto yOf = [&](Bytes size) {
            return area.bottom() - area.height() * static_cast<double>(size.value) / static_cast<double>(top.value);
        };
        for (const Bytes level : {Bytes{}, Bytes{top.value / 2}, top}) {
            paintLevel(painter, static_cast<int>(yOf(level)), qt(level));
        }
        const QRectF below(area.left(), area.bottom() + 5, area.width(), forText(16));
        painter.drawText(below, Qt::AlignLeft, tr("first node"));
        if (below.width() > forText(360)) {
            painter.drawText(below, Qt::AlignHCenter, tr("Click to see what is alive at a node"));
        }
        painter.drawText(below, Qt::AlignRight, tr("last node"));
        painter.drawText(QRectF(area.left(), yOf(m_reserved) - forText(18), area.width(), forText(16)), Qt::AlignRight,
                         tr("reserved"));
        painter.fillRect(QRectF(area.left(), yOf(m_reserved), area.width(), 1), colours().memory);
        painter.setPen(colours().text);
        const QRectF above(spacing::margin, 2, width() - 2 * spacing::margin, forText(16));
        painter.drawText(above, Qt::AlignLeft,
                         painter.fontMetrics().elidedText(m_summary, Qt::ElideRight, qRound(above.width())));

        // One column for each pixel, with the most that its nodes hold.
        std::vector<Bytes> columns(std::min(m_used.size(), static_cast<std::size_t>(std::max(area.width(), 1.0))));
        for (std::size_t place = 0; place < m_used.size(); ++place) {
            Bytes& column = columns[place * columns.size() / m_used.size()];
            column = std::max(column, m_used[place]);
        }
        const double step = area.width() / static_cast<double>(columns.size());
        QPolygonF outline({area.bottomLeft()});
        for (const Bytes column : columns) {
            const double x = outline.back().x();
            outline << QPointF(x, yOf(column)) << QPointF(x + step, yOf(column));
        }
        painter.setPen(Qt::NoPen);
        painter.setBrush(withAlpha(colours().memory, 0.6));
        painter.drawPolygon(outline << area.bottomRight());
        painter.fillRect(QRectF(xOf(static_cast<double>(m_chosen) + 0.5) - 1, area.top() - 4, 2, area.height() + 4),
                         colours().text);
    }

    std::function<void(std::size_t)> m_choose;
    std::vector<Bytes> m_used;
    Bytes m_reserved;
    QString m_summary;
    std::size_t m_chosen = 0;
};

PoolPage::PoolPage(Session& session)
    : m_session(session),
      m_plot(new PoolPlot([this](std::size_t place) { listAlive(place); })),
      m_heading(new ElidedLabel(TextStyle::SmallStrong)),
      m_alive(identify(new ReportTableView, "aliveTensors", tr("Live tensors"))),
      m_why(makeWrappedLabel()) {
    m_heading->setObjectName("aliveAt");
    m_heading->setContentsMargins(spacing::normal, 0, 0, 0);
    m_why->setObjectName("whyAlive");
    m_why->setMargin(spacing::normal);
    columnLayout(this, {spacing::normal, spacing::tight, spacing::normal, 0}, 0, {m_heading, {m_alive, 1}, m_why});
    connect(m_alive, &ReportTableView::rowChosen, this, [this](const RowSubject& subject) {
        const ReportTable& table = static_cast<const ReportTableModel*>(m_alive->model())->table();
        const auto why = std::ranges::find(table.columns, "why", &ReportTable::Column::key) - table.columns.begin();
        m_why->setText(qt(table.rows[m_alive->currentIndex().row()].cells[why].text()));
        revealRow(m_session, subject);
    });
}

QWidget* PoolPage::plot() const {
    return m_plot;
}

bool PoolPage::refresh() {
    const GraphTensors* tensors = m_session.trace.tensors();
    const bool hasPool = tensors != nullptr && !tensors->pool().nodes.empty();
    if (m_shown.first.lock() != m_session.trace.get() || m_shown.second != m_session.trace.graph()) {
        m_shown = {m_session.trace.get(), m_session.trace.graph()};
        m_alive->setTable({});
        m_heading->clear();
        m_why->clear();
        if (hasPool) {
            listAlive(tensors->pool().peak);
        }
    }
    return hasPool;
}

void PoolPage::listAlive(std::size_t place) {
    const GraphTensors* tensors = m_session.trace.tensors();
    if (tensors == nullptr || place >= tensors->pool().nodes.size()) {
        return;
    }
    const PoolProfile& pool = tensors->pool();
    const NodeIndex node = pool.nodes[place];
    ReportTable table = aliveTable(*m_session.trace.get(), m_session.trace.graph(), *tensors, node);
    m_plot->display(pool, qt(table.summary), place);
    const QString name = qt(m_session.document.topology().node(node).name);
    m_heading->setText(
        (place == pool.peak ? tr("Alive at the peak, %1: %2") : tr("Alive at %1: %2")).arg(name, qt(pool.used[place])));
    m_why->setText(tr("Choose a tensor to see why it is alive."));
    table.mainColumn.reset();
    m_alive->setTable(std::move(table));
}

} // namespace heddle::ui
