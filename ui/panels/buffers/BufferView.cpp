#include "ui/panels/buffers/BufferView.h"

#include "ui/model/FilePath.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/Panes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QScrollBar>

namespace heddle::ui {

namespace {

QString statisticsText(const BufferContents& contents) {
    QStringList parts;
    if (contents.notFinite < contents.count) {
        parts << qt(fmt::format("min {:.7g}", contents.range.lowest))
              << qt(fmt::format("max {:.7g}", contents.range.highest)) << qt(fmt::format("mean {:.7g}", contents.mean));
    }
    if (contents.notFinite != 0) {
        parts.prepend(QString("%1 not finite").arg(contents.notFinite));
    }
    return parts.join("  ·  ");
}

} // namespace

BufferView::BufferView(const QString& name, std::function<void()> save)
    : m_statistics(identify(new ElidedLabel(TextStyle::Small), name + "Statistics", tr("Minimum, maximum and mean"))),
      m_note(identify(new ElidedLabel(TextStyle::Small, Role::Dim), name + "Note", tr("Note on the buffer"))),
      m_nextChange(makeButton(tr("Next change"), name + "NextChange", Role::Link,
                              [this] { goToElement(m_model.nextChanged(m_table->currentIndex().row()).value_or(0)); })),
      m_switch(makeButton(tr("Image or plot"), name + "View", Role::Link, [this] {
          m_prefersPlot = !m_prefersPlot;
          showViews();
      })) {
    identify(m_table, name + "Table", tr("Elements of the buffer"));
    m_plot->setObjectName(name + "Plot");
    m_image->setObjectName(name + "Image");
    setUpTable();
    auto* saver = makeButton(tr("Save…"), name + "Save", Role::Link, std::move(save),
                             tr("Save the whole buffer as a .npy or raw file"));
    auto* heading = flowLayout(nullptr, {}, spacing::margin, {m_statistics, Spring{}, m_nextChange, m_switch, saver});
    m_middle = columnLayout(nullptr, {spacing::margin, spacing::normal, spacing::margin, spacing::normal},
                            spacing::normal, {heading, {m_plot, 1}, {m_image, 1}, m_note});
    rowLayout(this, {}, 0, {new Panes{{widgetWith(m_middle), 280, 1, 3}, {m_table, 250, 1, 2}}});
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        const auto element = index.isValid() ? std::optional<std::uint64_t>(index.row()) : std::nullopt;
        m_plot->mark(element);
        m_image->mark(element);
    });
    connect(m_plot, &BufferPlot::picked, this, &BufferView::goToElement);
    connect(m_image, &BufferImage::picked, this, &BufferView::goToElement);
}

void BufferView::setUpTable() {
    m_table->setModel(&m_model);
    m_table->setFont(fontOf(TextStyle::Mono));
    m_table->setShowGrid(false);
    m_table->setWordWrap(false);
    m_table->setTabKeyNavigation(false);
    m_table->setIconSize({12, 12});
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->verticalHeader()->hide();
    followTextSize(m_table, [this] { m_table->verticalHeader()->setDefaultSectionSize(forText(22)); });
    m_table->horizontalHeader()->setFont(fontOf(TextStyle::Small));
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->horizontalHeader()->setSectionResizeMode(BufferTable::Index, QHeaderView::Fixed);
}

void BufferView::display(BufferPair buffers, const QString& remark) {
    const bool isSame = buffers.current && m_shown.current && buffers.current->name == m_shown.current->name;
    const int scroll = isSame ? m_table->verticalScrollBar()->value() : 0;
    m_shown = std::move(buffers);
    m_statistics->setText(
        m_shown.current ? statisticsText(*m_shown.current) + (remark.isEmpty() ? "" : "  ·  " + remark) : QString());
    showViews();
    m_table->verticalScrollBar()->setValue(scroll);
}

void BufferView::showViews() {
    const bool isImage = BufferImage::canShow(m_shown) && !m_prefersPlot;
    m_model.show(m_shown);
    m_table->setColumnWidth(BufferTable::Index, forText(m_shown.columns() == 0 ? 68 : 92));
    m_plot->plot(isImage ? BufferPair() : m_shown);
    m_image->draw(isImage ? m_shown : BufferPair());
    m_plot->setVisible(!isImage);
    m_image->setVisible(isImage);
    m_switch->setText(isImage ? tr("Plot") : tr("Image"));
    m_switch->setVisible(BufferImage::canShow(m_shown));
    m_nextChange->setVisible(m_shown.baseline && m_model.nextChanged(-1).has_value());
}

void BufferView::showNotes(QStringList notes) {
    if (m_shown.current && std::cmp_less(m_model.rowCount(), m_shown.current->count)) {
        notes << tr("The table holds the first %1 elements; all else covers the whole buffer.").arg(m_model.rowCount());
    }
    if (m_shown.columns() != 0 && m_shown.current->count > BufferContents::maxImageElements) {
        notes << tr("An image takes %1 at most.").arg(BufferContents::maxImageElements);
    }
    showOrHideText(m_note, notes.join(' ').trimmed());
}

void BufferView::goToElement(std::uint64_t element) {
    const auto row = static_cast<int>(std::min<std::uint64_t>(element, m_model.rowCount() - 1));
    const QModelIndex index = m_model.index(row, BufferTable::Value);
    m_table->setCurrentIndex(index);
    m_table->scrollTo(index, QAbstractItemView::PositionAtCenter);
}

QString askBufferFile(QWidget* parent, const std::filesystem::path& folder, const QString& name) {
    const QStringList filters{QWidget::tr("NumPy array (*.npy)"), QWidget::tr("Raw elements (*)")};
    QFileDialog dialog(parent, QWidget::tr("Save the buffer"), folderForQt(folder), filters.join(";;"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("npy");
    dialog.selectFile(QString(name).replace('/', '_'));
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& filter) {
        dialog.setDefaultSuffix(filter == filters.front() ? "npy" : "bin");
    });
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

} // namespace heddle::ui
